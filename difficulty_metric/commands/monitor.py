"""Follow one engine over a series of batches: was it the engine, or the content?"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from difficulty_metric.atlas.atlas import load_atlas
from difficulty_metric.calibration.calibration import Calibration, Fit
from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.commands.batch_texts import (
    BatchTexts,
    batch_notes,
    check_batches,
    measure_batches,
)
from difficulty_metric.commands.engine import Engine, find_engine
from difficulty_metric.commands.probing import run_probes
from difficulty_metric.errors import InputError
from difficulty_metric.evidence.batches import Batch, Scoring, make_batch
from difficulty_metric.evidence.content import choose_fit, measure_content
from difficulty_metric.evidence.derived import scores_against_references
from difficulty_metric.evidence.source import Context
from difficulty_metric.evidence.sources import make_context
from difficulty_metric.evidence.tracking import Tracker
from difficulty_metric.inputs.checks.broken import broken_runs, with_their_scores
from difficulty_metric.inputs.checks.outputs import run_notes
from difficulty_metric.inputs.checks.testsets import by_pair
from difficulty_metric.inputs.runs import Run, TestSet, reading_notes, testsets_of
from difficulty_metric.report.rows import listed
from difficulty_metric.report.series import Series
from difficulty_metric.report.series_rows import batch_score
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.lookup import Wanted, wanted_metrics
from difficulty_metric.scoring.scored import ScoredRun, score_runs
from difficulty_metric.storage import StrPath


def monitor(
    runs: Sequence[Run],
    pair: str | None = None,
    metrics: Wanted | Sequence[Wanted] | None = None,
    *,
    system: str | None = None,
    independent_references: bool = False,
    estimator: StrPath | Calibration = "surface",
    probe: str | None = None,
    probe_command: str | None = None,
    lower_is_better: Collection[str] = (),
    higher_is_better: Collection[str] = (),
) -> Series:
    """Say of each batch what its content explains, and whether the engine changed.

    Each test set of the `runs` is a batch, oldest first, and is judged by the earlier ones alone.
    `system` names the engine, which by default is the first. Any other system is a frozen anchor,
    as is a `probe` model or a `probe_command`. Set `independent_references` only if no reference
    was post-edited from the engine: their wording may then explain a score too.
    """
    calibration = load_calibration(estimator)
    runs = _of_one_pair(runs, pair)
    testsets = testsets_of(runs)
    engine = find_engine(runs, system)
    check_batches(testsets)
    broken = broken_runs(runs)
    series = Series(engine.name, str(testsets[0].pair), [testset.name for testset in testsets])
    series.notes += reading_notes(runs)
    series.notes += [*engine.notes, *run_notes(runs, broken), *batch_notes(testsets)]

    faulty = with_their_scores(broken, engine.anchor_runs)
    anchor_runs = [run for run in engine.anchor_runs if run not in faulty]
    atlas = load_atlas("bundled") if probe == "auto" else None
    anchor_runs += run_probes(probe, probe_command, testsets, atlas)
    engine = replace(engine, anchor_runs=anchor_runs)
    texts = measure_batches(engine, testsets, broken, calibration)

    directions = Directions(lower_is_better, higher_is_better, calibration.lower_is_better())
    for metric in wanted_metrics(metrics, engine.runs):
        scored = score_runs([*engine.runs, *engine.anchor_runs], metric, directions)
        if scored.metric.name not in series.signatures:
            # As if alone, since otherwise a slope is fitted to all scores, the later ones too.
            context = make_context(scored, calibration, alone=True)
            _add_metric(series, context, engine, texts, independent_references)
    series.notes = list(dict.fromkeys(series.notes))
    return series


def _of_one_pair(runs: Sequence[Run], pair: str | None) -> list[Run]:
    runs_by_pair = by_pair(runs, pair)
    if len(runs_by_pair) > 1:
        pairs = ", ".join(map(str, runs_by_pair))
        raise InputError(f"A series of batches has one language pair. Choose with -l: {pairs}.")
    (own,) = runs_by_pair.values()
    # `by_pair` puts the runs that state no pair last.
    names = list(dict.fromkeys(run.testset.name for run in runs))
    return sorted(own, key=lambda run: names.index(run.testset.name))


def _add_metric(
    series: Series,
    context: Context,
    engine: Engine,
    texts: Mapping[TestSet, BatchTexts],
    independent_references: bool,
) -> None:
    scored = context.scored
    metric = scored.metric
    fit = choose_fit(context, may_read_references=independent_references)
    reads_references = fit is not None and context.calibration.heads[fit.head].reads_reference
    texts_read = "source and references" if reads_references else "source"
    scoring = Scoring(metric, context.calibrated.scale)
    tracker = Tracker(fit.slope if fit else 0.0, context.calibrated.noise.segment_sd)
    trusts_anchors = independent_references or not scores_against_references(scored)

    unanchored = []
    for run, batch in _batches(context, fit, scoring, engine, texts):
        is_fair = trusts_anchors or texts[run.run.testset].follows_independent_references
        judgement = tracker.add(replace(batch, are_anchors_fair=is_fair))
        series.batches.append(batch_score(run, batch, judgement, scoring, texts_read))
        if batch.anchors and judgement.expectation and not is_fair:
            unanchored.append(batch.name)

    fields = {"pair": series.pair, "monitor": texts_read.replace(" and ", "+")}
    ours = context.calibration.signature(**fields)
    series.signatures[metric.name] = f"{scored.signature()}|{ours}"
    series.higher_is_better[metric.name] = metric.higher_is_better
    series.notes += [*scored.notes, *metric.notes()]
    series.notes += _gap_notes(series, context, engine, unanchored)


def _batches(
    context: Context,
    fit: Fit | None,
    scoring: Scoring,
    engine: Engine,
    texts: Mapping[TestSet, BatchTexts],
) -> Iterator[tuple[ScoredRun, Batch]]:
    """Each batch that the engine has a score on, oldest first."""
    own_runs = set(engine.runs)
    of_engine: dict[TestSet, ScoredRun] = {}
    of_anchors: dict[TestSet, dict[str, ScoredRun]] = defaultdict(dict)
    for scored in context.scored.runs:
        if scored.run in own_runs:
            of_engine[scored.run.testset] = scored
        else:
            of_anchors[scored.run.testset][scored.run.system] = scored
    if not of_engine:
        raise InputError(f"{engine.name} has no output, or scores of {scoring.metric.name}.")

    for testset, own in texts.items():
        if run := of_engine.get(testset):
            content = measure_content(testset, context, fit, own.measures)
            batch = make_batch(testset.name, content, run, of_anchors[testset], scoring)
            yield run, replace(batch, translations=own.translations, fault=own.fault)


def _gap_notes(
    series: Series, context: Context, engine: Engine, unanchored: Sequence[str]
) -> Iterator[str]:
    """On the batches and anchors that a metric goes without."""
    metric = context.scored.metric.name
    judged = {batch.batch for batch in series.of_metric(metric)}
    if missing := [name for name in series.names if name not in judged]:
        yield f"There is no {metric} for {listed(missing)}, so its series leaves them out."
    with_scores = {scored.run.system for scored in context.scored.runs}
    if unscored := sorted({run.system for run in engine.anchor_runs} - with_scores):
        yield f"There is no {metric} for {listed(unscored)}, so it has no such anchor."
    if unanchored:
        yield (
            f"No anchor explains the scores of {listed(unanchored)}, as the references may be "
            f"post-edits of {engine.name}, and an anchor's score would then follow that engine. "
            "If they were translated from scratch, pass --independent-references."
        )
