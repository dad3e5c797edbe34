"""One run's adjusted score: what the flag on an evaluation run computes."""

from collections.abc import Mapping, Sequence

from difficulty_metric.atlas.atlas import AtlasChoice
from difficulty_metric.atlas.panel import ATLAS_PREFIX, panel_name
from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.commands.method import Equated, Method, equate
from difficulty_metric.commands.probing import run_probes
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.broken import broken_runs
from difficulty_metric.inputs.checks.outputs import run_notes
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.segments import Text, as_segments
from difficulty_metric.report.adjusted import AdjustedScore
from difficulty_metric.report.outliers import linking_notes
from difficulty_metric.report.scores import Scores
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.lookup import Wanted, metric_name
from difficulty_metric.scoring.scored import score_runs
from difficulty_metric.scoring.signature import format_fields
from difficulty_metric.storage import StrPath


def adjust(
    source: Text,
    pair: str,
    *,
    hypothesis: Text | None = None,
    references: Sequence[Text] = (),
    metric: Wanted = "chrf",
    scores: Sequence[float | None] | None = None,
    score: float | None = None,
    documents: Sequence[str] | None = None,
    estimator: StrPath | Calibration = "surface",
    atlas: AtlasChoice = "bundled",
    relative_to: str | None = None,
    anchors: Mapping[str, Text] | None = None,
    probe: str | None = None,
) -> AdjustedScore:
    """The score that one system would be expected to get on FLORES-200 devtest.

    Give its output as `hypothesis`, its segment `scores`, or one published `score`. `relative_to`
    names another of the atlas's test sets as the scale. `anchors` are panel systems' outputs on
    the same test set, such as {"nllb": [...]}, and `probe` is a model to run on it, or 'auto'.
    """
    method = Method.chosen(estimator, atlas, relative_to)
    segments = as_segments(source, "The source of the test set")
    testset = TestSet("the test set", segments, references, documents, pair=pair)
    check_texts([testset])
    scored_with = metric_name(metric) if hypothesis is None else None
    run = Run("The system", testset, hypothesis, scored_with, scores, score)
    of_anchors = anchor_runs(anchors or {}, testset, method)
    of_probes = run_probes(probe, None, [testset], method.atlas)
    return report_alone(equate_alone(run, metric, method, of_anchors, of_probes))


def anchor_runs(outputs: Mapping[str, Text], testset: TestSet, method: Method) -> list[Run]:
    """The runs of panel systems, from their outputs by name. A broken one is refused."""
    if outputs and method.atlas is None:
        raise InputError(
            "An anchor ties a test set to the atlas, which is off with --atlas none or with a "
            "calibration of your own. Use a leaderboard of two test sets instead."
        )
    runs = []
    for name, output in outputs.items():
        system = panel_name(ATLAS_PREFIX + name.removeprefix(ATLAS_PREFIX))
        runs.append(Run(f"{ATLAS_PREFIX}{system}", testset, output, origin=f"the anchor {name}"))
    for run, fault in broken_runs(runs).items():
        raise InputError(f"The output of {run.origin} {fault}. Repair it, or leave it out.")
    return runs


def equate_alone(
    run: Run,
    metric: Wanted,
    method: Method,
    anchors: Sequence[Run] = (),
    probe_runs: Sequence[Run] = (),
    by_segment: bool = False,
) -> Equated:
    """Equate a run whose test set knows its pair, and has been checked.

    A known test set is spared the estimator, unless effects are wanted `by_segment`.
    """
    directions = Directions(fitted_lower=method.calibration.lower_is_better())
    scored = score_runs([run, *anchors], metric, directions)
    if len(scored.runs) <= len(anchors):
        raise InputError(f"{scored.metric.name} cannot be computed here for an anchor's output.")
    scored.runs.sort(key=lambda item: item.run is not run)
    return equate(scored, method, alone=True, explains=by_segment, probe_runs=probe_runs)


def signature_fields(equated: Equated) -> dict[str, str]:
    """A single run's, which name the test set if the atlas knows it."""
    gathered = equated.gathered
    measured = gathered.priors[gathered.design.view[0]].measured
    if measured is None:
        return equated.signature_fields()
    return equated.signature_fields(**{"known" if measured.is_whole else "part-of": measured.name})


def testset_notes(equated: Equated) -> list[str]:
    """What to know of the test set and the evidence, whatever the output."""
    gathered = equated.gathered
    return [*gathered.context.notes, *gathered.notes(), *linking_notes(gathered, equated.solution)]


def report_alone(equated: Equated) -> AdjustedScore:
    """The result for the run that `equate_alone` was given."""
    gathered = equated.gathered
    scored = gathered.context.scored
    judged = scored.runs[0].run
    scores = Scores(gathered, equated.solution)
    (run,) = [row for row in scores.runs() if row.system == judged.system]
    (whole,) = scores.testsets(middling=run.raw)
    # The run's own shift differs from the test set's if it lacks scores for some segments.
    offset = run.shift - whole.shift
    notes = [*testset_notes(equated), *run_notes([judged])]
    return AdjustedScore(
        metric=scored.metric.name,
        raw=run.raw,
        adjusted=run.adjusted,
        low=run.low,
        high=run.high,
        shift=run.shift,
        shift_low=whole.low + offset,
        shift_high=whole.high + offset,
        evidence=run.evidence,
        signature=f"{scored.signature()}|{format_fields(signature_fields(equated))}",
        notes=list(dict.fromkeys(notes)),
    )
