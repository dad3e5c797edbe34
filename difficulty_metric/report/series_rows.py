"""A judgement on a batch, in the metric's own units and in plain words."""

from dataclasses import replace

from difficulty_metric.evidence.batches import Batch, Scoring
from difficulty_metric.evidence.tracking import Expectation, Judgement, Verdict
from difficulty_metric.report.rows import listed
from difficulty_metric.report.series import BatchScore, digits_for
from difficulty_metric.scoring.scored import ScoredRun

_NOTED_NOVELTY = 0.2
_SHORT_HISTORY = 3


def batch_score(
    run: ScoredRun, batch: Batch, judgement: Judgement, on: Scoring, texts_read: str
) -> BatchScore:
    """`texts_read` names those that the forecast saw."""
    row = BatchScore(
        batch=batch.name,
        metric=on.metric.name,
        segments=len(run.run.testset),
        raw=run.raw,
        alarm=judgement.verdict.is_alarm,
        verdict=judgement.verdict.value,
        repeated=judgement.changes.repeated,
        changed=judgement.changes.changed,
    )
    if expectation := judgement.expectation:
        row = _with_expectation(row, expectation, on, texts_read)
    sentences = [_content(row, expectation), _engine(row, batch, judgement, on.metric.sign)]
    if expectation and not row.alarm:
        sentences.append(_caution(expectation))
    elif expectation and judgement.verdict in (Verdict.WORSE, Verdict.BETTER):
        sentences.append(_doubt(expectation))
    return replace(row, message=" ".join(filter(None, sentences)))


def _with_expectation(
    row: BatchScore, expectation: Expectation, on: Scoring, texts_read: str
) -> BatchScore:
    signed = on.metric.sign * row.raw

    def in_points(value: float) -> float:
        return on.metric.sign * float(on.scale.moved(signed, value - on.scale.link(signed)))

    baseline = in_points(expectation.baseline)
    expected = in_points(expectation.expected)
    low, high = sorted([in_points(expectation.low), in_points(expectation.high)])
    anchors = f", anchored by {listed(expectation.anchors)}" if expectation.anchors else ""
    return replace(
        row,
        expected=expected,
        low=low,
        high=high,
        baseline=baseline,
        content=expected - baseline,
        unexplained=row.raw - expected,
        evidence=f"{texts_read}{anchors}",
    )


def _content(row: BatchScore, expectation: Expectation | None) -> str:
    if expectation is None or row.baseline is None:
        return ""
    digits = digits_for(row)
    return (
        f"Of {row.raw - row.baseline:+z.{digits}f} against the baseline, the content explains "
        f"{row.content:+z.{digits}f}."
    )


def _engine(row: BatchScore, batch: Batch, judgement: Judgement, sign: int) -> str:
    repeats = f"{row.changed:,} of {row.repeated:,} repeated segments came out differently"
    if judgement.verdict is Verdict.BROKEN:
        return f"The output {batch.fault}."
    if row.low is None or row.high is None:
        return "There is no earlier batch to judge by, so this one starts the baseline."
    worst = row.low if sign > 0 else row.high
    if judgement.verdict is Verdict.CHANGED:
        outcome = "Its score is within chance"
        if not row.low <= row.raw <= row.high:
            outcome = f"It scores {'worse' if sign * row.raw < sign * worst else 'better'}"
        return f"The engine has changed: {repeats}. {outcome}, and the baseline starts again here."
    if judgement.verdict is Verdict.CONTENT:
        return (
            f"The rest is beyond chance, but {repeats}. Unless those came from a cache, the "
            "engine is the same, and the cause lies in the content or the references."
        )
    also = f" {repeats}." if row.repeated else ""
    if judgement.verdict is Verdict.STEADY:
        return f"The rest is within chance: no sign that the engine changed.{also}"
    return f"The rest is beyond chance: the engine seems to have got {row.verdict}.{also}"


def _doubt(expectation: Expectation) -> str:
    """Why an alarm could be false."""
    if expectation.novelty and not expectation.anchors:
        return "The text differs from the earlier batches' too, which makes a false alarm likelier."
    return ""


def _caution(expectation: Expectation) -> str:
    """Why a change could have gone unseen."""
    if expectation.novelty >= _NOTED_NOVELTY:
        remedy = "" if expectation.anchors else " An anchor would narrow it."
        return f"The text is unlike the earlier batches', so the interval is wide.{remedy}"
    if expectation.batches < _SHORT_HISTORY:
        return "The baseline is still short, so the interval is wide."
    return ""
