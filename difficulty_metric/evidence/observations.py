"""Observations: runs, and what relative sources say, as values on the metric's scale."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.entries import deviation
from difficulty_metric.evidence.placing import PlacedRun
from difficulty_metric.evidence.prior import Prior
from difficulty_metric.evidence.source import Context, EvidenceSource, Provenance
from difficulty_metric.evidence.views import Views
from difficulty_metric.evidence.weakness import unlike_panel
from difficulty_metric.inputs.runs import Run
from difficulty_metric.scoring.influence import influence

WEAK_SHARE = 0.6
"""On a ratio scale, a system below this share of the typical score has its interaction raised in
proportion, since a point or two is then a large ratio."""
LARGEST_INTERACTION_SCALE = 20.0
"""Keeps a score of 0 finite. Such a system then counts for almost nothing."""


@dataclass(frozen=True)
class Trust:
    """What the checks hold against some runs."""

    broken: Mapping[Run, str] = field(default_factory=dict)
    """With each one's fault. They link nothing."""
    suspect: Collection[Run] = ()
    """The reference may be post-edited from these."""
    link_groups: Mapping[Run, int] = field(default_factory=dict)
    """A system's runs link only within a group. Those that are not listed are in group 0."""


@dataclass(frozen=True)
class Observation:
    """One system, or one relative source, on one view."""

    system: str | EvidenceSource
    view: int
    value: float
    influences: Array | None
    """Each segment's share of the value's sampling error; None for a published number."""
    interaction_scale: float
    """The system's interaction over the usual one, as far as this observation tells."""
    run: Run | None = None
    is_broken: bool = False
    link_group: int = 0
    provenance: Provenance | None = None
    """For one that is not a user's run."""
    tilt_gain: float = 0.0
    """What was taken from the value, as this view favours or hurts systems of its level."""
    drift: float = 0.0
    """If another run of the system gave the value, how far the two may lie apart."""

    @property
    def may_link(self) -> bool:
        return not self.is_broken and (self.run is None or self.run.anchor)


def observe_runs(
    runs: Sequence[PlacedRun], priors: Sequence[Prior], context: Context, trust: Trust
) -> list[Observation]:
    """An observation for each run."""
    metric = context.scored.metric
    scale = context.calibrated.scale
    observations = []
    for placed in runs:
        signed = metric.sign * placed.raw
        value = float(scale.link(signed))
        prior = priors[placed.view]
        gain = prior.tilt.at(value - prior.effect)
        influences = None
        if placed.table is not None:
            value_a_point = metric.sign * scale.slope(signed)
            value_a_point *= prior.tilt.stretch(value - prior.effect)
            influences = influence(metric, placed.table) * value_a_point
        observation = Observation(
            placed.scored.run.system,
            placed.view,
            value - gain,
            influences,
            max(_interaction_scale(signed, context), _unlike_panel(value, prior, context)),
            run=placed.scored.run,
            is_broken=placed.scored.run in trust.broken,
            link_group=trust.link_groups.get(placed.scored.run, 0),
            tilt_gain=gain,
        )
        observations.append(observation)
    return observations


def observe_source(
    source: EvidenceSource, numbers: Iterable[int], views: Views, context: Context
) -> list[Observation]:
    """A relative source enters as one more system, whose interaction is its error."""
    observations = []
    for number in numbers:
        view = views[number]
        can_ask = view.testset.has_text or not source.reads_text
        if can_ask and (piece := source.evidence(view.testset, view.lines)):
            observation = Observation(
                source,
                number,
                piece.effect,
                piece.influences,
                piece.error / context.calibrated.noise.interaction_sd,
                provenance=piece.provenance,
                drift=deviation(piece.shared_errors),
            )
            observations.append(observation)
    return observations


def _unlike_panel(value: float, prior: Prior, context: Context) -> float:
    if prior.measured is None or prior.measured.panel_level is None:
        return 1.0
    distance = value - prior.effect - prior.measured.panel_level
    return float(unlike_panel(distance, context.calibrated.noise.effect_sd))


def _interaction_scale(signed: float, context: Context) -> float:
    if not context.calibrated.scale.stretches_low_scores:
        return 1.0
    weakness = WEAK_SHARE * context.calibrated.noise.typical_score / max(signed, 1e-9)
    return min(max(weakness, 1.0), LARGEST_INTERACTION_SCALE)
