"""From training data to a calibration, and a report of its held-out error."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from difficulty_metric.calibration.calibration import (
    FLORES,
    QUALITY,
    TRIAGE,
    Calibration,
    Fit,
    MetricCalibration,
    head_name,
)
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.errors import InputError
from difficulty_metric.features.sets import FEATURE_SETS
from difficulty_metric.report.fit import FitResult, HeldOut
from difficulty_metric.training import heads
from difficulty_metric.training.data import LinkedGroup, TrainingData
from difficulty_metric.training.errors import fit_errors
from difficulty_metric.training.heads import FeatureFilter
from difficulty_metric.training.held_out import Contrast, error_ratio
from difficulty_metric.training.noise import estimate_noise, public_interaction
from difficulty_metric.training.offsets import with_offsets
from difficulty_metric.training.placing import Placing
from difficulty_metric.training.predicting import Predictor
from difficulty_metric.training.rounding import rounded
from difficulty_metric.training.standard import StandardTestSet
from difficulty_metric.training.triage import error_growth, make_triage_head
from difficulty_metric.training.validation import CrossValidation, Validation
from difficulty_metric.training.verdict import beats_not_adjusting


class _HeadKey(NamedTuple):
    """Heads that read the reference sort first, which is a metric's order of preference."""

    source_only: bool
    name: str


def fit_calibration(
    training: TrainingData,
    features: str,
    only: FeatureFilter = lambda feature: True,
    standard: StandardTestSet | None = None,
) -> FitResult:
    """Fit every metric that has data, on the features that `only` lets through.

    Without a `standard`, a pair's standard test set is the mean of its fitted ones.
    """
    if not training.groups:
        raise InputError(
            "There is nothing to fit on. It takes systems' outputs with a reference, or segment "
            "scores, on test sets of at least 10 segments."
        )
    calibration = Calibration(features, sorted({m.edition for m in training.testsets}))
    calibration.standard = FLORES if standard else ""
    result = FitResult(calibration, notes=list(dict.fromkeys(training.notes)))
    reach = FEATURE_SETS[features].reach
    placing = Placing(standard, training.testsets, reach) if standard else None
    calibration.texts = placing.texts() if placing else None
    for key, groups in sorted(_groups_by_head(training.groups).items()):
        reads_reference = not key.source_only
        borrowed = _borrowed(groups[0], training.groups) if reads_reference else []
        regression = heads.make_regression(groups, reads_reference, only, borrowed=borrowed)
        coefficients = regression.coefficients()
        head = heads.make_head(regression, coefficients, reads_reference, training.testsets)
        if standard:
            head = heads.with_standard(head, standard, groups[0].by_length, training.testsets)
        calibration.heads[key.name] = head
        _fit_metrics(key.name, Predictor(regression, reads_reference, placing), groups, result)

    samples = {r.measured for group in training.groups if group.is_public for r in group.responses}
    if placing:
        for name, calibrated in calibration.metrics.items():
            own = [group for group in training.groups if group.metric == name]
            scored = {response.measured.edition for group in own for response in group.responses}
            unscored = {measured for measured in samples if measured.edition not in scored}
            calibrated.unscored_texts = placing.rows_only_of(unscored)

    # Segments are ranked among those of whole test sets, and not among samples of public ones.
    ranked = [m for m in training.testsets if m not in samples] or training.testsets
    if training.judged:
        calibration.heads[TRIAGE] = make_triage_head(training, ranked, only)
        calibration.error_growth = error_growth(calibration.heads[TRIAGE], training.judged)
    source_only = [name for name, head in calibration.heads.items() if not head.reads_reference]
    calibration.triage = next(n for n in [TRIAGE, QUALITY, *source_only] if n in source_only)
    triage_head = calibration.heads[calibration.triage]
    calibration.percentiles = heads.percentiles(triage_head, ranked)
    return result


