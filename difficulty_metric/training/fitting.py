"""From training data to a calibration, and a report of its held-out error."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import NamedTuple

from difficulty_metric.calibration.calibration import (
    QUALITY,
    TRIAGE,
    Calibration,
    Fit,
    MetricCalibration,
    head_name,
)
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.errors import InputError
from difficulty_metric.report.fit import FitResult, HeldOut
from difficulty_metric.scoring.definition import Kind
from difficulty_metric.training import heads, slopes
from difficulty_metric.training.data import LinkedGroup, TrainingData
from difficulty_metric.training.folds import folds_of
from difficulty_metric.training.heads import FeatureFilter, rounded
from difficulty_metric.training.held_out import Contrast, contrasts_of, error_ratio
from difficulty_metric.training.noise import estimate_noise, unexplained_sd
from difficulty_metric.training.regression import Regression


class _HeadKey(NamedTuple):
    """Heads that read the reference sort first, which is a metric's order of preference."""

    source_only: bool
    name: str


def fit_calibration(
    training: TrainingData, features: str, only: FeatureFilter = lambda feature: True
) -> FitResult:
    """Fit every metric that has data, on the features that `only` lets through."""
    if not training.groups:
        raise InputError(
            "There is nothing to fit on. It takes systems' outputs with a reference, or segment "
            "scores, on test sets of at least 10 segments."
        )
    calibration = Calibration(features, sorted({m.edition for m in training.testsets}))
    result = FitResult(calibration)
    for key, groups in sorted(_groups_by_head(training.groups).items()):
        regression = heads.make_regression(groups, not key.source_only, only)
        calibration.heads[key.name] = heads.make_head(
            regression, regression.coefficients(), not key.source_only, training.testsets
        )
        _fit_metrics(key.name, regression, groups, result)

    if judged := [group for group in training.groups if group.definition.kind is Kind.HUMAN]:
        calibration.heads[TRIAGE] = heads.make_triage_head(judged, training.testsets, only)
    source_only = [name for name, head in calibration.heads.items() if not head.reads_reference]
    calibration.triage = next(n for n in [TRIAGE, QUALITY, *source_only] if n in source_only)
    triage_head = calibration.heads[calibration.triage]
    calibration.percentiles = heads.percentiles(triage_head, training.testsets)
    return result


def _groups_by_head(groups: Sequence[LinkedGroup]) -> dict[_HeadKey, list[LinkedGroup]]:
    by_head = defaultdict(list)
    for group in groups:
        if group.definition.has_sparse_data:
            by_head[_HeadKey(True, QUALITY)].append(group)
            continue
        by_head[_HeadKey(True, head_name(group.metric, reads_reference=False))].append(group)
        if all(response.measured.has_reference_features for response in group.responses):
            by_head[_HeadKey(False, head_name(group.metric, reads_reference=True))].append(group)
    return by_head


def _fit_metrics(
    head: str, regression: Regression, groups: list[LinkedGroup], result: FitResult
) -> None:
    """Give each metric of a head its slope and error, from predictions for held-out folds."""
    by_metric = {m: [g for g in groups if g.metric == m] for m in sorted(regression.units)}
    held_out = _held_out_contrasts(regression, by_metric)
    all_overlap = all(group.definition.kind is Kind.OVERLAP for group in groups)
    expected = slopes.prior_mean(held_out, all_overlap)
    for metric, contrasts in held_out.items():
        slope = slopes.cautious_slope(contrasts, expected)
        if metric not in result.calibration.metrics:
            result.calibration.metrics[metric] = _calibrate(by_metric[metric], contrasts)
            _report(metric, contrasts, slope, result)
        calibrated = result.calibration.metrics[metric]
        error = calibrated.noise.effect_sd
        if slope:
            error = unexplained_sd(contrasts, slope, fallback=error)
        calibrated.fits.append(Fit(head, rounded(slope * regression.units[metric]), rounded(error)))


def _held_out_contrasts(
    regression: Regression, by_metric: dict[str, list[LinkedGroup]]
) -> dict[str, list[Contrast]]:
    coefficients_without = cache(regression.coefficients)
    contrasts: dict[str, list[Contrast]] = {metric: [] for metric in by_metric}
    for metric, groups in by_metric.items():
        for fold in folds_of(groups):
            coefficients = coefficients_without(fold) * regression.units[metric]
            for group in groups:
                testsets = [response.measured for response in group.real_responses]
                if any(map(fold.holds, testsets)):
                    predictions = [regression.matrix(m) @ coefficients for m in testsets]
                    contrasts[metric] += contrasts_of(group, fold, predictions)
    return contrasts


def _calibrate(groups: list[LinkedGroup], contrasts: list[Contrast]) -> MetricCalibration:
    noise = asdict(estimate_noise(groups, contrasts))
    return MetricCalibration(
        groups[0].definition.scale,
        Noise(**{name: rounded(value) for name, value in noise.items()}),
        higher_is_better=groups[0].higher_is_better,
    )


def _report(metric: str, contrasts: list[Contrast], slope: float, result: FitResult) -> None:
    for fold in dict.fromkeys(contrast.fold for contrast in contrasts):
        own = [contrast for contrast in contrasts if contrast.fold == fold]
        result.held_out.append(HeldOut(metric, str(fold), len(own), error_ratio(own, slope), slope))
    ratio = error_ratio(contrasts, slope) if contrasts else None
    result.held_out.append(HeldOut(metric, "each in turn", len(contrasts), ratio, slope))
    if ratio is None:
        verdict = "cannot be checked, as no system ran on two test sets. Its shift is zero."
    elif not slope:
        verdict = "does not clearly beat not adjusting. Its shift is zero."
    else:
        verdict = f"beats not adjusting, and removes {1 - ratio:.0%} of the held-out error."
    result.verdicts[metric] = verdict
