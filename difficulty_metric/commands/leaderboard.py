"""The leaderboard: rank systems that were run on different test sets."""

from collections.abc import Collection, Sequence

from difficulty_metric.atlas.atlas import AtlasChoice
from difficulty_metric.atlas.lookup import with_known_sizes
from difficulty_metric.atlas.panel import panel_name
from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.commands.method import MEAN, Equated, Method, equate
from difficulty_metric.commands.probing import run_probes
from difficulty_metric.errors import InputError
from difficulty_metric.evidence.observations import Trust
from difficulty_metric.inputs.checks.broken import broken_runs
from difficulty_metric.inputs.checks.outputs import run_notes
from difficulty_metric.inputs.checks.testsets import in_one_pair, one_testset_a_name
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.runs import Run, TestSet, outputs_on, testsets_of
from difficulty_metric.posteditese.audit import audit_reference
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.export import reference_label
from difficulty_metric.report.outliers import linking_notes, outlier_rows
from difficulty_metric.report.scores import Scores
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.lookup import Wanted, wanted_metrics
from difficulty_metric.scoring.scored import score_runs
from difficulty_metric.scoring.signature import format_fields
from difficulty_metric.storage import StrPath

MAX_SYSTEMS = 500
MAX_TESTSETS = 200
MAX_RUNS = 10_000


def leaderboard(
    runs: Sequence[Run],
    pair: str | None = None,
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
) -> Leaderboard:
    """Adjust each run for its test set, and rank and compare the systems, with 95% intervals.

    A system with runs on several test sets is an anchor. `pair` can be left out if the test sets
    have one. `metrics` defaults to BLEU and chrF for outputs, and to whatever the runs have scores
    of. Scores are on the scale of FLORES-200 devtest, or of the test set named by `relative_to`.
    `atlas` is 'bundled', 'none' or a file. `probe` is a translation model or 'auto', and
    `probe_command` a shell command, to run on every test set as one more anchor.
    """
    method = Method.chosen(estimator, atlas, relative_to)

    # Check
    runs = with_known_sizes(in_one_pair(one_testset_a_name(runs), pair), method.atlas)
    testsets = testsets_of(runs)
    _check_limits(runs, testsets)
    check_texts(testsets)
    _check_panel_systems(runs, method)
    broken = broken_runs(runs)
    board = Leaderboard(str(testsets[0].pair), notes=list(run_notes(runs, broken)))

    # Score
    fitted_lower = method.calibration.lower_is_better()
    directions = Directions(lower_is_better, higher_is_better, fitted_lower)
    wanted = wanted_metrics(metrics, runs)
    by_metric = [score_runs(runs, metric, directions) for metric in wanted]

    # Gather evidence, equate and report
    probe_runs = run_probes(probe, probe_command, testsets, method.atlas)
    trust = Trust(_with_their_scores(broken, runs), _audit(runs, testsets, board))
    for scored in by_metric:
        if scored.metric.name not in board.signatures:
            equated = equate(scored, method, alone=False, trust=trust, probe_runs=probe_runs)
            _add_metric(equated, board)
    if posteditese:
        _add_posteditese(runs, testsets, board)
    board.notes = list(dict.fromkeys(board.notes))
    return board


def _check_limits(runs: Sequence[Run], testsets: Sequence[TestSet]) -> None:
    for what, count, limit in (
        ("systems", len({run.system for run in runs}), MAX_SYSTEMS),
        ("test sets", len(testsets), MAX_TESTSETS),
        ("runs", len({(run.system, run.testset) for run in runs}), MAX_RUNS),
    ):
        if count > limit:
            raise InputError(f"{count:,} {what} are past a leaderboard's limit of {limit:,}.")


def _check_panel_systems(runs: Sequence[Run], method: Method) -> None:
    for run in runs:
        if panel_name(run.system) and method.atlas is None:
            raise InputError(
                f"{run.origin}: {run.system} needs the atlas, which is off with --atlas none or "
                "with a calibration of your own. Give the system a plain name."
            )


def _with_their_scores(broken: dict[Run, str], runs: Sequence[Run]) -> dict[Run, str]:
    """The broken runs, and the scores from elsewhere that stand for the same outputs."""
    faults = {(run.system, run.testset): fault for run, fault in broken.items()}
    return {
        run: faults[run.system, run.testset] for run in runs if (run.system, run.testset) in faults
    }


def _audit(runs: Sequence[Run], testsets: Sequence[TestSet], board: Leaderboard) -> set[Run]:
    """The runs of systems that the test set's reference seems to be post-edited from."""
    suspects = set()
    for testset in testsets:
        for suspect in audit_reference(testset, outputs_on(testset, runs)):
            suspects.add((suspect.system, testset))
            board.suspect_references.append(vars(suspect) | {"testset": testset.name})
            board.notes.append(
                f"{suspect.message} It links {testset.name} only to test sets where the same holds."
            )
    return {run for run in runs if (run.system, run.testset) in suspects}


def _add_metric(equated: Equated, board: Leaderboard) -> None:
    gathered, solution = equated.gathered, equated.solution
    context = gathered.context
    scored = context.scored
    metric = scored.metric
    scores = Scores(gathered, solution)

    board.runs += scores.runs()
    board.systems += scores.systems()
    board.comparisons += scores.comparisons()
    board.testsets += scores.testsets()
    board.outliers += outlier_rows(gathered, solution.linking)
    board.notes += [*context.notes, *gathered.notes(), *metric.notes()]
    board.notes += linking_notes(gathered, solution)
    board.higher_is_better[metric.name] = metric.higher_is_better
    board.references[metric.name] = reference_label(scored)
    in_words = {None: "the standard test set", MEAN: "the mean of these test sets"}
    board.scales[metric.name] = in_words.get(equated.scale, str(equated.scale))
    ours = format_fields(equated.signature_fields())
    board.signatures[metric.name] = f"{scored.signature()}|{ours}"


def _add_posteditese(runs: Sequence[Run], testsets: Sequence[TestSet], board: Leaderboard) -> None:
    from difficulty_metric.posteditese.measure import measure_testset

    for testset in sorted(testsets, key=lambda testset: testset.name):
        if outputs := outputs_on(testset, runs):
            result = measure_testset(testset, outputs)
            board.posteditese[testset.name] = result
            already_noted = {suspect.message for suspect in result.suspect_references}
            board.notes += [note for note in result.notes if note not in already_noted]
    if not board.posteditese:
        raise InputError("Post-editese is measured on outputs, and these runs have only scores.")
