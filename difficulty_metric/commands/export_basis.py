"""Prepare a pair's export, for which mt-metrics-eval wants the human translations scored too."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from difficulty_metric.commands.method import Equated, Method, equate
from difficulty_metric.evidence.observations import Trust
from difficulty_metric.inputs.edition_runs import human_runs
from difficulty_metric.inputs.edition_selection import Selection
from difficulty_metric.inputs.runs import Run
from difficulty_metric.report.export_basis import ExportBasis, Rows
from difficulty_metric.report.export_names import reference_label
from difficulty_metric.report.scores import Scores
from difficulty_metric.scoring.scored import ScoredRuns, score_runs


def export_basis(
    equatings: Sequence[Equated], method: Method, trust: Trust, probe_runs: Sequence[Run]
) -> ExportBasis:
    """The arguments are what the board was equated with."""
    by_metric = [equated.gathered.context.scored for equated in equatings]
    testsets = [testset for scored in by_metric for testset in scored.testsets]
    basis = ExportBasis({testset.name: testset.edition_part for testset in testsets})
    if selection := basis.selection:
        for scored in by_metric:
            basis.human_rows[scored.metric.name] = partial(
                _human_rows, selection, scored, method, trust, probe_runs
            )
    return basis


def _human_rows(
    selection: Selection,
    scored: ScoredRuns,
    method: Method,
    trust: Trust,
    probe_runs: Sequence[Run],
) -> Rows:
    """Equate again with the human translations beside the systems. They link nothing."""
    systems = [own.run for own in scored.runs]
    ranked = {run.system for run in systems}
    not_wanted = ranked | set(reference_label(scored).split("."))
    # An output has no metric, so a model is run only if it was for the systems.
    kinds = {run.metric for run in systems}
    humans = [
        run
        for run in human_runs(selection, scored.testsets)
        if run.metric in kinds and run.system not in not_wanted
    ]
    if not humans:
        return Rows()
    together = replace(scored, runs=score_runs([*systems, *humans], scored.metric).runs)
    equated = equate(together, method, alone=False, trust=trust, probe_runs=probe_runs)
    scores = Scores(equated.gathered, equated.solution)
    return Rows(
        [row for row in scores.systems(scores.comparisons("none")) if row.system not in ranked],
        [row for row in scores.runs() if row.system not in ranked],
    )
