"""The evidence stage: from scored runs and sources to a design."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.evidence.basis import Basis, find_basis
from difficulty_metric.evidence.layout import lay_out
from difficulty_metric.evidence.observations import Observation, Trust, observe_runs, observe_source
from difficulty_metric.evidence.placing import place_on_shared_parts, place_runs
from difficulty_metric.evidence.prior import Prior, find_prior
from difficulty_metric.evidence.source import Context, EvidenceSource
from difficulty_metric.evidence.ties import observe_panel
from difficulty_metric.evidence.views import Views
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.storage import digest

FEW_SEGMENTS = 30
"""Below this, sampling is most of an interval, and a note says so."""


@dataclass(frozen=True)
class Gathered:
    """A design, and what its numbers stand for."""

    context: Context
    views: Views
    priors: list[Prior]
    design: Design
    trust: Trust
    observations: list[Observation]
    """The design's: the runs', the relative sources', the panel's, and those on shared parts."""

    def provenance(self, is_outlier: Array) -> Basis:
        """What each view's effect rests on, once the outliers are left out."""
        return find_basis(self.priors, self.observations, self.design, is_outlier)

    def links_key(self) -> str | None:
        """A hash of what the effects rest on besides the method; None if that is nothing.

        Names and the order of runs are no part of it, nor is a run that links nothing.
        """
        design = self.design
        if design.is_frozen[design.view[: design.runs]].all():
            return None
        groups = [rows[design.may_link[rows]] for rows in design.rows_by_anchor]
        groups = [rows for rows in groups if len(rows) > 1]
        if self.context.calibrated.fits and not self.context.has_calibration:
            groups = design.rows_by_system  # Every run goes into the estimator's slope.
        testsets = self.context.scored.testsets
        is_mean = np.count_nonzero(design.origin) > 1
        are_known = design.is_measured[design.view[: design.runs]].all() and not is_mean
        if not groups and (len(testsets) == 1 or are_known):
            return None

        keys = {testset: testset.wording_key for testset in self.views.whole}

        def described(row: int) -> str:
            observation = self.observations[row]
            return f"{keys[self.views[observation.view].testset]} {observation.value:.6f}"

        links = sorted(digest(sorted(map(described, rows.tolist()))) for rows in groups)
        return digest(sorted(keys[testset] for testset in testsets), links)[:8]

    def notes(self) -> Iterator[str]:
        """Notes on test sets of which little can be said."""
        for testset in self.context.scored.testsets:
            view = self.views.whole[testset]
            if len(testset) < FEW_SEGMENTS:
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
    trust: Trust | None = None,
) -> Gathered:
    """Scores will be on the scale of the mean of `origin`, or else of the priors' own zero."""
    scored = context.scored
    trust = trust or Trust()
    standard = [] if context.standard is None else [context.standard]
    views = Views(list(dict.fromkeys([*scored.testsets, *standard, *origin])), scored.metric)
    runs = place_runs(scored, views)
    on_shared_parts = place_on_shared_parts(runs, views, scored.metric)
    priors = [find_prior(view, sources, context) for view in views]

    of_runs = observe_runs(runs, priors, context, trust)
    of_shared_parts = observe_runs(on_shared_parts, priors, context, trust)
    probed_views = sorted({*views.whole.values(), *(run.view for run in on_shared_parts)})
    of_sources = [
        observation
        for source in sources
        if source.is_relative
        for observation in observe_source(source, probed_views, views, context)
    ]
    for testset in standard:
        of_sources += observe_panel(of_runs, views.whole[testset], context)
    origin_weights = np.zeros(len(views))
    for testset in origin:
        origin_weights[views.whole[testset]] = 1 / len(origin)
    observations = of_runs + of_sources + of_shared_parts
    design = lay_out(views, priors, observations, len(runs), origin_weights, context.calibrated)
    return Gathered(context, views, priors, design, trust, observations)
