"""Pearson's r, with an interval that allows for documents."""

from collections.abc import Sequence

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.jackknife import estimate, group_segments, ratio


def pearson(x: Array, y: Array, documents: Sequence[str] | None = None) -> list[float | None]:
    """r, the ends of its 95% interval, and p; None for what constant or few values cannot give.

    p is the usual one, from t = r sqrt((n - 2) / (1 - r²)), and takes segments as independent.
    The interval does not: it is a jackknife of atanh r over groups of documents or of segments.
    """
    from scipy.special import betainc

    if len(x) < 3 or not all(np.ptp(v) > 1e-12 * abs(v).max() for v in (x, y)):
        return [None] * 4
    x, y = ((v - v.mean()) / np.ptp(v) for v in (x, y))
    groups, ones = group_segments(len(x), documents), np.ones(len(x))
    mx, my, xx, yy, xy = (ratio(v, ones, groups) for v in (x, y, x * x, y * y, x * y))
    with np.errstate(divide="ignore", invalid="ignore"):
        replicates = np.clip((xy - mx * my) / np.sqrt((xx - mx**2) * (yy - my**2)), -1, 1)
        _, *ends, _ = estimate(np.arctanh(replicates))
    r = float(replicates[0])
    low, high = (None if end is None else float(np.tanh(end)) for end in ends)
    return [r, low, high, float(betainc((len(x) - 2) / 2, 0.5, 1 - r * r))]
