"""A leaderboard's tables, for people to read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from difficulty_metric.equating.multiplicity import SIGNIFICANCE
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.paragraph import correction_words
from difficulty_metric.report.rows import Comparison, OverallScore, SystemScore
from difficulty_metric.results import Cell, Table

_TIES_SHOWN = 3
_DIRECT_SHOWN = 10


def board_tables(board: Leaderboard) -> list[Table]:
    tables = [_overall_table(board, metric) for metric in board.signatures if board.by_pair]
    for own in board.pair_boards:
        tables += [table for metric in own.signatures for table in _pair_tables(own, metric)]
    return tables + tables_beside_rankings(board)


def tables_beside_rankings(board: Leaderboard) -> list[Table]:
    """What has changed since a frozen board, and the post-editese indicators."""
    tables = []
    if board.changes:
        rows = [[change.pair, change.metric, change.message] for change in board.changes]
        tables.append(Table("Since the board was frozen", ["Pair", "Metric", "Change"], rows))
    for testset, result in board.posteditese.items():
        tables += [replace(table, title=f"{testset}: {table.title}") for table in result.tables()]
    return tables


def rank_range(system: SystemScore | OverallScore) -> str:
    """'2' for a certain rank, '2-4' for a tie."""
    return "-".join(map(str, sorted({system.rank_low, system.rank_high})))


def _overall_table(board: Leaderboard, metric: str) -> Table:
    scores = [score for score in board.overall if score.metric == metric]
    return _ranking(board, metric, scores, board.overall_comparisons, [board.signatures[metric]])


def _pair_tables(board: Leaderboard, metric: str) -> Iterator[Table]:
    systems = [system for system in board.systems if system.metric == metric]
    runs = [run for run in board.runs if run.metric == metric]
    yield _ranking(board, metric, systems, board.comparisons, board.advice(metric))
    yield from _direct_table(board, metric)
    yield Table(
        f"{metric} by run, with 95% intervals",
        ["System", "Test set", "Raw", "Adjusted", "Low", "High", "Evidence"],
        [[r.system, r.testset, r.raw, r.adjusted, r.low, r.high, r.evidence] for r in runs],
        board.digits(metric),
        [board.signatures[metric]],
    )


def _ranking(
    board: Leaderboard,
    metric: str,
    systems: Sequence[SystemScore | OverallScore],
    comparisons: Sequence[Comparison],
    footer: Sequence[str],
) -> Table:
    tied: dict[str, list[str]] = {system.system: [] for system in systems}
    for comparison in comparisons:
        if comparison.metric == metric and not comparison.is_clear:
            tied[comparison.a].append(comparison.b)
            tied[comparison.b].append(comparison.a)
    rows: list[list[Cell]] = [
        [rank_range(s), s.system, s.raw, s.adjusted, s.low, s.high, _tied_with(tied[s.system])]
        for s in systems
    ]
    columns = ["Rank", "System", "Raw", "Adjusted", "Low", "High", "Tied with"]
    if len(systems) > 1:
        footer = [f"Ranks and ties are at p = 0.05, {correction_words(board.correction)}.", *footer]
    return Table(board.title(metric), columns, rows, board.digits(metric), footer)


def _direct_table(board: Leaderboard, metric: str) -> Iterator[Table]:
    """Of a few comparisons, all. Of many, those where the shared test sets tell another story."""
    every = [c for c in board.comparisons if c.metric == metric and c.direct]
    differing = sorted(filter(_tells_more_directly, every), key=_weight_of_difference)
    has_one_testset = sum(testset.metric == metric for testset in board.testsets) == 1
    shows_all = len(every) <= _DIRECT_SHOWN and not has_one_testset
    chosen = every if shows_all else differing[:_DIRECT_SHOWN]
    if not chosen:
        return
    footer = [
        "Direct is the raw difference on the test sets that both ran on. Its interval and p are "
        "uncorrected, and hold for those test sets alone."
    ]
    if not shows_all:
        footer.append(
            f"Shown: {len(chosen)} of the {len(differing)} direct results with p < 0.05 where the "
            f"ranking has a tie or the other order. The JSON has all {len(every)}."
        )
    title = f"{metric}, {board.pair}, A minus B where they share test sets"
    columns = ["A", "B", "Adjusted", "Ranked", "Shared", "Direct", "Low", "High", "p"]
    yield Table(title, columns, list(map(_direct_row, chosen)), board.digits(metric), footer)


def _tells_more_directly(comparison: Comparison) -> bool:
    assert comparison.direct
    is_other_verdict = _is_reversed(comparison) or not comparison.is_clear
    return comparison.direct.p < SIGNIFICANCE and is_other_verdict


def _is_reversed(comparison: Comparison) -> bool:
    assert comparison.direct
    return comparison.direct.difference * comparison.difference < 0


def _weight_of_difference(comparison: Comparison) -> tuple[bool, float]:
    """Reversed orders first, and then the clearest."""
    assert comparison.direct
    return not _is_reversed(comparison), comparison.direct.p


def _direct_row(comparison: Comparison) -> list[Cell]:
    direct = comparison.direct
    assert direct
    ranked = "A ahead" if comparison.is_clear else "tie"
    adjusted: list[Cell] = [comparison.a, comparison.b, comparison.difference, ranked]
    p = "<0.001" if direct.p < 0.001 else f"{direct.p:.3f}"
    return [*adjusted, direct.testsets, direct.difference, direct.low, direct.high, p]


def _tied_with(names: list[str]) -> str:
    return f"{len(names)} others" if len(names) > _TIES_SHOWN else ", ".join(names)
