"""The error that a head leaves, and how it grows with a text's distance from the usual."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from difficulty_metric.calibration.calibration import SLOPE_ERROR
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.training.held_out import Contrast
from difficulty_metric.training.noise import unexplained_sd

FEWEST_FOR_GROWTH = 60
"""Held-out test sets, with public ones among them. Fewer cannot show how an error grows."""
LEAST_ERROR = 0.08
"""Of the deviation of a test set's effect. No prediction is exact, even of the most usual text."""
_SHARES = np.linspace(0.02, 3, 150)
"""The values that are tried, as shares of the residuals' root mean square."""


class Errors(NamedTuple):
    error: float
    growth: float = 0.0


def fit_errors(
    contrasts: Sequence[Contrast], slope: float, noise: Noise, public_interaction: float
) -> Errors:
    """The likeliest e and g, where a residual's variance is e^2 + (g distance)^2 and what intervals
    add anyway. With little data, g is 0 and e is that of the worst edition.

    `public_interaction` is the deviation that public test sets show, which is below the noise's.
    """
    has_distances = any(contrast.is_public and contrast.distance_square for contrast in contrasts)
    if len(contrasts) < FEWEST_FOR_GROWTH or not has_distances:
        return Errors(unexplained_sd(contrasts, slope, fallback=noise.effect_sd))
    scaled = [contrast.times(slope) for contrast in contrasts]
    squares = np.array([(c.observed - c.predicted) ** 2 for c in scaled])
    added = np.array([_added_anyway(contrast, noise) for contrast in scaled])
    # Intervals add all of the interaction, so on public test sets its surplus covers some error.
    surplus = max(noise.interaction_sd**2 - public_interaction**2, 0)
    added += [surplus * c.is_public * (1 - c.interaction_share) for c in scaled]
    distances = np.array([c.distance_square for c in scaled])
    weights = np.array([c.freedom for c in scaled])
    candidates = _SHARES * np.sqrt(squares.mean())

    def deviances(error: float) -> list[float]:
        """For each growth."""
        variances = error**2 + np.outer(candidates**2, distances) + added
        by_growth: list[float] = ((np.log(variances) + squares / variances) @ weights).tolist()
        return by_growth

    table = np.array([deviances(error) for error in candidates])
    error, growth = candidates[list(np.unravel_index(table.argmin(), table.shape))]
    return Errors(max(float(error), LEAST_ERROR * noise.effect_sd), float(growth))


def _added_anyway(contrast: Contrast, noise: Noise) -> float:
    """Novelty's share is not taken off: a kind of text stays hard to predict once it is fitted."""
    return (
        contrast.residual_sampling
        + contrast.effect_square * SLOPE_ERROR**2
        + contrast.interaction_share * noise.interaction_sd**2
    )
