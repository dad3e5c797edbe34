"""The result of monitoring one engine over a series of batches."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from difficulty_metric.results import Cell, Result, Table


@dataclass(frozen=True, kw_only=True)
class BatchScore:
    """One batch under one metric, in the metric's own units. The first batch has no forecast."""

    batch: str
    metric: str
    segments: int
    raw: float
    expected: float | None = None
    """What the engine would score on this content, had it not changed."""
    low: float | None = None
    high: float | None = None
    """An unchanged engine stays between these 95 times in 100."""
    alarm: bool
    verdict: str
    """'first', 'steady', 'content', 'worse', 'better', 'changed' or 'broken'."""
    baseline: float | None = None
    """The mean score of the earlier batches that set the present level."""
    content: float | None = None
    """`expected` less `baseline`: what the content explains."""
    unexplained: float | None = None
    """`raw` less `expected`."""
    repeated: int
    changed: int
    """Of the `repeated` segments, whose earlier translation is known."""
    evidence: str = ""
    """What `expected` rests on."""
    message: str = ""


@dataclass
class Series(Result):
    system: str
    pair: str
    names: list[str]
    """Of the batches, oldest first."""
    batches: list[BatchScore] = field(default_factory=list)
    """For each metric in turn, oldest first."""
    higher_is_better: dict[str, bool] = field(default_factory=dict)
    signatures: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def of_metric(self, metric: str) -> list[BatchScore]:
        return [batch for batch in self.batches if batch.metric == metric]

    def title(self, metric: str) -> str:
        direction = "" if self.higher_is_better[metric] else ", lower is better"
        return f"{metric} of {self.system}, {self.pair}{direction}"

    def records(self) -> Iterator[dict[str, Any]]:
        return (dict(vars(batch)) for batch in self.batches)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"batches": list(self.records())}

    def tables(self) -> list[Table]:
        return [self._table(metric) for metric in self.signatures]

    def _table(self, metric: str) -> Table:
        batches = self.of_metric(metric)
        columns = ["Batch", "Segments", "Raw", "Expected", "Low", "High", "Content", "Verdict"]
        rows: list[list[Cell]] = [
            [b.batch, b.segments, b.raw, b.expected, b.low, b.high, b.content, _verdict(b)]
            for b in batches
        ]
        footer = [f"{batch.batch}: {batch.message}" for batch in batches]
        footer.append(f"Signature: {self.signatures[metric]}")
        digits = min(digits_for(batch) for batch in batches)
        return Table(f"{self.title(metric)}, with 95% intervals", columns, rows, digits, footer)


def digits_for(batch: BatchScore) -> int:
    """Decimals that suit scores on 0-1, on 0-10 and on 0-100."""
    size = max(abs(batch.raw), abs(batch.baseline or 0))
    return 3 if size <= 1 else 2 if size <= 10 else 1


def _verdict(batch: BatchScore) -> str:
    return f"ALARM: {batch.verdict}" if batch.alarm else batch.verdict
