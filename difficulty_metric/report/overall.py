"""The overall score: each system's mean over the same language pairs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.equating.multiplicity import CORRECTIONS
from difficulty_metric.equating.student import p_values, t95
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.ranks import rank_ranges
from difficulty_metric.report.rows import OVERALL, Comparison, OverallScore, listed

OTHER_PAIRS_CORRELATION = 0.15
"""Of one system's errors in two pairs that share no source text. The panel's left-out families have
0.1 to 0.2, as a system that suits a kind of test set suits it in many languages."""


@dataclass
class Overall:
    scores: list[OverallScore] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def overall(boards: Sequence[Leaderboard], metric: str, correction: str) -> Overall:
    """Over the boards that have the metric, each of one pair."""
    systems_of = {b.pair: {s.system for s in b.systems if s.metric == metric} for b in boards}
    systems_of = {pair: systems for pair, systems in systems_of.items() if systems}
    pairs, systems = _complete_block(systems_of)
    notes = list(_left_out_notes(systems_of, pairs, systems, metric))
    ranking = _Ranking([board for board in boards if board.pair in pairs], systems, metric)
    comparisons = ranking.comparisons(correction)
    return Overall(ranking.scores(comparisons), comparisons, notes)


def _complete_block(systems_of: dict[str, set[str]]) -> tuple[list[str], list[str]]:
    """Pairs, and the systems that have them all: every pair, if that leaves a ranking.

    Otherwise systems are added, the most widely run first, as far as gives the most scores.
    """
    counts = Counter(system for systems in systems_of.values() for system in systems)
    order = sorted(counts, key=lambda system: (-counts[system], system))
    pairs = list(systems_of)
    if sum(count == len(pairs) for count in counts.values()) < 2:
        remaining, most_scores = pairs, 0
        for number, system in enumerate(order, 1):
            remaining = [pair for pair in remaining if system in systems_of[pair]]
            if number == 1 or number * len(remaining) > most_scores:
                pairs, most_scores = remaining, number * len(remaining) * (number > 1)
    return pairs, sorted(set.intersection(*(systems_of[pair] for pair in pairs)))


def _left_out_notes(
    systems_of: dict[str, set[str]], pairs: list[str], systems: list[str], metric: str
) -> list[str]:
    notes = []
    if other_pairs := [pair for pair in systems_of if pair not in pairs]:
        notes.append(
            f"No two systems have {metric} for every pair, so the overall score leaves out "
            f"{listed(other_pairs)}. Choose its pairs with -l."
        )
    if other_systems := sorted(set.union(*systems_of.values()) - set(systems)):
        notes.append(
            f"The overall {metric} ranks only the systems that have all of its pairs, and so not "
            f"{listed(other_systems)}. Choose fewer pairs with -l to rank those too."
        )
    return notes


class _Ranking:
    """Two pairs' errors are taken to be one, as far as their runs are on the same source texts."""

    def __init__(self, boards: Sequence[Leaderboard], systems: list[str], metric: str) -> None:
        self._boards = boards
        self._metric = metric
        self._sign = 1 if boards[0].higher_is_better[metric] else -1
        rows = [{s.system: s for s in board.systems if s.metric == metric} for board in boards]
        means = {system: np.mean([own[system].adjusted for own in rows]) for system in systems}
        self._systems = sorted(systems, key=lambda s: (-round(self._sign * float(means[s]), 10), s))
        self._number = {system: number for number, system in enumerate(self._systems)}
        self._rows = [[own[system] for own in rows] for system in self._systems]

        # A column is one source text in one pair.
        counts: dict[tuple[int, str], Array] = defaultdict(lambda: np.zeros(len(systems)))
        for pair, board in enumerate(boards):
            for run in board.runs:
                if run.metric == metric and run.system in self._number:
                    counts[pair, board.sources[run.testset]][self._number[run.system]] += 1
        columns = sorted(counts, key=lambda column: column[1])
        self._pair_of_column = np.array([pair for pair, _ in columns])
        sources = numbered([source for _, source in columns])
        self._first_columns = np.flatnonzero(np.diff(sources, prepend=-1))
        runs = np.column_stack([counts[column] for column in columns])
        self._shares = runs / self._by_pair(runs)[:, self._pair_of_column]

    def scores(self, comparisons: Sequence[Comparison]) -> list[OverallScore]:
        values = [[(s.raw, s.adjusted, s.low, s.high) for s in own] for own in self._rows]
        raw, adjusted, low, high = np.moveaxis(np.array(values), -1, 0)
        means = adjusted.mean(axis=1)
        below = self._of_mean(adjusted - low, self._shares, True)
        above = self._of_mean(high - adjusted, self._shares, True)
        signed = (self._sign * means).round(10)
        ranges = rank_ranges(self._systems, comparisons)
        return [
            OverallScore(
                system=system,
                metric=self._metric,
                pairs=[board.pair for board in self._boards],
                raw=float(raw[number].mean()),
                adjusted=float(means[number]),
                low=float(means[number] - below[number]),
                high=float(means[number] + above[number]),
                rank=1 + int((signed > signed[number]).sum()),
                rank_low=ranges[system].low,
                rank_high=ranges[system].high,
            )
            for number, system in enumerate(self._systems)
        ]

    def comparisons(self, correction: str) -> list[Comparison]:
        """With the fewest degrees of freedom that any pair has."""
        count = len(self._systems)
        by_pair, below, above, freedoms = self._comparisons_by_pair()
        differences = by_pair.mean(axis=2)
        freedom = freedoms.min(axis=2)
        to_sd = 1 / t95(freedoms)
        sd_below, sd_above = np.zeros((2, count, count))
        for a in range(count):
            shares = (self._shares[a] + self._shares) / 2
            # On the same test sets only sampling is left, and other sources sample apart.
            crosses = self._by_pair(np.abs(self._shares[a] - self._shares)) > 1e-9
            sd_below[a] = self._of_mean(below[a] * to_sd[a], shares, crosses)
            sd_above[a] = self._of_mean(above[a] * to_sd[a], shares, crosses)
        lows = differences - t95(freedom) * sd_below
        highs = differences + t95(freedom) * sd_above
        towards_zero = np.where(differences > 0, sd_below, sd_above)
        ps = p_values(differences / np.maximum(towards_zero, 1e-150), freedom)
        corrected = CORRECTIONS[correction](ps[np.triu_indices(count, 1)]).tolist()
        return [
            Comparison(
                a=self._systems[a],
                b=self._systems[b],
                metric=self._metric,
                pair=OVERALL,
                difference=differences.item(a, b),
                low=lows.item(a, b),
                high=highs.item(a, b),
                p=ps.item(a, b),
                p_corrected=p_corrected,
                freedom=freedom.item(a, b),
                tie=lows.item(a, b) <= 0 <= highs.item(a, b),
            )
            for (a, b), p_corrected in zip(combinations(range(count), 2), corrected, strict=True)
        ]

    def _comparisons_by_pair(self) -> Array:
        """The difference, its margins below and above, and its freedom, each by a, b and pair."""
        count = len(self._systems)
        table = np.zeros((4, count, count, len(self._boards)))
        table[3] = 1e9
        for pair, board in enumerate(self._boards):
            for c in board.comparisons:
                if c.metric == self._metric and c.a in self._number and c.b in self._number:
                    a, b = self._number[c.a], self._number[c.b]
                    below, above = c.difference - c.low, c.high - c.difference
                    table[:, a, b, pair] = c.difference, below, above, c.freedom
                    table[:, b, a, pair] = -c.difference, above, below, c.freedom
        return table

    def _by_pair(self, by_column: Array) -> Array:
        sums = np.zeros((len(self._boards), len(by_column)))
        np.add.at(sums, self._pair_of_column, by_column.T)
        return sums.T

    def _of_mean(self, errors: Array, shares: Array, is_correlated: Array | bool) -> Array:
        """For each row of errors by pair, the error of their mean.

        Where `is_correlated` holds, pairs without a common source have `OTHER_PAIRS_CORRELATION`.
        """

        def by_source(own: Array) -> Array:
            loadings = own[:, self._pair_of_column] * np.sqrt(shares)
            variance: Array = (np.add.reduceat(loadings, self._first_columns, axis=1) ** 2).sum(
                axis=1
            )
            return variance

        correlated = errors * is_correlated
        further = correlated.sum(axis=1) ** 2 - by_source(correlated)
        variance = by_source(errors) + OTHER_PAIRS_CORRELATION * further
        of_mean: Array = np.sqrt(variance) / len(self._boards)
        return of_mean
