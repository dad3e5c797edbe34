"""Join the boards of single language pairs into one leaderboard."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from difficulty_metric.atlas.entries import FrozenOverall
from difficulty_metric.errors import InputError
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.kept import rank_changes
from difficulty_metric.report.overall import overall
from difficulty_metric.report.rows import OVERALL, Change, OverallScore, listed
from difficulty_metric.storage import digest

MOST_VALUES_SIGNED = 4
"""A field of a signature with more values over the pairs shows their number and a hash."""


def joined(boards: Sequence[Leaderboard], frozen: Mapping[str, FrozenOverall]) -> Leaderboard:
    """All their rows, and the overall ranking. `frozen` has the earlier one, by metric."""
    if len(boards) == 1:
        return _with_own_overall(boards[0])
    with_runs = [board for board in boards if board.runs]
    whole = Leaderboard(
        pair=", ".join(board.pair for board in with_runs),
        correction=boards[0].correction,
        is_on_frozen_board=boards[0].is_on_frozen_board,
        by_pair={board.pair: board for board in with_runs},
        notes=_notes(boards),
    )
    for board in with_runs:
        whole.runs += board.runs
        whole.systems += board.systems
        whole.comparisons += board.comparisons
        whole.testsets += board.testsets
        whole.outliers += board.outliers
        whole.changes += board.changes
        whole.suspect_references += board.suspect_references
        whole.audits += board.audits
        whole.posteditese |= {f"{board.pair} {n}": own for n, own in board.posteditese.items()}
    for metric in dict.fromkeys(metric for board in with_runs for metric in board.signatures):
        _add_metric(metric, [board for board in with_runs if metric in board.signatures], whole)
        if metric in frozen:
            whole.changes += _overall_changes(frozen[metric], whole, metric)
    return whole


def _overall_changes(frozen: FrozenOverall, whole: Leaderboard, metric: str) -> list[Change]:
    scores = [score for score in whole.overall if score.metric == metric]
    changes = list(rank_changes(frozen.ranks, scores, OVERALL, metric))
    if other_pairs := sorted(set(frozen.pairs) ^ set(scores[0].pairs)):
        message = (
            f"The overall score is over other pairs than before ({listed(other_pairs)}), "
            "which alone can change its ranks."
        )
        changes.insert(0, Change(kind="pair", pair=OVERALL, metric=metric, message=message))
    return changes


def _with_own_overall(board: Leaderboard) -> Leaderboard:
    for system in board.systems:
        shared = {key: value for key, value in vars(system).items() if key != "pair"}
        board.overall.append(OverallScore(pairs=[system.pair], **shared))
    return board


def _add_metric(metric: str, boards: Sequence[Leaderboard], whole: Leaderboard) -> None:
    directions = {board.higher_is_better[metric]: board.pair for board in boards}
    if len(directions) > 1:
        raise InputError(
            f"{metric} is negated in {directions[True]} and not in {directions[False]}. "
            "Give it the same sign in every pair."
        )
    whole.higher_is_better[metric] = boards[0].higher_is_better[metric]
    whole.scales[metric] = " or ".join(dict.fromkeys(board.scales[metric] for board in boards))
    whole.signatures[metric] = _signature([board.signatures[metric] for board in boards])
    ranking = overall(boards, metric, whole.correction)
    whole.overall += ranking.scores
    whole.overall_comparisons += ranking.comparisons
    whole.notes += ranking.notes


def _signature(signatures: Sequence[str]) -> str:
    """Each field with its values over the pairs.

    >>> _signature(["bleu|tok:13a|pair:en-de", "bleu|tok:zh|pair:en-zh"])
    'bleu|tok:13a,zh|pair:en-de,en-zh'
    """
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for signature in signatures:
        for field in signature.split("|"):
            key, colon, value = field.partition(":")
            values[key + colon][value] = None

    def shown(own: list[str]) -> str:
        return ",".join(own) if len(own) <= MOST_VALUES_SIGNED else f"{len(own)}#{digest(own)[:8]}"

    return "|".join(key + shown(sorted(own)) for key, own in values.items())


def _notes(boards: Sequence[Leaderboard]) -> list[str]:
    """Each once, after the pairs that it is for."""
    pairs_of_note = defaultdict(list)
    for board in boards:
        for note in board.notes:
            pairs_of_note[note].append(board.pair)
    return [f"{listed(pairs)}: {note}" for note, pairs in pairs_of_note.items()]
