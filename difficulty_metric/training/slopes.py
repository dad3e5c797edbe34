"""How far to trust a head: the slope of observed on predicted effects, on held-out test sets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from difficulty_metric.training.held_out import Contrast, independent_weights

OWN_HEAD_SLOPE = 1.0
"""The prior mean for BLEU, chrF and TER: a head that was fitted to a metric should be unbiased."""
OTHER_SLOPE = 0.7
"""The prior mean for other metrics, whose heads are shared or rest on little data."""
SLOPE_PRIOR_SD = 0.4
"""Wide enough for a few editions to overrule the prior mean, and too narrow for one."""
BETWEEN_METRICS_VARIANCE = 0.2
"""Added to each metric's variance in pooling slopes, so that the best measured does not rule."""
FEWEST_POOLED_METRICS = 3
"""With this many metrics on one head, their pooled slope replaces the prior mean."""
STEEPEST_SLOPE = 1.4
"""Ridge shrinks predictions, so a slope above 1 is right, but a far steeper one is a fluke."""
HALF_WEIGHT_DISTANCE = 0.6
"""A contrast of texts this far from the median one counts half, since its error is larger."""


class Slope(NamedTuple):
    value: float
    variance: float


def least_squares_slope(contrasts: Sequence[Contrast]) -> Slope:
    """The slope through 0. Its residual variance gets one more observation, of no fit at all."""
    x = np.array([contrast.predicted for contrast in contrasts])
    y = np.array([contrast.observed for contrast in contrasts])
    freedoms = independent_weights(contrasts)
    distances = np.array([contrast.distance_square for contrast in contrasts])
    weights = freedoms / (1 + distances / HALF_WEIGHT_DISTANCE**2)
    xx = max(weights @ x**2, 1e-300)
    slope = weights @ (x * y) / xx
    squares = weights @ (y - slope * x) ** 2 + np.average(y**2, weights=weights)
    return Slope(float(slope), float(squares / freedoms.sum() / xx + 1e-12))


def prior_mean(by_metric: Mapping[str, Sequence[Contrast]], all_overlap: bool) -> float:
    """The slope to expect of any one metric on a head."""
    slopes = [least_squares_slope(own) for own in by_metric.values() if _has_predictions(own)]
    if len(slopes) < FEWEST_POOLED_METRICS:
        return OWN_HEAD_SLOPE if all_overlap else OTHER_SLOPE
    precisions = [1 / (slope.variance + BETWEEN_METRICS_VARIANCE) for slope in slopes]
    pooled = np.average([slope.value for slope in slopes], weights=precisions)
    return min(float(pooled), OWN_HEAD_SLOPE)


def cautious_slope(contrasts: Sequence[Contrast], expected: float) -> float:
    """The posterior mean less one standard deviation. Without predictions, that is the prior's."""
    if not _has_predictions(contrasts):
        return max(expected - SLOPE_PRIOR_SD, 0.0)
    slope = least_squares_slope(contrasts)
    posterior_variance = 1 / (1 / slope.variance + 1 / SLOPE_PRIOR_SD**2)
    posterior_mean = posterior_variance * (
        slope.value / slope.variance + expected / SLOPE_PRIOR_SD**2
    )
    return float(np.clip(posterior_mean - np.sqrt(posterior_variance), 0, STEEPEST_SLOPE))


def _has_predictions(contrasts: Sequence[Contrast]) -> bool:
    """Weights predict nothing when no data was left to fit them on."""
    return any(contrast.predicted for contrast in contrasts)
