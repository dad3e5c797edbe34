"""What the export of one pair needs beyond a leaderboard's rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from difficulty_metric.inputs.edition_selection import EditionPart, Selection
from difficulty_metric.report.rows import RunScore, SystemScore


@dataclass(frozen=True)
class Rows:
    """Some systems' scores under one metric."""

    systems: Sequence[SystemScore] = ()
    runs: Sequence[RunScore] = ()


@dataclass
class ExportBasis:
    """Where a pair's test sets came from."""

    parts: dict[str, EditionPart | None] = field(default_factory=dict)
    """By test set. It is None for one that is not from an mt-metrics-eval folder."""
    written_pairs: Sequence[str] = ()
    """As the user named them in choosing the pairs."""
    testset_pairs: set[str] = field(default_factory=set)
    """As the test sets have it, such as from a table's pair column."""
    human_rows: dict[str, Callable[[], Rows]] = field(default_factory=dict)
    """By metric. A leaderboard has no human translations, so only an export scores them."""

    @property
    def selection(self) -> Selection | None:
        """What was read of a folder, if all the test sets are from that one."""
        selections = [part.selection if part else None for part in self.parts.values()]
        if not selections or any(own is not selections[0] for own in selections):
            return None
        return selections[0]

    def __getstate__(self) -> dict[str, Any]:
        """The scoring is done now, because a metric's definition cannot be pickled."""
        rows = {metric: score() for metric, score in self.human_rows.items()}
        ready = {metric: partial(Rows, own.systems, own.runs) for metric, own in rows.items()}
        return vars(self) | {"human_rows": ready}
