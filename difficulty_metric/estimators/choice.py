"""The estimator for any metric: its calibration if it has one, or else the user's own scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.estimators.calibration import Calibration, Fit
from difficulty_metric.estimators.prediction import predict
from difficulty_metric.estimators.priors import Predictor, calibrated_predictor, cautious_noise
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.families import FAMILIES
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.overlap import OverlapMetric
from difficulty_metric.scoring.registry import Scored
from difficulty_metric.scoring.scales import Scale

_SegmentValues = Sequence[tuple[TestSet, Array, Array]]
_HEADS = ("quality", "chrf+reference")
_SHRINK = 0.5
"""A slope within test sets overstates the slope between them for some metrics."""


def find_predictor(
    calibration: Calibration, metric: Metric, scored: Sequence[Scored], pair: Pair, alone: bool
) -> tuple[Predictor, list[str]]:
    """The predictor, and notes on it. `alone` is for a run with no others to compare it with."""
    referenced = all(item.run.testset.references for item in scored)
    predictor = calibrated_predictor(calibration, metric.family, pair, referenced, alone)
    cause = f"The calibration has no {metric.name}"
    if metric.family is None:
        cause += " with these settings"
        if metric.name == "ter":
            cause += " (it has --ter-normalized --ter-asian-support for this language)"
    if predictor and metric.family in FAMILIES and not _on_scale(metric, scored):
        predictor, cause = None, f"These {metric.name} scores are not on the calibrated scale"
    if predictor and predictor.fit and not referenced and metric.needs_reference:
        return predictor, [
            f"Without every reference, {metric.name}'s shifts rest on the source alone."
        ]
    if predictor:
        limited = any(fit.slope for fit in calibration.metrics[metric.family or ""].fits)
        unhelpful = (
            f"On held-out test sets {'the source alone' if limited else 'this estimator'} did not "
            f"help {metric.name}, so it adds no shift. The intervals still cover what a test set "
            "can do to a score."
        )
        if limited and referenced:
            unhelpful = (
                f"The calibration has no standard test set for {pair}. {unhelpful} A leaderboard "
                "can still compare two test sets, with their references."
            )
        return predictor, [] if predictor.fit else [unhelpful]
    runs = [
        (item.run.testset, *_segment_values(metric, item))
        for item in scored
        if item.table is not None
    ]
    predictor = _cautious(calibration, metric, scored, runs, pair)
    if not alone:
        _fit_own_slope(predictor, runs, pair, referenced)
    basis = "its slope comes from your segment scores" if predictor.fit else "it adds no shift"
    return predictor, [f"{cause}, so {basis}, and the intervals are cautious."]


def _on_scale(metric: Metric, scored: Sequence[Scored]) -> bool:
    low, high = FAMILIES[metric.family or ""].usual
    values = [metric.sign * item.raw for item in scored]
    return isinstance(metric, OverlapMetric) or bool(
        low <= np.median(values) <= max(values) <= high
    )


def _segment_values(metric: Metric, item: Scored) -> tuple[Array, Array]:
    """Each segment's score less the run's, and its share of the weight."""
    assert item.table is not None
    shares = metric.weights(item.run.testset) * metric.scored(item.table)
    shares = shares / shares.sum()
    return metric.sign * influence(metric, item.table) / np.maximum(shares, 1e-300), shares


def _cautious(
    calibration: Calibration,
    metric: Metric,
    scored: Sequence[Scored],
    runs: _SegmentValues,
    pair: Pair,
) -> Predictor:
    raws = [metric.sign * item.raw for item in scored]
    variances = [w @ v**2 / (1 - w @ w) for _, v, w in runs if np.count_nonzero(w) > 1]
    if not variances:
        raise InputError(
            f"{metric.name} has no calibration, so its intervals must come from segment scores. "
            "Give at least one run with two or more, or use a calibration from fit."
        )
    # Scores that never vary within a run say nothing of the noise, so the gaps between runs do.
    segment = float(np.sqrt(np.mean(variances) or np.var(raws))) or 1.0
    scale = Scale()
    if isinstance(metric, OverlapMetric):
        scale = replace(FAMILIES[metric.name].scale, kind="linear")
    return Predictor(calibration, pair, scale, cautious_noise(segment, float(np.median(raws))))


def _fit_own_slope(
    predictor: Predictor, runs: _SegmentValues, pair: Pair, referenced: bool
) -> None:
    """slope = b / 2 * t^2 / (t^2 + 25), from the head that best predicts scores within runs."""
    calibration, best = predictor.calibration, 2.0
    segments = sum(map(len, {testset for testset, _, _ in runs}))
    for name in _HEADS:
        head = calibration.heads.get(name)
        if head is None or (head.reference and not referenced):
            continue
        moments = np.zeros((2, 2))
        for testset, values, shares in runs:
            predicted = np.sum(list(predict(calibration, name, testset, pair).values()), axis=0)
            rows = np.array([predicted - shares @ predicted, values])
            moments += (rows * shares) @ rows.T * np.count_nonzero(shares)
        t = moments[0, 1] / max(np.sqrt(np.prod(np.diag(moments))), 1e-300) * segments**0.5
        if t > best:
            best, slope = t, _SHRINK * moments[0, 1] / moments[0, 0] * t**2 / (t**2 + 25)
            predictor.fit = Fit(name, float(slope), predictor.noise.testset)
            predictor.level = head.level(pair)
