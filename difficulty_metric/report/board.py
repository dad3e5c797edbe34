"""A leaderboard: the typed result."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from difficulty_metric.report.export_basis import ExportBasis
from difficulty_metric.report.rows import (
    Change,
    Comparison,
    Outlier,
    OverallScore,
    RunScore,
    SystemScore,
    TestSetShift,
)
from difficulty_metric.results import Paper, Result, Table


@dataclass
class Leaderboard(Result):
    """Runs, systems and comparisons for each metric. `to_frame()` gives the runs.

    With several language pairs, the lists have the rows of all, and `by_pair` has each one's board.
    """

    pair: str
    """With several, all of them between commas."""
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
    audits: list[dict[str, Any]] = field(default_factory=list)
    outliers: list[Outlier] = field(default_factory=list)
    posteditese: dict[str, Result] = field(default_factory=dict)
    """By test set, if asked for."""
    notes: list[str] = field(default_factory=list)
    overall: list[OverallScore] = field(default_factory=list)
    overall_comparisons: list[Comparison] = field(default_factory=list)
    """Empty with one pair, where `comparisons` has them."""
    correction: str = "holm"
    """Of the rank ranges and of `p_corrected`, for multiple comparisons: 'holm' or 'none'."""
    changes: list[Change] = field(default_factory=list)
    """Since the board was frozen, if its atlas is a frozen board."""
    by_pair: dict[str, "Leaderboard"] = field(default_factory=dict, repr=False)
    sources: dict[str, str] = field(default_factory=dict, repr=False)
    """By test set of one pair among several, a key that is equal for equal source texts."""
    columns: str | None = None
    """Of the LaTeX and Markdown tables: 'pairs' or 'testsets'. By default, pairs if several."""
    folders: set[str] = field(default_factory=set, repr=False)
    """Those of one pair's input files that were named by their whole paths."""
    is_on_frozen_board: bool = False
    export_basis: ExportBasis = field(default_factory=ExportBasis, repr=False, compare=False)

    @property
    def pair_boards(self) -> list["Leaderboard"]:
        """A board for each language pair. With one pair, that is this one."""
        return list(self.by_pair.values()) or [self]

    def records(self) -> Iterator[dict[str, Any]]:
        systems = {(s.pair, s.system, s.metric): s for s in self.systems}
        signatures = {board.pair: board.signatures for board in self.pair_boards}
        for run in self.runs:
            system = vars(systems[run.pair, run.system, run.metric])
            overall = {f"system_{key}": system[key] for key in ("adjusted", "low", "high")}
            ranks = {key: system[key] for key in ("rank", "rank_low", "rank_high")}
            yield vars(run) | overall | ranks | {"signature": signatures[run.pair][run.metric]}

    def to_dict(self) -> dict[str, Any]:
        content = {
            "runs": [dict(vars(run)) for run in self.runs],
            "systems": [dict(vars(system)) for system in self.systems],
            "comparisons": list(map(_comparison_dict, self.comparisons)),
            "overall": [dict(vars(score)) for score in self.overall],
            "overall_comparisons": list(map(_comparison_dict, self.overall_comparisons)),
            "correction": self.correction,
            "testsets": [
                {key: value for key, value in vars(testset).items() if key != "segment_shifts"}
                for testset in self.testsets
            ],
            "signatures": self.signatures,
            "pair_signatures": {board.pair: board.signatures for board in self.pair_boards},
            "higher_is_better": self.higher_is_better,
            "suspect_references": self.suspect_references,
            "audits": self.audits,
            "outliers": [dict(vars(outlier)) for outlier in self.outliers],
            "changes": [dict(vars(change)) for change in self.changes],
            "notes": self.notes,
            "paragraph": self.paragraph(),
        }
        indicators = {name: result.to_dict() for name, result in self.posteditese.items()}
        return content | ({"posteditese": indicators} if indicators else {})

    def digits(self, metric: str) -> int:
        """Decimals that suit the metric's range."""
        largest = max(abs(run.raw) for run in self.runs if run.metric == metric)
        return 4 if largest <= 1.5 else 2 if largest <= 10 else 1

    def title(self, metric: str) -> str:
        direction = "" if self.higher_is_better[metric] else ", lower is better"
        pairs = "overall" if self.by_pair else self.pair
        return f"{metric}, {pairs}, on the scale of {self.scales[metric]}{direction}"

    def advice(self, metric: str) -> list[str]:
        """For each tie between neighbours in the ranking, the run that would narrow it most."""
        order = [system.system for system in self.systems if system.metric == metric]
        neighbours = set(pairwise(order))
        ties = [c for c in self.comparisons if c.metric == metric and c.difference]
        ties = [tie for tie in ties if (tie.a, tie.b) in neighbours and not tie.is_clear]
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
        from difficulty_metric.report.board_tables import board_tables

        return board_tables(self)

    def paper(self) -> Paper:
        from difficulty_metric.report.paper import paper

        return paper(self)

    def paragraph(self) -> str:
        """What was done, for a paper."""
        from difficulty_metric.report.paragraph import paragraph

        return paragraph(self)


def _comparison_dict(comparison: Comparison) -> dict[str, Any]:
    return vars(comparison) | {"direct": comparison.direct and dict(vars(comparison.direct))}
