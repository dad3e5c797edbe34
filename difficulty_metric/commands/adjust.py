"""One run's adjusted score: what the flag on an evaluation run computes."""

from collections.abc import Sequence

from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.equating.solution import solve
from difficulty_metric.errors import InputError
from difficulty_metric.evidence.estimator import Estimator
from difficulty_metric.evidence.gather import Gathered, gather
from difficulty_metric.evidence.source import Context, EvidenceSource
from difficulty_metric.evidence.sources import find_sources, make_context
from difficulty_metric.inputs.checks.outputs import run_notes
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.report.adjusted import AdjustedScore
from difficulty_metric.report.scores import Scores
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.lookup import Wanted, metric_name
from difficulty_metric.scoring.scored import score_runs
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
) -> AdjustedScore:
    """The score that one system would be expected to get on the pair's standard test set.

    Give its output as `hypothesis`, its segment `scores`, or one published `score`.
    """
    testset = TestSet("the test set", source, references, documents, pair=pair)
    check_texts([testset])
    name = metric_name(metric)
    scored_with = name if hypothesis is None else None
    run = Run("The system", testset, hypothesis, scored_with, scores, score)
    return adjust_run(run, metric, load_calibration(estimator))


def adjust_run(run: Run, metric: Wanted, calibration: Calibration) -> AdjustedScore:
    """`adjust` for a run whose test set knows its pair, and has been checked."""
    scored = score_runs([run], metric, Directions(fitted_lower=calibration.lower_is_better()))
    context = make_context(scored, calibration, alone=True)
    return equate_alone(gather(context, standard_sources(context)))


def standard_sources(context: Context) -> list[EvidenceSource]:
    """The sources of evidence for one run, which must know the standard test set."""
    pair = context.scored.pair
    sources = find_sources(context)
    if not all(source.knows_standard for source in sources):
        raise InputError(
            f"The calibration has no standard test set for {pair}, or for '{pair.source}' as a "
            "source. Only a comparison between two test sets is possible: list both in a runs "
            "table, and run difficulty-metric leaderboard with --relative-to."
        )
    if any(isinstance(s, Estimator) and str(pair) not in s.head.levels for s in sources):
        context.notes.append(
            f"The calibration has no standard test set for {pair}, so the shift rests on the "
            f"source alone, against WMT's '{pair.source}' sources. A leaderboard of two test sets "
            "may use more."
        )
    return sources


def equate_alone(gathered: Gathered) -> AdjustedScore:
    """Equate and report a single run."""
    context = gathered.context
    scored = context.scored
    scores = Scores(gathered, solve(gathered.design))
    (run,) = scores.runs()
    (whole,) = scores.testsets()
    # The run's own shift differs from the test set's if it lacks scores for some segments.
    offset = run.shift - whole.shift
    ours = context.calibration.signature(pair=str(scored.pair), **gathered.signature_fields)
    notes = [*context.notes, *run_notes([scored.runs[0].run]), *gathered.notes()]
    return AdjustedScore(
        metric=scored.metric.name,
        raw=run.raw,
        adjusted=run.adjusted,
        low=run.low,
        high=run.high,
        shift=run.shift,
        shift_low=whole.low + offset,
        shift_high=whole.high + offset,
        signature=f"{scored.signature()}|{ours}",
        notes=list(dict.fromkeys(notes)),
    )
