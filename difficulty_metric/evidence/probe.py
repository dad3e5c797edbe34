"""A probe: a small translator that is run on every test set, and so tells how they differ."""

from collections.abc import Sequence

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import ProbeFit
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.evidence.source import Context, Evidence, EvidenceSource, Provenance
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.scored import ScoredRun, score_runs

UNFITTED_PROBE_SLOPE = 0.8
"""A small model swings further between test sets than a working system does, as t5-small shows."""
UNFITTED_PROBE_ERROR = 1.5
"""Its interaction over a working system's, since nothing is known of what it was trained on."""


class Probe(EvidenceSource):
    """effect = slope * g(the probe's score), plus a constant that is not known."""

    is_relative = True

    def __init__(self, context: Context, name: str, runs: Sequence[ScoredRun]) -> None:
        self._metric = context.scored.metric
        self._scale = context.calibrated.scale
        self._fit = context.calibrated.probes.get(name) or unfitted_probe(context.calibrated.noise)
        self._tables = {scored.run.testset: scored.table for scored in runs}
        self._provenance = Provenance("probe", "probe", name)

    def evidence(self, testset: TestSet, lines: Array) -> Evidence | None:
        whole = self._tables.get(testset)
        if whole is None:
            return None
        table = whole[lines]
        signed = self._metric.sign * self._metric.score(table.sum(axis=0))
        effect_a_point = self._fit.slope * self._metric.sign * self._scale.slope(signed)
        return Evidence(
            float(self._fit.slope * self._scale.link(signed)),
            self._fit.error,
            self._provenance,
            influences=effect_a_point * influence(self._metric, table),
        )


def find_probes(context: Context) -> list[Probe]:
    """A source for each probe that was run, if its outputs can be scored with this metric."""
    if not context.probe_runs:
        return []
    metric = context.scored.metric
    usable = [
        run
        for run in context.probe_runs
        if run.testset in context.scored.testsets
        and (run.testset.references or not metric.needs_reference)
    ]
    if not usable or not metric.can_compute:
        context.notes.append(
            f"The probe is not used for {metric.name}, which cannot be computed here."
        )
        return []
    probes = []
    for name in dict.fromkeys(run.system for run in usable):
        own = [run for run in usable if run.system == name]
        probes.append(Probe(context, name, score_runs(own, metric).runs))
    return probes


def unfitted_probe(noise: Noise) -> ProbeFit:
    """What to assume of a probe that the calibration has not seen."""
    return ProbeFit(UNFITTED_PROBE_SLOPE, UNFITTED_PROBE_ERROR * noise.interaction_sd)
