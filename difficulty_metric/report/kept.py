"""Which runs and systems a frozen board already has, and so keep their numbers."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from difficulty_metric.atlas.entries import FrozenBoard, FrozenRun, FrozenSystem
from difficulty_metric.evidence.gather import Gathered
from difficulty_metric.report.rows import Change, OverallScore, SystemScore


@dataclass(frozen=True)
class Kept:
    runs: dict[int, FrozenRun] = field(default_factory=dict)
    """By the run's number."""
    systems: dict[str, FrozenSystem] = field(default_factory=dict)
    """Those that have just the runs that they had."""


def find_kept(gathered: Gathered, frozen: FrozenBoard) -> Kept:
    """A run is the frozen one if it has the same system, test set and raw score."""
    runs = {}
    testsets_of: dict[str, list[str | None]] = defaultdict(list)
    for row, scored in enumerate(gathered.context.scored.runs):
        name = _frozen_name(gathered, row)
        old = frozen.runs.get(scored.run.system, {}).get(name or "")
        is_same = old is not None and math.isclose(old.raw, scored.raw, rel_tol=1e-9)
        if old and is_same:
            runs[row] = old
        testsets_of[scored.run.system].append(name if is_same else None)
    systems = {
        system: old
        for system, old in frozen.systems.items()
        if sorted(testsets_of.get(system, []), key=str) == old.testsets
    }
    return Kept(runs, systems)


def changes(
    gathered: Gathered, frozen: FrozenBoard, systems: Sequence[SystemScore]
) -> Iterator[Change]:
    """What one pair's ranking has that the frozen one lacked, and whose ranks differ."""
    scored = gathered.context.scored
    pair, metric = str(scored.pair), scored.metric.name
    kept = find_kept(gathered, frozen)
    new_testsets = set()
    for row, run in enumerate(item.run for item in scored.runs):
        name = run.testset.name
        if _frozen_name(gathered, row) is None:
            new_testsets.add(name)
        elif row not in kept.runs and run.system in frozen.systems:
            message = f"The run of {run.system} on {name} is new or has changed."
            yield Change(
                kind="run",
                pair=pair,
                metric=metric,
                system=run.system,
                testset=name,
                message=message,
            )
    for name in sorted(new_testsets):
        message = f"The test set {name} is new."
        yield Change(kind="testset", pair=pair, metric=metric, testset=name, message=message)
    old_ranks = {system: old.rank for system, old in frozen.systems.items()}
    yield from rank_changes(old_ranks, systems, pair, metric)


def rank_changes(
    old_ranks: Mapping[str, int],
    systems: Sequence[SystemScore | OverallScore],
    pair: str,
    metric: str,
) -> Iterator[Change]:
    new_ranks = {system.system: system.rank for system in systems}
    for system in dict.fromkeys([*new_ranks, *old_ranks]):
        old, new = old_ranks.get(system), new_ranks.get(system)
        if old == new:
            continue
        kind, message = "rank", f"{system} moved from rank {old} to {new}."
        if old is None:
            kind, message = "system", f"{system} is new, at rank {new}."
        elif new is None:
            message = f"{system}, which had rank {old}, is no longer ranked."
        yield Change(
            kind=kind,
            pair=pair,
            metric=metric,
            system=system,
            old_rank=old,
            new_rank=new,
            message=message,
        )


def _frozen_name(gathered: Gathered, row: int) -> str | None:
    """The name of a run's test set in the frozen board, if it is there."""
    design = gathered.design
    measured = gathered.priors[design.testset[design.view[row]]].measured
    return measured.name if measured and measured.is_frozen else None
