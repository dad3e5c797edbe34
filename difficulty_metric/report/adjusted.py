"""One run's adjusted score: the typed result of the flag."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from difficulty_metric.results import Result, Table


@dataclass
class AdjustedScore(Result):
    """A score on the standard test set's scale. `low` and `high` bound it at 95%."""

    metric: str
    raw: float
    adjusted: float
    low: float
    high: float
    shift: float
    shift_low: float
    shift_high: float
    evidence: str
    signature: str
    notes: list[str]

    @property
    def margin(self) -> float:
        """The longer side of the interval."""
        return max(self.high - self.adjusted, self.adjusted - self.low)

    @property
    def shift_margin(self) -> float:
        return max(self.shift_high - self.shift, self.shift - self.shift_low)

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def records(self) -> Iterator[dict[str, Any]]:
        yield {key: value for key, value in vars(self).items() if key != "notes"}

    def tables(self) -> list[Table]:
        columns = ["Raw", "Adjusted", "Low", "High", "Shift"]
        row = [self.raw, self.adjusted, self.low, self.high, self.shift]
        return [Table(self.metric, columns, [row], 4 if abs(self.raw) < 2 else 1, [self.signature])]
