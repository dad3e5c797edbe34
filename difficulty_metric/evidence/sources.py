"""The registry of sources of evidence."""

from collections.abc import Callable, Sequence

from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.evidence.estimator import find_estimators
from difficulty_metric.evidence.probe import find_probes
from difficulty_metric.evidence.source import Context, EvidenceSource
from difficulty_metric.evidence.uncalibrated import cautious_calibration, why_uncalibrated
from difficulty_metric.features.sets import FEATURE_SETS
from difficulty_metric.inputs.runs import Run
from difficulty_metric.scoring.scored import ScoredRuns

SOURCES: list[Callable[[Context], Sequence[EvidenceSource]]] = [
    find_estimators,
    find_probes,
]
"""Each gives the sources of its kind that can be used for a metric's runs, which may be none."""


def make_context(
    scored: ScoredRuns, calibration: Calibration, alone: bool, probe_runs: Sequence[Run] = ()
) -> Context:
    """The context for some runs, with a cautious calibration of their metric if there is none."""
    FEATURE_SETS[calibration.features].check(scored.pair.source)
    calibrated = calibration.metric(scored.definition.name)
    cause = why_uncalibrated(scored, calibrated)
    if calibrated and not cause:
        return Context(scored, calibration, calibrated, alone, probe_runs)
    cautious = cautious_calibration(scored, calibration, fit_slope=not alone)
    shift = "its slope comes from your segment scores" if cautious.fits else "it adds no shift"
    note = f"{cause}, so {shift}, and the intervals are cautious."
    return Context(scored, calibration, cautious, alone, probe_runs, [note], has_calibration=False)


def find_sources(context: Context) -> list[EvidenceSource]:
    """Every source of evidence that can be used."""
    return [source for find in SOURCES for source in find(context)]
