"""The page's views: one ranking each, for a metric in one pair or over all pairs."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.rows import (
    OVERALL,
    Comparison,
    OverallScore,
    RunScore,
    SystemScore,
    TestSetShift,
)


def view_id(pair: str, metric: str) -> str:
    """A view's address within the page, which stays the same from one edition to the next.

    >>> view_id("en-de", "my chrF++")
    'en-de/my%20chrF%2B%2B'
    """
    return f"{quote(pair, safe='')}/{quote(metric, safe='')}"


@dataclass
class View:
    """The rows of a board for one metric. A board of several pairs gives its overall ranking."""

    board: Leaderboard
    metric: str

    @property
    def is_overall(self) -> bool:
        return bool(self.board.by_pair)

    @property
    def pair(self) -> str:
        return OVERALL if self.is_overall else self.board.pair

    @cached_property
    def id(self) -> str:
        return view_id(self.pair, self.metric)

    @cached_property
    def digits(self) -> int:
        return self.board.digits(self.metric)

    @cached_property
    def systems(self) -> list[SystemScore | OverallScore]:
        scores = self.board.overall if self.is_overall else self.board.systems
        return [score for score in scores if score.metric == self.metric]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        every = self.board.overall_comparisons if self.is_overall else self.board.comparisons
        return [comparison for comparison in every if comparison.metric == self.metric]

    @cached_property
    def pairs(self) -> list[str]:
        """Those that its scores are a mean over."""
        first = self.systems[0]
        return first.pairs if isinstance(first, OverallScore) else [first.pair]

    @cached_property
    def runs(self) -> list[RunScore]:
        pairs = set(self.pairs)
        return [run for run in self.board.runs if run.metric == self.metric and run.pair in pairs]

    @cached_property
    def testsets(self) -> list[TestSetShift]:
        return [testset for testset in self.board.testsets if testset.metric == self.metric]

    @cached_property
    def testsets_of(self) -> dict[str, list[str]]:
        """By system, the names of the test sets that it ran on."""
        names = defaultdict(set)
        for run in self.runs:
            names[run.system].add(run.testset)
        return {system: sorted(own) for system, own in names.items()}

    @cached_property
    def unranked(self) -> list[str]:
        """The systems that lack one of its pairs."""
        every = {system.system for system in self.board.systems if system.metric == self.metric}
        return sorted(every - {system.system for system in self.systems})

    @cached_property
    def badges(self) -> dict[str, str]:
        """By system, in a word or two, what has changed since the board was frozen."""
        badges = {}
        for change in self.board.changes:
            if change.system and (change.pair, change.metric) == (self.pair, self.metric):
                if change.kind == "system":
                    badges[change.system] = "new"
                elif change.kind == "rank" and change.old_rank:
                    badges[change.system] = f"was {change.old_rank}"
        return badges

    @cached_property
    def advice(self) -> list[str]:
        """For the board's owner: runs that link nothing, and runs that would narrow a tie."""
        outliers = [each.message for each in self.board.outliers if each.metric == self.metric]
        return [*dict.fromkeys(outliers), *self.board.advice(self.metric)]


def views(board: Leaderboard) -> list[View]:
    """The overall rankings first. With one pair, that pair's rankings are the only ones."""
    boards = [board, *board.by_pair.values()]
    return [View(own, metric) for own in boards for metric in own.signatures]
