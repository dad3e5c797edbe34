"""Where the standard test set lies among a head's predictions, and how well that is known."""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.calibration.calibration import Fit
from difficulty_metric.calibration.heads import Level
from difficulty_metric.evidence.prediction import predict
from difficulty_metric.evidence.source import Context


@dataclass(frozen=True)
class Baseline:
    """What predictions are measured from: text at `level` has the effect `offset`."""

    level: Level
    offset: float = 0.0
    error: float = 0.0
    """Of the offset, so all test sets share it. 0 where the level defines the standard."""
    is_standard: bool = True
    """False if effects are against the mean of the test sets at hand."""


def standard_baseline(context: Context, fit: Fit) -> Baseline | None:
    """The standard test set's; None if the head has no level for the pair."""
    calibration = context.calibration
    pair = context.scored.pair.in_flores if calibration.standard else context.scored.pair
    level = calibration.heads[fit.head].level(pair)
    if level is None:
        return None
    if not calibration.standard:
        return Baseline(level)
    # The standard test set is one more that the head mispredicts, unless that was measured.
    offset, error = fit.offsets.get(str(pair), (0.0, fit.standard_error or fit.error))
    return Baseline(level, offset, error)


def mean_level(context: Context, fit: Fit) -> Level:
    """The mean of the test sets at hand."""
    levels = []
    for testset in context.scored.testsets:
        weights = context.scored.metric.weights(testset)
        aspects = predict(context.calibration, fit.head, testset)
        levels.append({name: np.average(aspects[name], weights=weights) for name in aspects})
    return {name: float(np.mean([level[name] for level in levels])) for name in levels[0]}
