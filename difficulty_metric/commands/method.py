"""What a user chooses of the method, and the way from scored runs to a solution under it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from difficulty_metric.atlas.atlas import Atlas, AtlasChoice, load_atlas
from difficulty_metric.atlas.lookup import (
    find_standard,
    has_standard,
    named_testset,
    testset_of_entry,
)
from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.equating.solution import Solution, solve
from difficulty_metric.errors import InputError
from difficulty_metric.evidence.frozen import frozen_board
from difficulty_metric.evidence.gather import Gathered, gather
from difficulty_metric.evidence.observations import Trust
from difficulty_metric.evidence.source import Context, EvidenceSource
from difficulty_metric.evidence.sources import find_sources, make_context
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.scoring.scored import ScoredRuns
from difficulty_metric.storage import StrPath

MEAN = "mean"
"""The scale of the mean of the test sets at hand, in a signature."""


@dataclass(frozen=True)
class Method:
    calibration: Calibration
    atlas: Atlas | None = None
    relative_to: str | None = None
    """The test set whose scale scores are put on, if it is not the standard one."""

    @classmethod
    def chosen(
        cls,
        estimator: StrPath | Calibration = "surface",
        atlas: AtlasChoice = "bundled",
        relative_to: str | None = None,
    ) -> "Method":
        """A calibration with a standard test set of its own goes without the bundled atlas."""
        calibration = load_calibration(estimator)
        loaded = load_atlas(atlas)
        if loaded and loaded.standard != calibration.standard:
            if atlas != "bundled":
                raise InputError(
                    f"The atlas is on the scale of {loaded.standard}, and the calibration is not. "
                    "Use a bundled estimator, or --atlas none."
                )
            loaded = None
        return cls(calibration, loaded, relative_to)


@dataclass(frozen=True)
class Equated:
    """One metric's runs, equated."""

    gathered: Gathered
    sources: list[EvidenceSource]
    solution: Solution
    scale: str | None
    """The test set that scores are put on, or `MEAN`; None for a calibration's own standard."""

    def signature_fields(self, **further: str) -> dict[str, str]:
        """All that a signature has besides the metric's own."""
        context = self.gathered.context
        basis = self.gathered.provenance(self.solution.linking.is_outlier)
        fields = {"atlas": context.atlas.hash} if context.atlas else {}
        fields |= {"pair": str(context.scored.pair)} | basis.signature_fields | further
        if key := self.gathered.links_key():
            fields["links"] = key
        if self.scale:
            fields["scale"] = self.scale
        return context.calibration.signature_fields(**fields)


def equate(
    scored: ScoredRuns,
    method: Method,
    *,
    alone: bool,
    explains: bool = True,
    trust: Trust | None = None,
    probe_runs: Sequence[Run] = (),
) -> Equated:
    """Gather the evidence and solve. `alone` is for one run, with none to compare it with."""
    context = replace(
        make_context(scored, method.calibration, alone, probe_runs),
        explains=explains,
        atlas=method.atlas,
        standard=find_standard(method.calibration.standard, scored.testsets, method.atlas),
    )
    sources = find_sources(context)
    scale, origin = _find_origin(context, sources, method)
    gathered = gather(context, sources, origin, trust)
    return Equated(gathered, sources, solve(gathered.design), scale)


def _find_origin(
    context: Context, sources: Sequence[EvidenceSource], method: Method
) -> tuple[str | None, list[TestSet]]:
    """The scale's name, and the test sets whose mean it is."""
    scored = context.scored
    at_hand = [*scored.testsets, *([] if context.standard is None else [context.standard])]
    if method.relative_to is not None:
        return method.relative_to, [named_testset(method.relative_to, at_hand, method.atlas)]
    if method.atlas and (frozen := frozen_board(context)):
        entries = [e for e in method.atlas.page(scored.pair).entries if e.name in frozen.origin]
        return frozen.scale_name, [testset_of_entry(e, at_hand, method.atlas) for e in entries]
    if context.standard is not None:
        if context.alone or has_standard(scored.pair):
            return method.calibration.standard, [context.standard]
    elif all(source.knows_standard for source in sources):
        return None, []
    elif context.alone:
        raise InputError(
            f"The calibration has no standard test set for {scored.pair}, or for "
            f"'{scored.pair.source}' as a source. Only a comparison between two test sets is "
            "possible: list both in a runs table, and run difficulty-metric leaderboard with "
            "--relative-to."
        )
    context.notes.append(
        f"There is no standard test set for {scored.pair}, so scores are on the scale of the "
        "mean of these test sets. They compare within this table only."
    )
    return MEAN, scored.testsets
