"""Scales on which a test set moves every system by the same amount."""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array

_POWER = 8
_MARGIN = 0.01


@dataclass(frozen=True)
class Scale:
    """A rising function of a score x for which higher is better (negate the others first).

    - linear: x
    - ratio: logit((x / 100)^8) / 8, which is log x until it nears 100
    - headroom: -asinh((high - x) / knee), which is minus the log of the distance to the best score

    `low` and `high` bound an adjusted score, unless the raw score already lies outside them.
    """

    kind: str = "linear"
    low: float | None = None
    high: float | None = None
    knee: float = 1.0

    def link(self, score: Array | float) -> Array:
        x = np.asarray(score, dtype=float)
        if self.kind == "ratio":
            share = (x.clip(0, 100) + _MARGIN) / (100 + 2 * _MARGIN)
            x = np.log(share) - np.log1p(-(share**_POWER)) / _POWER
        elif self.kind == "headroom":
            x = -np.arcsinh(((self.high or 0) - x) / self.knee)
        return x

    def slope(self, score: Array | float) -> Array:
        """The derivative of `link`."""
        x = np.asarray(score, dtype=float)
        if self.kind == "ratio":
            x = x.clip(0, 100) + _MARGIN
            x = 1 / (x * (1 - (x / (100 + 2 * _MARGIN)) ** _POWER))
        elif self.kind == "headroom":
            x = 1 / np.hypot((self.high or 0) - x, self.knee)
        else:
            x = np.ones_like(x)
        return x

    def unlink(self, value: Array | float) -> Array:
        """The inverse of `link`."""
        x = np.asarray(value, dtype=float)
        if self.kind == "ratio":
            x = np.exp(-np.logaddexp(0, -_POWER * x) / _POWER) * (100 + 2 * _MARGIN) - _MARGIN
        elif self.kind == "headroom":
            x = (self.high or 0) + self.knee * np.sinh(x.clip(-30, 30))
        return x

    def moved(self, score: Array | float, shift: Array | float) -> Array:
        """The score after a shift on this scale, in range. No shift gives the very same number."""
        low = np.minimum(-np.inf if self.low is None else self.low, score)
        high = np.maximum(np.inf if self.high is None else self.high, score)
        return np.where(shift == 0, score, self.unlink(self.link(score) + shift).clip(low, high))
