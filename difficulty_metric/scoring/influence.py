"""How much each segment moves a score, from which its sampling error follows."""

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.scoring.metric import Metric

GRADIENT_STEP = 0.005
"""The share of a column's total by which it is moved to find the gradient: small enough to be
local, and large enough to pass sacreBLEU's rounding."""


def influence(metric: Metric, table: Array) -> Array:
    """Each segment's first-order share of the score's sampling error: psi = table . gradient.

    The psi sum to 0, and the variance of the score over resampled units (segments or documents)
    is the sum of the units' squared totals. This is the limit of the bootstrap, with no seed.
    """
    psi = table @ _gradient(metric, table)
    scored = metric.scored(table)
    centred: Array = psi - psi.sum() * scored / max(scored.sum(), 1)
    return centred


def _gradient(metric: Metric, table: Array) -> Array:
    """Of the score with respect to each column's total, by central differences."""
    total = table.sum(axis=0)
    steps = GRADIENT_STEP * np.abs(table).sum(axis=0)
    # sacreBLEU truncates lengths, so counts move by whole numbers.
    is_count = (table == table.round()).all(axis=0) & (table >= 0).all(axis=0)
    steps = np.where(is_count, np.ceil(steps), steps)
    gradient = np.zeros(len(total))
    for column in np.flatnonzero(steps):
        up = total.copy()
        up[column] += steps[column]
        down = total.copy()
        if total[column] != steps[column]:  # A total of 0 may be a denominator.
            down[column] -= steps[column]
        gradient[column] = (metric.score(up) - metric.score(down)) / (up[column] - down[column])
    return gradient
