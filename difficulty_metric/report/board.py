"""A leaderboard: the typed result, and its tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from difficulty_metric.arrays import Array
from difficulty_metric.results import Cell, Result, Table

_TIES_SHOWN = 3


@dataclass(frozen=True)
class RunScore:
    """One system on one test set. `low` and `high` bound the adjusted score at 95%."""

    system: str
    testset: str
    metric: str
    raw: float
    adjusted: float
    low: float
    high: float
    shift: float
    evidence: str
    segments: int


@dataclass(frozen=True)
class SystemScore:
    """One system over all its runs. The rank could be anywhere from `rank_low` to `rank_high`."""

    system: str
    metric: str
    adjusted: float
    low: float
    high: float
    rank: int
    rank_low: int
    rank_high: int


@dataclass(frozen=True)
class Comparison:
    """Adjusted a minus adjusted b, where a is ranked first. `p` is not corrected."""

    a: str
    b: str
    metric: str
    difference: float
    low: float
    high: float
    p: float
    tie: bool
    next_system: str | None = None
    next_testset: str | None = None
    """In a tie, running `next_system` on this would narrow the interval most."""


@dataclass(frozen=True)
class TestSetShift:
    """What adjusting adds to a middling system's score, and what each aspect of the text adds."""

    __test__ = False

    testset: str
    metric: str
    segments: int
    shift: float
    low: float
    high: float
    evidence: str
    anchors: list[str]
    """The systems that link it to other test sets."""
    atlas: str | None
    """Its name in the atlas, if it is known."""
    aspects: dict[str, float]
    segment_shifts: Array = field(repr=False, compare=False)


@dataclass(frozen=True)
class Outlier:
    """A run that is broken or contradicts the other evidence, and so links no test sets."""

    system: str
    testset: str
    pair: str
    metric: str
    message: str


@dataclass
class Leaderboard(Result):
    """Runs, systems and comparisons for each metric. `to_frame()` gives the runs."""

    pair: str
    runs: list[RunScore] = field(default_factory=list)
    systems: list[SystemScore] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    testsets: list[TestSetShift] = field(default_factory=list)
    signatures: dict[str, str] = field(default_factory=dict)
    higher_is_better: dict[str, bool] = field(default_factory=dict)
    scales: dict[str, str] = field(default_factory=dict)
    """For each metric, the test set whose scale the adjusted scores are on."""
    references: dict[str, str] = field(default_factory=dict)
    """For each metric, mt-metrics-eval's name for what it was computed against."""
    suspect_references: list[dict[str, str]] = field(default_factory=list)
    outliers: list[Outlier] = field(default_factory=list)
    posteditese: dict[str, Result] = field(default_factory=dict)
    """By test set, if asked for."""
    notes: list[str] = field(default_factory=list)

    def records(self) -> Iterator[dict[str, Any]]:
        systems = {(system.system, system.metric): system for system in self.systems}
        for run in self.runs:
            system = vars(systems[run.system, run.metric])
            overall = {f"system_{key}": system[key] for key in ("adjusted", "low", "high")}
            ranks = {key: system[key] for key in ("rank", "rank_low", "rank_high")}
            yield vars(run) | overall | ranks | {"signature": self.signatures[run.metric]}

    def to_dict(self) -> dict[str, Any]:
        content = {
            "runs": [dict(vars(run)) for run in self.runs],
            "systems": [dict(vars(system)) for system in self.systems],
            "comparisons": [dict(vars(comparison)) for comparison in self.comparisons],
            "testsets": [
                {key: value for key, value in vars(testset).items() if key != "segment_shifts"}
                for testset in self.testsets
            ],
            "signatures": self.signatures,
            "higher_is_better": self.higher_is_better,
            "suspect_references": self.suspect_references,
            "outliers": [dict(vars(outlier)) for outlier in self.outliers],
            "notes": self.notes,
        }
        indicators = {name: result.to_dict() for name, result in self.posteditese.items()}
        return content | ({"posteditese": indicators} if indicators else {})

    def digits(self, metric: str) -> int:
        """Decimals that suit the metric's range."""
        largest = max(abs(run.raw) for run in self.runs if run.metric == metric)
        return 4 if largest <= 1.5 else 2 if largest <= 10 else 1

    def title(self, metric: str) -> str:
        direction = "" if self.higher_is_better[metric] else ", lower is better"
        return f"{metric}, {self.pair}, on the scale of {self.scales[metric]}{direction}"

    def advice(self, metric: str) -> list[str]:
        """For each tie between neighbours in the ranking, the run that would narrow it most."""
        order = [system.system for system in self.systems if system.metric == metric]
        neighbours = set(pairwise(order))
        ties = [c for c in self.comparisons if c.metric == metric and c.tie and c.difference]
        ties = [tie for tie in ties if (tie.a, tie.b) in neighbours]
        lines = [
            f"{tie.a} and {tie.b} tie: to narrow it most, "
            f"run {tie.next_system} on {tie.next_testset}."
            for tie in ties
            if tie.next_system
        ]
        if len(lines) < len(ties):
            lines.append(
                "Only more segments can narrow a tie between systems on the same test sets."
            )
        return lines

    def tables(self) -> list[Table]:
        tables = [table for metric in self.signatures for table in self._tables(metric)]
        for testset, result in self.posteditese.items():
            for table in result.tables():
                table.title = f"{testset}: {table.title}"
                tables.append(table)
        return tables

    def _tables(self, metric: str) -> Iterator[Table]:
        systems = [system for system in self.systems if system.metric == metric]
        runs = [run for run in self.runs if run.metric == metric]
        tied: dict[str, list[str]] = {system.system: [] for system in systems}
        for comparison in self.comparisons:
            if comparison.metric == metric and comparison.tie:
                tied[comparison.a].append(comparison.b)
                tied[comparison.b].append(comparison.a)
        rows: list[list[Cell]] = [
            [rank_range(s), s.system, s.adjusted, s.low, s.high, _listed(tied[s.system])]
            for s in systems
        ]
        columns = ["Rank", "System", "Adjusted", "Low", "High", "Tied with"]
        yield Table(self.title(metric), columns, rows, self.digits(metric), self.advice(metric))
        yield Table(
            f"{metric} by run, with 95% intervals",
            ["System", "Test set", "Raw", "Adjusted", "Low", "High", "Evidence"],
            [[r.system, r.testset, r.raw, r.adjusted, r.low, r.high, r.evidence] for r in runs],
            self.digits(metric),
            [self.signatures[metric]],
        )


def rank_range(system: SystemScore) -> str:
    """'2' for a certain rank, '2-4' for a tie."""
    return "-".join(map(str, sorted({system.rank_low, system.rank_high})))


def _listed(names: list[str]) -> str:
    return f"{len(names)} others" if len(names) > _TIES_SHOWN else ", ".join(names)
