"""Student's t for 4 or more degrees of freedom. Importing SciPy costs more than a small job."""

import math
from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array

Z95 = 1.959963984540054
_AS_GOOD_AS_NORMAL = 1e9


class Errors(NamedTuple):
    """Standard errors, and the degrees of freedom of each."""

    sd: Array
    freedom: Array

    def margins(self) -> Array:
        """Half-widths of 95% intervals."""
        margins: Array = t95(self.freedom) * self.sd
        return margins


def satterthwaite(variance: Array, squares_over_freedom: Array) -> Errors:
    """freedom = V^2 / sum(V_k^2 / n_k), over the parts V_k of V with n_k degrees of freedom."""
    least = variance**2 / _AS_GOOD_AS_NORMAL + 1e-300
    freedom = (variance**2 + 1e-290) / np.maximum(squares_over_freedom, least)
    return Errors(np.sqrt(variance), freedom)


def p_values(t: Array, freedom: Array) -> Array:
    """Two-sided.

    >>> round(float(p_values(np.array([2.571]), np.array([5]))[0]), 3)
    0.05
    """
    p: Array = np.vectorize(math.erfc, otypes=[float])(_as_normal(t, freedom) / math.sqrt(2))
    return p


def t95(freedom: Array) -> Array:
    """The t whose p is 0.05, so that an interval leaves out 0 just when p is below that."""
    t = np.full(np.shape(freedom), Z95)
    for _ in range(12):
        t = t * (Z95 / _as_normal(t, freedom)) ** 1.2
    return t


def _as_normal(t: Array, freedom: Array) -> Array:
    """The z with the same tail, by Hill's series (Communications of the ACM, algorithm 395)."""
    a = freedom - 0.5
    b = 48 * a**2
    y = a * np.log1p(np.minimum(np.abs(t), 1e100) ** 2 / freedom)
    series = (((-0.4 * y - 3.3) * y - 24) * y - 85.5) / (0.8 * y**2 + 100 + b) + y + 3
    z: Array = (series / b + 1) * np.sqrt(y)
    return z
