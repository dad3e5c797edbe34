"""One language pair's leaderboard, from checking its runs to its rows."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from difficulty_metric.atlas.lookup import source_key, with_known_sizes
from difficulty_metric.atlas.panel import panel_name
from difficulty_metric.commands.auditing import (
    group_runs,
    report_audits,
    start_audits,
    suspect_runs,
)
from difficulty_metric.commands.export_basis import export_basis
from difficulty_metric.commands.method import MEAN, Equated, Method, equate
from difficulty_metric.commands.probing import run_probes
from difficulty_metric.errors import InputError, NotForThisPair
from difficulty_metric.evidence.frozen import frozen_board
from difficulty_metric.evidence.observations import Trust
from difficulty_metric.inputs.checks.broken import broken_runs, with_their_scores
from difficulty_metric.inputs.checks.outputs import run_notes
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.runs import Run, TestSet, outputs_on, reading_notes, testsets_of
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.export_names import reference_label
from difficulty_metric.report.kept import changes, find_kept
from difficulty_metric.report.outliers import bridge_notes, linking_notes, outlier_rows
from difficulty_metric.report.rows import Change
from difficulty_metric.report.scores import Scores
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.lookup import Wanted, metric_name
from difficulty_metric.scoring.scored import ScoredRuns, score_runs
from difficulty_metric.scoring.signature import format_fields


@dataclass(frozen=True)
class Options:
    """What `leaderboard` was asked for."""

    method: Method
    metrics: Sequence[Wanted]
    directions: Directions
    correction: str
    probe: str | None
    probe_command: str | None
    posteditese: bool
    is_one_of_many: bool
    """Whether there are other pairs, so that this one may lack some of the metrics."""


def pair_board(runs: Sequence[Run], options: Options) -> tuple[Leaderboard, list[Equated]]:
    """The board and each metric's equating. The runs are of one pair, with a test set a name."""
    method = options.method

    # Check
    runs = with_known_sizes(runs, method.atlas)
    testsets = testsets_of(runs)
    check_texts(testsets)
    _check_panel_systems(runs, method)
    finish_audits = start_audits(runs)
    broken = broken_runs(runs)
    board = Leaderboard(str(testsets[0].pair), correction=options.correction)
    board.notes += [*reading_notes(runs), *run_notes(runs, broken)]
    if options.is_one_of_many:
        board.sources = {testset.name: source_key(testset, method.atlas) for testset in testsets}

    board.folders = _folders(runs)
    board.is_on_frozen_board = method.atlas is not None and method.atlas.is_frozen_board

    # Score
    by_metric = list(_score(runs, options, board))

    # Gather evidence, equate and report
    probe_runs = run_probes(options.probe, options.probe_command, testsets, method.atlas)
    audits = finish_audits()
    link_groups = group_runs(runs, audits)
    trust = Trust(with_their_scores(broken, runs), suspect_runs(runs, audits), link_groups)
    equatings = []
    for scored in by_metric:
        if scored.metric.name not in board.signatures:
            equated = equate(scored, method, alone=False, trust=trust, probe_runs=probe_runs)
            _add_metric(equated, board)
            equatings.append(equated)
    report_audits(audits, link_groups, board)
    board.export_basis = export_basis(equatings, method, trust, probe_runs)
    if options.posteditese:
        _add_posteditese(runs, testsets, board)
    board.notes = list(dict.fromkeys(board.notes))
    return board, equatings


def _folders(runs: Sequence[Run]) -> set[str]:
    names = {run.origin for run in runs}
    for testset in testsets_of(runs):
        names |= {testset.source_name, *testset.reference_names}
    folders = {os.path.dirname(name) for name in names if os.path.isabs(name)}
    return {folder for folder in folders if os.path.basename(folder)}


def _score(runs: Sequence[Run], options: Options, board: Leaderboard) -> Iterator[ScoredRuns]:
    for metric in options.metrics:
        try:
            yield score_runs(runs, metric, options.directions)
        except NotForThisPair as error:
            if not options.is_one_of_many:
                raise
            board.notes.append(f"{metric_name(metric)} is left out. {error}")


def _check_panel_systems(runs: Sequence[Run], method: Method) -> None:
    for run in runs:
        if panel_name(run.system) and method.atlas is None:
            raise InputError(
                f"{run.origin}: {run.system} needs the atlas, which is off with --atlas none or "
                "with a calibration of your own. Give the system a plain name."
            )


def _add_metric(equated: Equated, board: Leaderboard) -> None:
    gathered, solution = equated.gathered, equated.solution
    context = gathered.context
    scored = context.scored
    metric = scored.metric
    frozen = frozen_board(context)
    is_same_scale = frozen is not None and frozen.scale_name == equated.scale
    scores = Scores(
        gathered, solution, find_kept(gathered, frozen) if frozen and is_same_scale else None
    )

    board.runs += scores.runs()
    comparisons = scores.comparisons(board.correction)
    systems = scores.systems(comparisons)
    board.systems += systems
    if frozen:
        board.changes += changes(gathered, frozen, systems)
    elif context.atlas and context.atlas.is_frozen_board:
        message = f"The frozen board has no {metric.name} for {board.pair}, so all of it is new."
        board.changes.append(
            Change(kind="pair", pair=board.pair, metric=metric.name, message=message)
        )
    board.comparisons += comparisons
    board.testsets += scores.testsets()
    board.outliers += outlier_rows(gathered, solution.linking)
    board.notes += [*context.notes, *gathered.notes(), *metric.notes()]
    board.notes += [*linking_notes(gathered, solution), *bridge_notes(gathered, solution.linking)]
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
            audited = result.audit.message if result.audit else None
            board.notes += [note for note in result.notes if note != audited]
