"""The translation-difficulty study: the typed result, and its tables."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from difficulty_metric.posteditese.result import shown_p
from difficulty_metric.results import Cell, Result, Table


@dataclass(frozen=True)
class Correlation:
    """One feature against the mean score of `n` segments, with the 95% interval of r."""

    edition: str
    pair: str
    feature: str
    n: int
    mean_score: float | None
    sd_score: float | None
    mean_feature: float | None
    sd_feature: float | None
    r: float | None
    low: float | None
    high: float | None
    p: float | None
    flagged: bool
    """Whether harder text scored significantly better."""


@dataclass
class Study(Result):
    """A row for each edition, pair and feature."""

    rows: list[Correlation]
    notes: list[str]
    signature: str

    def to_dict(self) -> dict[str, Any]:
        return {"signature": self.signature, "rows": list(self.records()), "notes": self.notes}

    def records(self) -> Iterator[dict[str, Any]]:
        return map(asdict, self.rows)

    def tables(self) -> list[Table]:
        summary: list[list[Cell]] = []
        for key, group in groupby(self.rows, lambda row: (row.edition, row.pair, row.n)):
            first, *_ = rows = list(group)
            summary.append([*key, "score", first.mean_score, first.sd_score])
            summary += [[*key, row.feature, row.mean_feature, row.sd_feature] for row in rows]
        correlations: list[list[Cell]] = [
            [c.edition, c.pair, c.feature, c.r, c.low, c.high, shown_p(c.p), c.flagged * "flagged"]
            for c in self.rows
        ]
        footer = ["p is not corrected for multiple comparisons.", self.signature]
        if any(row.flagged for row in self.rows):
            footer.insert(0, "Flagged: harder text scored significantly better.")
        return [
            Table("Summary statistics", ["Edition", "Pair", "n", "Of", "Mean", "SD"], summary),
            Table(
                "Pearson's r with the segment's mean score, with 95% intervals",
                ["Edition", "Pair", "Feature", "r", "Low", "High", "p", "Flag"],
                correlations,
                3,
                footer,
            ),
        ]
