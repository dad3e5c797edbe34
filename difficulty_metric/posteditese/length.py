"""Length ratio: how far a translation's length is from its source's."""

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.jackknife import ratio


def length_ratio(source: Array, target: Array, groups: Array) -> Array:
    """Replicates of the mean over segments of |source - target| / source, in characters.

    An empty source segment counts as 0 if its translation is empty too, and else as 1.
    """
    divisors = np.where(source > 0, source, np.maximum(target, 1))
    return ratio(abs(source - target) / divisors, np.ones(len(source)), groups)
