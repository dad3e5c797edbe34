"""The leaderboard: rank systems that were run on different test sets, in one pair or many."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from difficulty_metric.atlas.atlas import AtlasChoice
from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.commands.freezing import base_atlas, frozen_atlas, frozen_page
from difficulty_metric.commands.method import Equated, Method
from difficulty_metric.commands.pair_board import Options, pair_board
from difficulty_metric.equating.multiplicity import CORRECTIONS
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.testsets import by_pair
from difficulty_metric.inputs.runs import Run, written_pairs_of
from difficulty_metric.languages import Pair, as_list
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.joining import joined
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.lookup import Wanted, metric_name, wanted_metrics
from difficulty_metric.storage import StrPath, check_writable

MAX_PAIRS = 500
MAX_COMPARISONS = 2_000_000
"""Of two systems in one pair, over all pairs."""
# These are for each pair.
MAX_SYSTEMS = 500
MAX_TESTSETS = 200
MAX_RUNS = 10_000


def leaderboard(
    runs: Sequence[Run],
    pair: str | Sequence[str] | None = None,
    metrics: Wanted | Sequence[Wanted] | None = None,
    *,
    estimator: StrPath | Calibration = "surface",
    atlas: AtlasChoice = "bundled",
    relative_to: str | None = None,
    probe: str | None = None,
    probe_command: str | None = None,
    posteditese: bool = False,
    lower_is_better: Collection[str] = (),
    higher_is_better: Collection[str] = (),
    correction: str = "holm",
    freeze: StrPath | None = None,
) -> Leaderboard:
    """Adjust each run for its test set, and rank and compare the systems, with 95% intervals.

    A system with runs on several test sets is an anchor. `pair` selects one or more of the test
    sets' pairs, or names it if they have none. Each pair is equated alone. `metrics` defaults to
    BLEU and chrF for outputs, and to whatever the runs have scores of. Scores are on the scale of
    FLORES-200 devtest, or of the test set named by `relative_to`. `atlas` is 'bundled', 'none' or
    a file. `probe` is a translation model or 'auto', and `probe_command` a shell command, to run
    on every test set as one more anchor. `correction` is 'holm' or 'none', for the rank ranges.
    `freeze` is a file to keep the board in. Given as `atlas` later, it holds these numbers still.
    """
    if correction not in CORRECTIONS:
        raise InputError(f"The correction is one of {', '.join(CORRECTIONS)}, not {correction!r}.")
    if freeze:
        check_writable(freeze)
    method = Method.chosen(estimator, atlas, relative_to)
    runs_by_pair = by_pair(runs, pair)
    _check_limits(runs_by_pair)
    if probe_command and len(runs_by_pair) > 1:
        raise InputError("A probe command translates one pair. Choose that pair with -l.")

    fitted_lower = method.calibration.lower_is_better()
    options = Options(
        method,
        metrics=wanted_metrics(metrics, [run for own in runs_by_pair.values() for run in own]),
        directions=Directions(lower_is_better, higher_is_better, fitted_lower),
        correction=correction,
        probe=probe,
        probe_command=probe_command,
        posteditese=posteditese,
        is_one_of_many=len(runs_by_pair) > 1,
    )
    base = base_atlas(method)
    boards, pages = [], {}
    for own_pair, own_runs in runs_by_pair.items():
        own_board, equatings = _of_pair(own_runs, options)
        own_board.export_basis.written_pairs = as_list(pair)
        own_board.export_basis.testset_pairs = written_pairs_of(own_runs)
        boards.append(own_board)
        if freeze and equatings:
            pages[own_pair] = frozen_page(equatings, own_board, base)
    board = joined(boards, base.frozen_overall)
    if not board.runs:
        names = ", ".join(map(metric_name, options.metrics))
        raise InputError(f"No run has an output, or scores of {names}. {' '.join(board.notes[:1])}")
    if posteditese and not board.posteditese:
        raise InputError("Post-editese is measured on outputs, and these runs have only scores.")
    if freeze:
        frozen_atlas(pages, board, base).save(freeze)
    return board


def _of_pair(runs: list[Run], options: Options) -> tuple[Leaderboard, list[Equated]]:
    try:
        return pair_board(runs, options)
    except InputError as error:
        if options.is_one_of_many:
            raise InputError(f"In {runs[0].testset.pair}: {error}") from error
        raise


def _check_limits(runs_by_pair: Mapping[Pair, Sequence[Run]]) -> None:
    counts = Counter({("pairs", MAX_PAIRS): len(runs_by_pair)})
    for runs in runs_by_pair.values():
        systems = len({run.system for run in runs})
        counts["comparisons", MAX_COMPARISONS] += systems * (systems - 1) // 2
        counts |= {
            ("systems", MAX_SYSTEMS): systems,
            ("test sets", MAX_TESTSETS): len({run.testset for run in runs}),
            ("runs", MAX_RUNS): len({(run.system, run.testset) for run in runs}),
        }
    for (what, limit), count in counts.items():
        if count > limit:
            raise InputError(f"{count:,} {what} are past a leaderboard's limit of {limit:,}.")
