"""What to assume of a metric that the calibration lacks, from the user's own segment scores."""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import (
    QUALITY,
    Calibration,
    Fit,
    MetricCalibration,
    head_name,
)
from difficulty_metric.calibration.heads import summed
from difficulty_metric.calibration.noise import cautious_noise
from difficulty_metric.errors import InputError
from difficulty_metric.evidence.prediction import predict
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.scoring.definition import Direction
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.scales import Scale
from difficulty_metric.scoring.scored import ScoredRuns

OWN_SLOPE_SHARE = 0.5
"""A slope within test sets overstates the slope between them for some metrics."""
OWN_SLOPE_GATE = 2.0
"""The t-value that a head must pass to be used at all: about the 5% level."""
OWN_SLOPE_HALF_T = 5.0
"""The t-value at which the slope is halved again, as segments are less independent than t takes
them to be."""

_HEADS = (QUALITY, head_name("chrf", reads_reference=True))


@dataclass
class _SegmentScores:
    """One run's segments."""

    testset: TestSet
    deviations: Array
    """Each segment's score less the run's, with higher as better."""
    shares: Array
    """Of the run's weight; 0 where unscored."""


def why_uncalibrated(scored: ScoredRuns, calibrated: MetricCalibration | None) -> str | None:
    """Why the calibration does not hold for these runs; None if it does."""
    metric = scored.metric
    if scored.unusual_settings:
        return f"The calibration has no {metric.name} {scored.unusual_settings}"
    if calibrated is None:
        return f"The calibration has no {metric.name}"
    if scored.definition.direction is Direction.ERRORS and calibrated.noise.typical_score > 0:
        return f"The calibration was fitted with more errors as better for {metric.name}"
    if scored.definition.usual_range and not metric.can_compute:
        low, high = scored.definition.usual_range
        signed = [metric.sign * run.raw for run in scored.runs]
        if np.median(signed) < low or max(signed) > high:
            return f"These {metric.name} scores are not on the calibrated scale"
    return None


def cautious_calibration(
    scored: ScoredRuns, calibration: Calibration, fit_slope: bool
) -> MetricCalibration:
    """A linear scale, wide noise and, with `fit_slope`, a shrunk slope on one of the heads."""
    runs = _segment_scores(scored)
    signed = [scored.metric.sign * run.raw for run in scored.runs]
    variances = [_variance(run) for run in runs if np.count_nonzero(run.shares) > 1]
    if not variances:
        raise InputError(
            f"{scored.metric.name} has no calibration, so its intervals must come from segment "
            "scores. Give at least one run with two or more, or use a calibration from fit."
        )
    # Scores that never vary within a run say nothing of the noise, so the gaps between runs do.
    segment_sd = float(np.sqrt(np.mean(variances) or np.var(signed))) or 1.0
    noise = cautious_noise(segment_sd, float(np.median(signed)))
    fits = _own_fits(scored, runs, calibration, noise.effect_sd) if fit_slope else []
    return MetricCalibration(Scale(*scored.definition.limits), noise, fits)


def _segment_scores(scored: ScoredRuns) -> list[_SegmentScores]:
    metric = scored.metric
    runs = []
    for run in scored.runs:
        if run.table is not None:
            weights = metric.weights(run.run.testset) * metric.scored(run.table)
            shares = weights / weights.sum()
            deviations = metric.sign * influence(metric, run.table) / np.maximum(shares, 1e-300)
            runs.append(_SegmentScores(run.run.testset, deviations, shares))
    return runs


def _variance(run: _SegmentScores) -> float:
    """The unbiased weighted variance of a run's segment scores."""
    return float(run.shares @ run.deviations**2 / (1 - run.shares @ run.shares))


def _own_fits(
    scored: ScoredRuns, runs: list[_SegmentScores], calibration: Calibration, error: float
) -> list[Fit]:
    """The head that best predicts scores within runs, with slope = b / 2 * t^2 / (t^2 + 5^2).

    b is the least-squares slope, and t = r sqrt(n) for a correlation r over n distinct segments.
    """
    segments = sum(map(len, {run.testset for run in runs}))
    best_t = OWN_SLOPE_GATE
    fits = []
    for name in _HEADS:
        head = calibration.heads.get(name)
        if head is None or (head.reads_reference and not scored.have_references):
            continue
        (xx, xy), (_, yy) = sum(_moments(run, calibration, name) for run in runs)  # type: ignore[misc]
        correlation = xy / max(np.sqrt(xx * yy), 1e-300)
        t = correlation * np.sqrt(segments)
        if t > best_t:
            best_t = t
            slope = OWN_SLOPE_SHARE * xy / xx * t**2 / (t**2 + OWN_SLOPE_HALF_T**2)
            fits = [Fit(name, float(slope), error)]
    return fits


def _moments(run: _SegmentScores, calibration: Calibration, head: str) -> Array:
    """Sums of squares and products of (prediction, score), each about its mean in the run."""
    predicted = summed(predict(calibration, head, run.testset))
    rows = np.array([predicted - run.shares @ predicted, run.deviations])
    moments: Array = (rows * run.shares) @ rows.T * np.count_nonzero(run.shares)
    return moments
