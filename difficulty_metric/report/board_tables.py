"""A leaderboard's tables, for people to read."""

from collections.abc import Iterator, Sequence

from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.rows import Comparison, OverallScore, SystemScore
from difficulty_metric.results import Cell, Table

_TIES_SHOWN = 3


def board_tables(board: Leaderboard) -> list[Table]:
    tables = [_overall_table(board, metric) for metric in board.signatures if board.by_pair]
    for own in board.pair_boards:
        tables += [table for metric in own.signatures for table in _pair_tables(own, metric)]
    for testset, result in board.posteditese.items():
        for table in result.tables():
            table.title = f"{testset}: {table.title}"
            tables.append(table)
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
        [rank_range(s), s.system, s.adjusted, s.low, s.high, _tied_with(tied[s.system])]
        for s in systems
    ]
    columns = ["Rank", "System", "Adjusted", "Low", "High", "Tied with"]
    return Table(board.title(metric), columns, rows, board.digits(metric), footer)


def _tied_with(names: list[str]) -> str:
    return f"{len(names)} others" if len(names) > _TIES_SHOWN else ", ".join(names)
