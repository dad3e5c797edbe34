"""The evidence stage: from scored runs and sources to a design, and what each effect rests on."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.equating.design import Design
from difficulty_metric.evidence.layout import lay_out
from difficulty_metric.evidence.observations import Observation, observe_runs, observe_source
from difficulty_metric.evidence.placing import PlacedRun, place_on_shared_parts, place_runs
from difficulty_metric.evidence.prior import Prior, find_prior
from difficulty_metric.evidence.source import Context, EvidenceSource, Provenance
from difficulty_metric.evidence.views import Views
from difficulty_metric.inputs.runs import Run, TestSet

_FEW_SEGMENTS = 30
_SHARED = Provenance("shared", "shared segments")

ByView = dict[int, list[Provenance]]


@dataclass(frozen=True)
class Gathered:
    """A design, and what its numbers stand for."""

    context: Context
    views: Views
    priors: list[Prior]
    design: Design
    provenance: list[list[Provenance]]
    """For each view, what its effect rests on."""
    signature_fields: dict[str, str]
    """The kinds of evidence that were used, and the names of the sources that have one."""

    def notes(self) -> Iterator[str]:
        """Notes on test sets of which little can be said."""
        for testset, view in self.views.whole.items():
            if len(testset) < _FEW_SEGMENTS:
                yield (
                    f"Only {len(testset)} segments are in {testset.name}, "
                    "so its intervals are wide."
                )
            for piece in self.priors[view].pieces:
                yield from piece.notes


def gather(
    context: Context,
    sources: Sequence[EvidenceSource],
    origin: Collection[TestSet] = (),
    suspects: Collection[Run] = (),
) -> Gathered:
    """Scores will be on the scale of the mean of `origin`, or else of the standard test set."""
    scored = context.scored
    noise = context.calibrated.noise
    views = Views(scored.testsets, scored.metric)
    runs = place_runs(scored, views)
    on_shared_parts = place_on_shared_parts(runs, views, scored.metric)
    priors = [find_prior(view, sources, noise) for view in views]

    of_runs = observe_runs(runs, context, suspects)
    of_shared_parts = observe_runs(on_shared_parts, context, suspects)
    probed_views = sorted({*views.whole.values(), *(run.view for run in on_shared_parts)})
    of_sources = [
        observation
        for source in sources
        if source.is_relative
        for observation in observe_source(source, probed_views, views, context)
    ]
    origin_weights = np.zeros(len(views))
    for testset in origin:
        origin_weights[views.whole[testset]] = 1 / len(origin)
    observations = of_runs + of_sources + of_shared_parts
    design = lay_out(views, priors, observations, len(runs), origin_weights, noise)

    kinds = [
        {view: [piece.provenance for piece in prior.pieces] for view, prior in enumerate(priors)},
        _anchors(of_runs),
        _relative_sources(of_sources),
        _shared_segments(runs, on_shared_parts),
    ]
    provenance = [
        [record for by_view in kinds for record in by_view.get(view, [])]
        for view in range(len(views))
    ]
    used = [record for by_view in kinds for records in by_view.values() for record in records]
    return Gathered(context, views, priors, design, provenance, _signature_fields(used))


def _linking(observations: Sequence[Observation]) -> dict[int, list[Observation]]:
    """By view, the observations that link it to another."""
    by_system = defaultdict(list)
    for observation in observations:
        if observation.may_link:
            by_system[observation.system].append(observation)
    by_view = defaultdict(list)
    for own in by_system.values():
        if len(own) > 1:
            for observation in own:
                by_view[observation.view].append(observation)
    return by_view


def _anchors(of_runs: Sequence[Observation]) -> ByView:
    by_view = {}
    for view, anchors in _linking(of_runs).items():
        description = "1 anchor" if len(anchors) == 1 else f"{len(anchors)} anchors"
        by_view[view] = [Provenance("anchors", description)]
    return by_view


def _relative_sources(of_sources: Sequence[Observation]) -> ByView:
    return {
        view: [observation.provenance for observation in linking if observation.provenance]
        for view, linking in _linking(of_sources).items()
    }


def _shared_segments(runs: Sequence[PlacedRun], on_shared_parts: Sequence[PlacedRun]) -> ByView:
    scored_again = {run.scored for run in on_shared_parts}
    return {run.view: [_SHARED] for run in [*runs, *on_shared_parts] if run.scored in scored_again}


def _signature_fields(used: Sequence[Provenance]) -> dict[str, str]:
    kinds = list(dict.fromkeys(record.kind for record in used))
    fields = {"evidence": "+".join(kinds) or "none"}
    for kind in kinds:
        if names := sorted({r.name for r in used if r.kind == kind and r.name}):
            fields[kind] = ",".join(names)
    return fields
