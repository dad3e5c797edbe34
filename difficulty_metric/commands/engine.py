"""Tell the engine that is monitored from its anchors, among the runs of a table of batches."""

from collections.abc import Sequence
from dataclasses import dataclass

from difficulty_metric.atlas.panel import panel_name
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import Run, testsets_of
from difficulty_metric.report.rows import listed


@dataclass(frozen=True)
class Engine:
    name: str
    runs: list[Run]
    anchor_runs: list[Run]
    notes: list[str]


def find_engine(runs: Sequence[Run], system: str | None) -> Engine:
    """The named system, or else the first that has every batch, unless it is meant as an anchor.

    If each batch has one system, those are taken as versions of one engine.
    """
    batches = testsets_of(runs)
    systems = list(dict.fromkeys(run.system for run in runs))
    ran = {(run.system, run.testset) for run in runs}
    if system is None and len(systems) > 1 and len(ran) == len(batches):
        note = f"Each batch has one system, so {listed(systems)} are taken as one engine."
        return Engine(systems[0], list(runs), [], [note])
    if system is not None and system not in systems:
        raise InputError(f"There is no system {system!r}. Choose from: {', '.join(systems)}.")

    def lacks(name: str) -> list[str]:
        return [batch.name for batch in batches if (name, batch) not in ran]

    may_anchor = {run.system for run in runs if run.anchor}

    def doubt(name: str) -> tuple[bool, bool, bool]:
        return bool(panel_name(name)), bool(lacks(name)), name in may_anchor

    name = min(systems, key=doubt) if system is None else system
    if lacks(name):
        raise InputError(
            f"{name} has no run on {listed(lacks(name))}. The monitor follows one system over "
            "every batch, and takes any other as an anchor. To rank systems, use leaderboard."
        )
    anchor_runs = [run for run in runs if run.system != name and run.anchor]
    notes = []
    if system is None and anchor_runs:
        anchors = list(dict.fromkeys(run.system for run in anchor_runs))
        notes.append(
            f"{name} is monitored, with {listed(anchors)} as frozen. To monitor another system, "
            "name it with --system."
        )
    return Engine(name, [run for run in runs if run.system == name], anchor_runs, notes)
