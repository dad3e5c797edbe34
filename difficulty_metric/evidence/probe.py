"""A probe: a small translator that is run on every test set, and so tells how they differ."""

from collections.abc import Sequence

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.panel import ATLAS_PREFIX, MODELS, system_of_model
from difficulty_metric.calibration.calibration import ProbeFit
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.evidence.source import Context, Evidence, EvidenceSource, Provenance
from difficulty_metric.evidence.ties import panel_score
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.scored import ScoredRun, score_runs

UNFITTED_PROBE_SLOPE = 0.8
"""A small model swings further between test sets than a working system does, as t5-small shows."""
UNFITTED_PROBE_ERROR = 1.5
"""Its interaction over a working system's, since nothing is known of what it was trained on."""


class Probe(EvidenceSource):
    """effect = slope * g(the probe's score), plus a constant.

    The constant is known only if the atlas has the probe's score on the standard test set.
    """

    is_relative = True
    reads_text = False

    def __init__(self, context: Context, name: str, runs: Sequence[ScoredRun]) -> None:
        self._metric = context.scored.metric
        self._scale = context.calibrated.scale
        system = system_of_model(name, context.scored.pair)
        self._fit = _fit_of(name, system, context)
        self._standard = context.standard
        self._on_standard = panel_score(system, context) if system and context.atlas else None
        self._tie = Provenance("tie", f"{ATLAS_PREFIX}{system}", system or "")
        self._tables = {scored.run.testset: scored.table for scored in runs}
        self._provenance = Provenance("probe", "probe", name)

    @property
    def ties_to_standard(self) -> bool:
        return self._on_standard is not None

    def evidence(self, testset: TestSet, lines: Array) -> Evidence | None:
        whole = self._tables.get(testset)
        if whole is None:
            return self._from_atlas() if testset is self._standard else None
        table = whole[lines]
        signed = self._metric.sign * self._metric.score(table.sum(axis=0))
        effect_a_point = self._fit.slope * self._metric.sign * self._scale.slope(signed)
        return Evidence(
            float(self._fit.slope * self._scale.link(signed)),
            self._fit.error,
            self._provenance,
            influences=effect_a_point * influence(self._metric, table),
        )

    def _from_atlas(self) -> Evidence | None:
        if self._on_standard is None:
            return None
        slope = self._fit.slope
        drift = {"drift": slope * self._on_standard.error}
        effect = slope * self._on_standard.value
        return Evidence(effect, self._fit.error, self._tie, shared_errors=drift)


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
    if not usable or not (metric.can_compute or all(run.scores for run in usable)):
        context.notes.append(
            f"The probe is not used for {metric.name}, which cannot be computed here."
        )
        return []
    probes = []
    for name in dict.fromkeys(run.system for run in usable):
        own = [run for run in usable if run.system == name]
        probes.append(Probe(context, name, score_runs(own, metric).runs))
    if context.alone and not any(probe.ties_to_standard for probe in probes):
        context.notes.append(
            "On one test set, a probe helps only if the atlas has its score. It is not used."
        )
    return probes


def _fit_of(model: str, system: str | None, context: Context) -> ProbeFit:
    """The calibration's fit. Without one, the panel's models count as the systems that they are."""
    noise = context.calibrated.noise
    name = MODELS[system] if system else model
    default = ProbeFit(1.0, noise.interaction_sd) if system else unfitted_probe(noise)
    return context.calibrated.probes.get(name, context.calibrated.probes.get(model, default))


def unfitted_probe(noise: Noise) -> ProbeFit:
    """What to assume of a probe that the calibration has not seen."""
    return ProbeFit(UNFITTED_PROBE_SLOPE, UNFITTED_PROBE_ERROR * noise.interaction_sd)
