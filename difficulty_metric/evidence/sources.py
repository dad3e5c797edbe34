"""The registry of sources of evidence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from difficulty_metric.calibration.calibration import Calibration, MetricCalibration
from difficulty_metric.evidence.estimator import find_estimators
from difficulty_metric.evidence.frozen import Frozen, frozen_metric
from difficulty_metric.evidence.known import Known, all_measured
from difficulty_metric.evidence.probe import find_probes
from difficulty_metric.evidence.source import Context, EvidenceSource
from difficulty_metric.evidence.uncalibrated import cautious_calibration, why_uncalibrated
from difficulty_metric.features.sets import FEATURE_SETS
from difficulty_metric.inputs.runs import Run
from difficulty_metric.scoring.definition import Definition
from difficulty_metric.scoring.scored import ScoredRuns


def _find_known_and_estimator(context: Context) -> list[EvidenceSource]:
    """The atlas comes with the estimator, which tells it how a part differs from the whole."""
    estimators: list[EvidenceSource] = []
    with_text = [item for item in context.scored.runs if item.run.testset.has_text]
    needs_estimate = not all_measured(context)
    if with_text and (needs_estimate or context.explains):
        # Where nothing needs an estimate, the estimator's limits are no news.
        notes = context.notes if needs_estimate else []
        scored = replace(context.scored, runs=with_text)
        estimators += find_estimators(replace(context, scored=scored, notes=notes))
    estimator = next(iter(estimators), None)
    frozen = [Frozen(context, metric, estimator)] if (metric := frozen_metric(context)) else []
    return [*frozen, Known(context, estimator), *estimators]


SOURCES: list[Callable[[Context], Sequence[EvidenceSource]]] = [
    _find_known_and_estimator,
    find_probes,
]
"""Each gives the sources of its kind that can be used for a metric's runs, which may be none."""


def make_context(
    scored: ScoredRuns, calibration: Calibration, alone: bool, probe_runs: Sequence[Run] = ()
) -> Context:
    """The context for some runs, with a cautious calibration of their metric if there is none."""
    if scored.testsets_with_text:
        FEATURE_SETS[calibration.features].check(scored.pair.source)
    definition = scored.definition
    notes = list(scored.notes)
    own = calibration.metric(definition.name)
    calibrated = own or calibration.metric(definition.calibrated_as)
    cause = why_uncalibrated(scored, calibrated)
    if calibrated and not cause:
        if not own:
            notes.append(
                f"The calibration has no {scored.metric.name}, so it uses that of "
                f"{definition.calibrated_as}, which has the same scale."
            )
        limited = _within_limits(calibrated, definition)
        return Context(scored, calibration, limited, alone, probe_runs, notes)

    if calibrated and scored.unusual_settings and all(run.table is None for run in scored.runs):
        # Published numbers show no noise of their own.
        cautious = replace(calibrated, fits=[], probes={})
        outcome = "it adds no shift, and the intervals are those of the usual settings"
    else:
        cautious = cautious_calibration(scored, calibration, fit_slope=not alone)
        shift = "its slope comes from your segment scores" if cautious.fits else "it adds no shift"
        outcome = f"{shift}, and the intervals are cautious"
    notes.insert(0, f"{cause}, so {outcome}.")
    return Context(scored, calibration, cautious, alone, probe_runs, notes, has_calibration=False)


def _within_limits(calibrated: MetricCalibration, definition: Definition) -> MetricCalibration:
    """The calibration, with the metric's limits wherever its stored scale has none."""
    scale = calibrated.scale
    low, high = definition.limits
    low = low if scale.low is None else scale.low
    high = high if scale.high is None else scale.high
    return replace(calibrated, scale=replace(scale, low=low, high=high))


def find_sources(context: Context) -> list[EvidenceSource]:
    """Every source of evidence that can be used."""
    return [source for find in SOURCES for source in find(context)]
