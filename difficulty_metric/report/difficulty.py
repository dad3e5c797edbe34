"""How hard each segment is: the typed result, and its tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from difficulty_metric.arrays import Array
from difficulty_metric.results import Result, Table

_ROWS_AT_ONCE = 5000


@dataclass
class Difficulty(Result):
    """`columns` has an array for each key of a segment: line, difficulty, percentile, features.

    A difficulty of 0 is the median WMT segment's, and 1 is a standard deviation of human ratings.
    """

    signature: str
    columns: dict[str, Array] = field(repr=False)
    summary: dict[str, float]
    sources: dict[int, str] = field(repr=False)
    """With `hardest`, the segments by line."""
    notes: list[str]

    def records(self) -> Iterator[dict[str, Any]]:
        for row in self._rows(self.columns):
            record = dict(zip(self.columns, row, strict=True))
            yield record | {"source": self.sources[row[0]]} if self.sources else record

    def json_parts(self) -> dict[str, Any]:
        return {"signature": self.signature, "summary": self.summary, "segments": self.records()}

    def to_dict(self) -> dict[str, Any]:
        return self.json_parts() | {"segments": list(self.records())}

    def tables(self) -> list[Table]:
        keys = [key for key in self.columns if not key.endswith("_effect")]
        rows: Iterator[Any] = self._rows(keys)
        if self.sources:
            rows = ((*row, self.sources[row[0]]) for row in rows)
        titles = [key.replace("_", " ").capitalize() for key in keys]
        summary = [key.replace("_", " ").capitalize() for key in self.summary]
        return [
            Table("Segments (higher is harder)", titles + ["Source"] * bool(self.sources), rows),
            Table("The test set", summary, [list(self.summary.values())], 2, [self.signature]),
        ]

    def _rows(self, keys: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        columns = [self.columns[key] for key in keys]
        for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
            yield from zip(
                *(c[start : start + _ROWS_AT_ONCE].tolist() for c in columns), strict=True
            )
