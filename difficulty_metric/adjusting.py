"""One run's adjusted score: what the flag on an evaluation run computes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from difficulty_metric.equating.equate import Equating
from difficulty_metric.errors import InputError
from difficulty_metric.estimators.calibration import Calibration, load_calibration
from difficulty_metric.estimators.choice import find_predictor
from difficulty_metric.estimators.priors import Predictor
from difficulty_metric.inputs.checks import output_notes
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.results import Result, Table
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.registry import Directions, Scored, score_runs
from difficulty_metric.storage import StrPath


@dataclass
class AdjustedScore(Result):
    """A score on the standard test set's scale. `low` and `high` bound it at 95%."""

    metric: str
    raw: float
    adjusted: float
    low: float
    high: float
    shift: float
    shift_low: float
    shift_high: float
    signature: str
    notes: list[str]

    @property
    def margin(self) -> float:
        """The longer side of the interval."""
        return max(self.high - self.adjusted, self.adjusted - self.low)

    @property
    def shift_margin(self) -> float:
        return max(self.shift_high - self.shift, self.shift - self.shift_low)

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def records(self) -> Iterator[dict[str, Any]]:
        yield {key: value for key, value in vars(self).items() if key != "notes"}

    def tables(self) -> list[Table]:
        columns = ["Raw", "Adjusted", "Low", "High", "Shift"]
        row = [self.raw, self.adjusted, self.low, self.high, self.shift]
        return [Table(self.metric, columns, [row], 4 if abs(self.raw) < 2 else 1, [self.signature])]


def adjust(
    source: Sequence[str],
    pair: str,
    *,
    hypothesis: Sequence[str] | None = None,
    references: Sequence[Sequence[str]] = (),
    metric: str | Metric = "chrf",
    scores: Sequence[float | None] | None = None,
    score: float | None = None,
    documents: Sequence[str] | None = None,
    estimator: StrPath | Calibration = "surface",
) -> AdjustedScore:
    """The score that one system would be expected to get on the pair's standard test set.

    Give its output as `hypothesis`, its segment `scores`, or one published `score`.
    """
    languages, testset = parse_pair(pair), TestSet("the test set", source, references, documents)
    name = metric if isinstance(metric, str) else metric.name
    run = Run("The system", testset, hypothesis, None if hypothesis else name, scores, score)
    calibration = load_calibration(estimator)
    directions = Directions(fitted_lower=calibration.lower_is_better())
    found, (scored,) = score_runs([run], metric, languages, directions)
    predictor, notes = standard_predictor(calibration, found, scored, languages)
    return adjust_run(found, predictor, scored, languages, notes)


def standard_predictor(
    calibration: Calibration, metric: Metric, scored: Scored, pair: Pair
) -> tuple[Predictor, list[str]]:
    """A predictor that knows the standard test set's level, and notes on it."""
    predictor, notes = find_predictor(calibration, metric, [scored], pair, alone=True)
    if predictor.fit and not predictor.level:
        raise InputError(
            f"The calibration has no standard test set for {pair}, or for '{pair.source}' as a "
            "source. Only a comparison between two test sets is possible: list both in a runs "
            "table, and run difficulty-metric leaderboard with --relative-to."
        )
    if predictor.fit and str(pair) not in predictor.head.levels:
        notes.append(
            f"The calibration has no standard test set for {pair}, so the shift rests on the "
            f"source alone, against WMT's '{pair.source}' sources. A leaderboard of two test sets "
            "may use more."
        )
    return predictor, notes


def adjust_run(
    metric: Metric, predictor: Predictor, scored: Scored, pair: Pair, notes: Sequence[str] = ()
) -> AdjustedScore:
    """The equating of a single run."""
    equating = Equating(metric, predictor, [scored])
    (run,), (shift,) = equating.runs(), equating.testsets()
    fields = predictor.calibration.signature(f"pair:{pair}", f"evidence:{equating.evidence()}")
    own = metric.signature(scored.run.testset) if scored.run.hypothesis else metric.family
    moved = run.shift - shift.shift
    return AdjustedScore(
        metric.name,
        run.raw,
        run.adjusted,
        run.low,
        run.high,
        run.shift,
        shift.low + moved,
        shift.high + moved,
        f"{own}|{fields}",
        list(dict.fromkeys([*notes, *output_notes([scored.run]), *equating.notes()])),
    )
