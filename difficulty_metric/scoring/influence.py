"""How much each segment moves a score, from which its sampling error follows."""

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.scoring.metric import Metric


def influence(metric: Metric, table: Array) -> Array:
    """Each segment's first-order share of the score's sampling error: psi = table . gradient.

    The psi sum to 0, and the variance of the score over resampled units (segments or documents)
    is the sum of the units' squared totals. This is the limit of the bootstrap, with no seed.
    """
    total = table.sum(axis=0)
    steps = 0.005 * np.abs(table).sum(axis=0)
    # sacreBLEU truncates lengths, so counts move by whole numbers.
    counts = (table == table.round()).all(axis=0) & (table >= 0).all(axis=0)
    steps = np.where(counts, np.ceil(steps), steps)
    gradient = np.zeros(len(total))
    for column in np.flatnonzero(steps):
        up, down = total.copy(), total.copy()
        up[column] += steps[column]
        down[column] -= steps[column] if total[column] != steps[column] else 0
        gradient[column] = (metric.score(up) - metric.score(down)) / (up[column] - down[column])
    psi: Array = table @ gradient
    size = metric.scored(table) / max(metric.scored(table).sum(), 1)
    centred: Array = psi - psi.sum() * size
    return centred