def _groups_by_head(groups: Sequence[LinkedGroup]) -> dict[_HeadKey, list[LinkedGroup]]:
    """A metric with sparse data gets a head of its own only from public test sets' scores."""
    published = {group.metric for group in groups if group.is_public}
    with_segments = {group.metric for group in groups if not group.is_public}
    by_head = defaultdict(list)
    for group in groups:
        is_sparse = group.definition.has_sparse_data
        source_only = QUALITY if is_sparse else head_name(group.metric, reads_reference=False)
        # Corpus scores would rule the head that all the sparse metrics share.
        if not (is_sparse and group.is_public and group.metric in with_segments):
            by_head[_HeadKey(True, source_only)].append(group)
        if _has_references(group) and (not is_sparse or group.metric in published):
            by_head[_HeadKey(False, head_name(group.metric, reads_reference=True))].append(group)
    return by_head


def _has_references(group: LinkedGroup) -> bool:
    return all(response.measured.has_reference_features for response in group.responses)


def _borrowed(own: LinkedGroup, groups: Sequence[LinkedGroup]) -> list[LinkedGroup]:
    """For a metric with sparse data, the other such metrics' segment scores."""
    others = [g for g in groups if g.metric != own.metric and g.definition.has_sparse_data]
    usable = [group for group in others if _has_references(group) and not group.is_public]
    return usable if own.definition.has_sparse_data else []


def _fit_metrics(
    head: str, predictor: Predictor, groups: list[LinkedGroup], result: FitResult
) -> None:
    """Give each metric of a head its slope and error, from predictions for held-out folds."""
    regression = predictor.regression
    cross_validation = CrossValidation(predictor, groups)
    for metric in sorted({group.metric for group in groups}):
        own = [group for group in groups if group.metric == metric]
        validation = cross_validation.validate(metric)
        contrasts = validation.contrasts
        slope = validation.slope if beats_not_adjusting(validation.nested) else 0.0
        if metric not in result.calibration.metrics:
            result.calibration.metrics[metric] = _calibrate(own, contrasts)
            _report(metric, validation, slope, result)
        calibrated = result.calibration.metrics[metric]
        fit = Fit(head, 0.0, calibrated.noise.effect_sd)
        if slope:
            errors = fit_errors(contrasts, slope, calibrated.noise, public_interaction(own))
            fit = Fit(head, rounded(slope * regression.units[metric]), *rounded(errors))
        if slope and result.calibration.standard:
            fit = with_offsets(fit, own, predictor, fit.slope * regression.coefficients())
        calibrated.fits.append(fit)


def _calibrate(groups: list[LinkedGroup], contrasts: list[Contrast]) -> MetricCalibration:
    noise = asdict(estimate_noise(groups, contrasts))
    return MetricCalibration(
        groups[0].definition.scale,
        Noise(**{name: rounded(value) for name, value in noise.items()}),
        higher_is_better=groups[0].higher_is_better,
    )


def _report(metric: str, validation: Validation, slope: float, result: FitResult) -> None:
    """Each fold is shown under the slope that the others chose, whatever the verdict."""
    nested = validation.nested
    for fold in dict.fromkeys(contrast.fold for contrast in nested):
        own = [contrast for contrast in nested if contrast.fold == fold]
        fold_slope = validation.fold_slopes[fold]
        row = HeldOut(metric, str(fold), len(own), error_ratio(own, 1), fold_slope)
        result.held_out.append(row)
    ratio = error_ratio(nested, 1) if nested else None
    result.held_out.append(HeldOut(metric, "each in turn", len(nested), ratio, slope))
    if ratio is None:
        verdict = "cannot be checked, as no system ran on two test sets. Its shift is zero."
    elif not slope:
        verdict = "does not clearly beat not adjusting. Its shift is zero."
    else:
        verdict = f"beats not adjusting, and removes {1 - ratio:.0%} of the held-out error."
    result.verdicts[metric] = verdict
