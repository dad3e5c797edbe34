"""The list of test sets that an atlas knows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from difficulty_metric.results import Cell, Result, Table
from difficulty_metric.scoring.definition import Units
from difficulty_metric.scoring.definitions import find_definition


@dataclass(frozen=True)
class KnownTestSet:
    """`shift` is what adjusting adds to a middling system's score, within `low` and `high`."""

    name: str
    pair: str
    metric: str
    segments: int
    shift: float
    low: float
    high: float
    systems: int
    basis: str
    """'measured', 'borrowed' from other metrics, 'estimated' from the text, or 'frozen'."""


@dataclass
class KnownTestSets(Result):
    standard: str
    atlas: str
    """Its hash, as in signatures."""
    testsets: list[KnownTestSet] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def records(self) -> Iterator[dict[str, Any]]:
        return (dict(vars(testset)) for testset in self.testsets)

    def to_dict(self) -> dict[str, Any]:
        about = {"standard": self.standard, "atlas": self.atlas, "notes": self.notes}
        return {"testsets": list(self.records())} | about

    def tables(self) -> list[Table]:
        columns = ["Test set", "Segments", "Shift", "Low", "High", "Systems", "Basis"]
        tables = []
        for (pair, metric), own in groupby(self.testsets, lambda row: (row.pair, row.metric)):
            rows: list[list[Cell]] = [
                [t.name, t.segments, t.shift, t.low, t.high, t.systems, t.basis] for t in own
            ]
            title = f"{metric}, {pair}: the shift to {self.standard}, with 95% intervals"
            is_fraction = find_definition(metric).units is Units.FRACTION
            tables.append(Table(title, columns, rows, 4 if is_fraction else 1))
        return tables
