"""Scales on which a test set moves every system by the same amount.

A scale is a rising function g of a score for which higher is better, so the others are negated
first. `low` and `high` bound an adjusted score, unless the raw score already lies outside them.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from difficulty_metric.arrays import Array

RATIO_POWER = 8
"""Keeps the ratio scale within 1% of log x up to a score of 70, and ends it at 100."""
RATIO_MARGIN = 0.01
"""Added at both ends, so that scores of exactly 0 and 100 have a finite place on the scale."""


@dataclass(frozen=True)
class Scale:
    """g(x) = x: a test set adds the same number of points to every system."""

    kind: ClassVar[str] = "linear"
    stretches_low_scores: ClassVar[bool] = False
    """Whether a point is a long step at the bottom, so that weak systems' values are noisy."""

    low: float | None = None
    high: float | None = None
    knee: float = 1.0
    """For `HeadroomScale`, the distance to the best score below which the scale turns linear."""

    def link(self, score: Array | float) -> Array:
        """g."""
        return np.asarray(score, dtype=float)

    def slope(self, score: Array | float) -> Array:
        """The derivative of g."""
        return np.ones_like(score, dtype=float)

    def unlink(self, value: Array | float) -> Array:
        """The inverse of g."""
        return np.asarray(value, dtype=float)

    def moved(self, score: Array | float, shift: Array | float) -> Array:
        """The score after a shift on this scale, in range. No shift gives the very same number.

        >>> Scale(0, 100).moved(95.0, np.array([-10, 10])).tolist()
        [85.0, 100.0]
        """
        low = np.minimum(-np.inf if self.low is None else self.low, score)
        high = np.maximum(np.inf if self.high is None else self.high, score)
        shifted = self.unlink(self.link(score) + shift).clip(low, high)
        return np.where(shift == 0, score, shifted)


class RatioScale(Scale):
    """g(x) = logit((x / 100)^8) / 8: a test set multiplies scores, until they near 100."""

    kind = "ratio"
    stretches_low_scores = True
    _SPAN = 100 + 2 * RATIO_MARGIN

    def link(self, score: Array | float) -> Array:
        share = (np.clip(score, 0, 100) + RATIO_MARGIN) / self._SPAN
        return np.asarray(np.log(share) - np.log1p(-(share**RATIO_POWER)) / RATIO_POWER)

    def slope(self, score: Array | float) -> Array:
        points = np.clip(score, 0, 100) + RATIO_MARGIN
        return np.asarray(1 / (points * (1 - (points / self._SPAN) ** RATIO_POWER)))

    def unlink(self, value: Array | float) -> Array:
        log_share = -np.logaddexp(0, -RATIO_POWER * np.asarray(value)) / RATIO_POWER
        return np.asarray(np.exp(log_share) * self._SPAN - RATIO_MARGIN)


class HeadroomScale(Scale):
    """g(x) = -asinh((high - x) / knee): a test set multiplies the distance to the best score."""

    kind = "headroom"

    def link(self, score: Array | float) -> Array:
        return np.asarray(-np.arcsinh(self._headroom(score) / self.knee))

    def slope(self, score: Array | float) -> Array:
        return np.asarray(1 / np.hypot(self._headroom(score), self.knee))

    def unlink(self, value: Array | float) -> Array:
        finite = np.clip(value, -30, 30)  # sinh overflows long after any real score.
        return np.asarray((self.high or 0) + self.knee * np.sinh(finite))

    def _headroom(self, score: Array | float) -> Array:
        return (self.high or 0) - np.asarray(score, dtype=float)


SCALES = {scale.kind: scale for scale in (Scale, RatioScale, HeadroomScale)}
