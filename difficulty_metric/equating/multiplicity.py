"""Correct p-values for the number of comparisons."""

from collections.abc import Callable

import numpy as np

from difficulty_metric.arrays import Array

SIGNIFICANCE = 0.05
"""The chance of any false difference in one ranking."""


def holm(p: Array) -> Array:
    """The i-th smallest of m p-values times m - i + 1, kept in order. It assumes no independence.

    >>> holm(np.array([0.04, 0.01, 0.03])).round(2).tolist()
    [0.06, 0.03, 0.06]
    """
    order = np.argsort(p, kind="stable")
    corrected = np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return corrected


CORRECTIONS: dict[str, Callable[[Array], Array]] = {"holm": holm, "none": np.asarray}
