"""A leaderboard's finished tables: what stands in each cell, and what the caption says of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from difficulty_metric.errors import InputError
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.board_tables import rank_range, tables_beside_rankings
from difficulty_metric.report.escaping import shown
from difficulty_metric.report.paragraph import (
    NAMES_IN_PROSE,
    correction_words,
    metric_title,
    scale_words,
)
from difficulty_metric.report.rows import OverallScore, RunScore, SystemScore, listed
from difficulty_metric.results import Paper, PaperColumn, PaperScore, PaperTable

COLUMNS = ("pairs", "testsets")
AHEAD = "†"
DOUBTFUL = "‡"

_Ranked = SystemScore | OverallScore


def paper(board: Leaderboard) -> Paper:
    """For each metric, systems by pairs. With one pair, or on request, systems by test sets."""
    if board.columns not in (None, *COLUMNS):
        raise InputError(f"The columns are {' or '.join(COLUMNS)}, not {board.columns!r}.")
    columns = board.columns or ("pairs" if board.by_pair else "testsets")
    tables = [table for metric in board.signatures for table in _tables(board, metric, columns)]
    return Paper(tables, tables_beside_rankings(board), board.paragraph())


def _tables(board: Leaderboard, metric: str, columns: str) -> Iterator[PaperTable]:
    digits = board.digits(metric)
    pair_boards = [own for own in board.pair_boards if metric in own.signatures]
    if columns == "pairs":
        yield _by_pairs(board, metric, pair_boards, digits)
        return
    if board.by_pair:
        yield _by_pairs(board, metric, [], digits)
    yield from (_by_testsets(own, metric, digits) for own in pair_boards)


def _by_pairs(
    board: Leaderboard, metric: str, pair_boards: Sequence[Leaderboard], digits: int
) -> PaperTable:
    ranked = [score for score in board.overall if score.metric == metric]
    pairs = ranked[0].pairs
    overall_first = sorted(pair_boards, key=lambda own: own.pair not in pairs)
    columns = [_pair_column(own, metric, own.pair, digits) for own in overall_first]
    sentences = ["Raw is a mean over a system's own test sets, which may differ between systems."]
    if board.by_pair:
        in_overall = [board.by_pair[pair] for pair in pairs]
        doubtful = {system for own in in_overall for system, _ in _doubtful_runs(own, metric)}
        columns.insert(0, _ranking_column("Overall", ranked, doubtful, digits))
        names = f"{len(pairs)} pairs" if len(pairs) > NAMES_IN_PROSE else listed(pairs, len(pairs))
        sentences.append(f"Overall is the mean over {names}, for the systems that have them all.")
    title = f"{metric_title(metric)} {'by language pair' if pair_boards else 'overall'}"
    return _table(board, metric, title, ranked, columns, sentences)


def _by_testsets(board: Leaderboard, metric: str, digits: int) -> PaperTable:
    doubtful = _doubtful_runs(board, metric)
    scores: dict[str, dict[str, PaperScore]] = defaultdict(dict)
    for run in board.runs:
        if run.metric == metric:
            marks = DOUBTFUL * ((run.system, run.testset) in doubtful)
            scores[run.testset][run.system] = _score(run, digits, marks)
    title = f"{metric_title(metric)} for {board.pair}"
    ranked = [system for system in board.systems if system.metric == metric]
    if len(scores) == 1:
        column = _pair_column(board, metric, next(iter(scores)), digits)
        return _table(board, metric, title, ranked, [column], [])
    columns = [_pair_column(board, metric, "All", digits)]
    columns += [PaperColumn(testset, scores[testset]) for testset in sorted(scores)]
    sentence = "All combines a system's own test sets, and only that column is ranked."
    return _table(board, metric, f"{title} by test set", ranked, columns, [sentence])


def _pair_column(board: Leaderboard, metric: str, title: str, digits: int) -> PaperColumn:
    ranked = [system for system in board.systems if system.metric == metric]
    doubtful = {system for system, _ in _doubtful_runs(board, metric)}
    return _ranking_column(title, ranked, doubtful, digits)


def _ranking_column(
    title: str, ranked: Sequence[_Ranked], doubtful: set[str], digits: int
) -> PaperColumn:
    """Rank ranges count the clear comparisons, so they tell both the best group and the marks."""
    scores = {}
    for place, system in enumerate(ranked, 1):
        beats_all_below = system.rank_high == place < len(ranked)
        marks = AHEAD * beats_all_below + DOUBTFUL * (system.system in doubtful)
        is_best = system.rank_low == 1 and len(ranked) > 1
        scores[system.system] = _score(system, digits, marks, is_best)
    return PaperColumn(title, scores)


def _score(row: _Ranked | RunScore, digits: int, marks: str, is_best: bool = False) -> PaperScore:
    margin = max(row.adjusted - row.low, row.high - row.adjusted)
    raw, adjusted = shown(row.raw, digits), shown(row.adjusted, digits)
    return PaperScore(raw, adjusted, shown(margin, digits), is_best, marks)


def _doubtful_runs(board: Leaderboard, metric: str) -> set[tuple[str, str]]:
    """Systems and test sets."""
    outliers = {(run.system, run.testset) for run in board.outliers if run.metric == metric}
    return outliers | {(run["system"], run["testset"]) for run in board.suspect_references}


def _table(
    board: Leaderboard,
    metric: str,
    title: str,
    ranked: Sequence[_Ranked],
    columns: Sequence[PaperColumn],
    sentences: Sequence[str],
) -> PaperTable:
    ranks = {system.system: rank_range(system) for system in ranked}
    direction = "" if board.higher_is_better[metric] else " (lower is better)"
    opening = (
        f"{title}{direction}: raw, and adjusted to the scale of {scale_words(board, metric)}. "
        "± is the wider side of the 95% interval."
    )
    systems = [*ranks, *_unranked(columns, ranks)]
    caption = " ".join([opening, *sentences, *_legend(columns, len(systems), board.correction)])
    return PaperTable(title, caption, board.signatures[metric], systems, ranks, columns)


def _unranked(columns: Sequence[PaperColumn], ranks: Mapping[str, str]) -> list[str]:
    """Those with the most scores first, and otherwise by name, which implies no order of merit."""
    counts = Counter(system for column in columns for system in column.scores)
    return sorted(counts.keys() - ranks, key=lambda name: (-counts[name], name.casefold(), name))


def _legend(columns: Sequence[PaperColumn], systems: int, correction: str) -> Iterator[str]:
    marks = "".join(score.marks for column in columns for score in column.scores.values())
    if systems > 1:
        yield "Bold: no system in the column is significantly better."
        if AHEAD in marks:
            yield f"{AHEAD}: significantly better than every system with a worse adjusted score."
        yield f"Rank ranges, bold and marks are at p = 0.05, {correction_words(correction)}."
        yield "Intervals share error, so they can overlap where systems differ."
    if DOUBTFUL in marks:
        yield f"{DOUBTFUL}: includes an outlier, or an output that the reference looks edited from."
    if any(len(column.scores) < systems for column in columns):
        yield "A dash: no score."
