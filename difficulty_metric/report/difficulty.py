"""How hard each segment is: the typed result, and its tables."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from difficulty_metric.arrays import Array
from difficulty_metric.report.sheet import write_sheet
from difficulty_metric.results import Result, Table
from difficulty_metric.storage import StrPath

_ROWS_AT_ONCE = 5000


@dataclass(frozen=True, kw_only=True)
class Picked:
    """What a budget of words buys."""

    budget_words: int
    picked_segments: int
    picked_words: int
    total_words: int
    expected_error_share: float
    """Of all the errors that MT is expected to make in the text, the share in the picks."""
    random_error_share: float
    """The same for a random pick of as many words."""

    def __str__(self) -> str:
        return (
            f"{self.picked_segments:,} segment(s) have {self.picked_words:,} of the "
            f"{self.total_words:,} words, and an expected {self.expected_error_share:.0%} of the "
            f"errors. A random pick of as many words has {self.random_error_share:.0%}."
        )


@dataclass
class Difficulty(Result):
    """`columns` has an array for each key of a segment: line, difficulty, percentile, features.

    A difficulty of 0 is the median WMT segment's, and 1 is a standard deviation of human ratings.
    """

    signature: str
    columns: dict[str, Array] = field(repr=False)
    summary: dict[str, float]
    sources: dict[int, str] = field(repr=False)
    """With `hardest` or a `budget`, the picked segments by line."""
    notes: list[str]
    budget: Picked | None = None

    def records(self) -> Iterator[dict[str, Any]]:
        for row in self._rows(self.columns):
            record = dict(zip(self.columns, row, strict=True))
            yield record | {"source": self.sources[row[0]]} if self.sources else record

    def json_parts(self) -> dict[str, Any]:
        parts: dict[str, Any] = {"signature": self.signature, "summary": self.summary}
        if self.budget:
            parts["budget"] = asdict(self.budget)
        return parts | {"segments": self.records()}

    def to_dict(self) -> dict[str, Any]:
        return self.json_parts() | {"segments": list(self.records())}

    def tables(self) -> list[Table]:
        keys = [key for key in self.columns if not key.endswith("_effect")]
        rows: Iterator[Any] = self._rows(keys)
        if self.sources:
            rows = ((*row, self.sources[row[0]]) for row in rows)
        title = "Segments (higher is harder)"
        footer = [self.signature]
        if self.budget:
            title = "Segments for a translator (most expected error for each word first)"
            footer.insert(0, str(self.budget))
        return [
            Table(title, _titles(keys) + ["Source"] * bool(self.sources), rows),
            Table("The test set", _titles(self.summary), [list(self.summary.values())], 2, footer),
        ]

    def save_sheet(self, path: StrPath) -> None:
        """Write the segments and the summary to an Excel workbook, whose name ends in .xlsx."""
        segments, summary = self.tables()
        write_sheet({"Segments": segments, "Summary": summary}, path)

    def _rows(self, keys: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        columns = [self.columns[key] for key in keys]
        for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
            yield from zip(
                *(c[start : start + _ROWS_AT_ONCE].tolist() for c in columns), strict=True
            )


def _titles(keys: Iterable[str]) -> list[str]:
    return [key.replace("_", " ").capitalize() for key in keys]
