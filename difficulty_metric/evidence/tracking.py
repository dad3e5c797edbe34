"""Judge each batch of a series by the batches before it, and decide what to learn from it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.forecast import Scored, forecast
from difficulty_metric.evidence.batches import Batch
from difficulty_metric.evidence.repeats import Changes, are_unusual, compare, telling, twin_outputs

LOW_TAIL = 0.04
"""The chance that an unchanged engine falls below the interval. A drop matters more than a rise,
so it gets most of the 5% of false alarms."""
HIGH_TAIL = 0.01
"""The chance that it rises above."""
WINDOW = 24
"""A forecast rests on at most this many batches: two years of monthly ones."""
LASTING = 3
"""So many alarms in a row, all one way, are a new level. Two can be a bad fortnight."""
REAL_CHANGE_CHANCE = 0.1
"""The chance that the engine changes at any one batch. An alarm is otherwise a sign that batches
vary more than was thought."""
ESTIMATOR_SHARE = 0.7
"""Documents follow the estimator by this share of the slope that whole test sets have."""
ANCHOR_SLOPE = 0.9
"""Documents follow an anchor by a little less than 1, since its score has noise of its own."""
FEWEST_UNCHANGED = 10
"""So many long segments, all translated as before, show that the engine is the same."""
FEWEST_FOR_SPREAD = 10
"""Segments. Until there are so many, their spread is taken from the calibration."""


class Verdict(StrEnum):
    FIRST = "first"
    STEADY = "steady"
    CONTENT = "content"
    """Outside the interval, but the repeated segments show the same engine."""
    WORSE = "worse"
    BETTER = "better"
    CHANGED = "changed"
    """The repeated segments show another engine, whatever the score."""
    BROKEN = "broken"

    @property
    def is_alarm(self) -> bool:
        return self not in (Verdict.FIRST, Verdict.STEADY, Verdict.CONTENT)


@dataclass(frozen=True)
class Expectation:
    """What an unchanged engine should score, on the metric's scale."""

    baseline: float
    """The mean of the batches that set the present level."""
    expected: float
    low: float
    high: float
    batches: int
    """How many set that level."""
    anchors: list[str]
    novelty: float
    chances_outside: Array
    """Of a score beyond the interval, under each of the forecast's hypotheses."""


class Judgement(NamedTuple):
    verdict: Verdict
    expectation: Expectation | None
    changes: Changes


class _Accepted(NamedTuple):
    batch: Batch
    era: int


@dataclass
class Tracker:
    """What has been learnt of one engine. An *era* is a stretch in which it did not change."""

    estimator_slope: float
    segment_sd: float
    """The calibration's, which serves until the batches show their own."""
    _accepted: list[_Accepted] = field(default_factory=list)
    _era: int = 0
    _first_outputs: dict[str, str] = field(default_factory=dict)
    """Of each source in this era."""
    _alarms: list[tuple[Batch, Judgement]] = field(default_factory=list)
    """The latest in a row, all one way."""
    _likelihoods: Array | float = 1.0
    """What the alarms that did not last say of the forecast's hypotheses."""
    _usual_changes: Changes = field(default_factory=Changes)
    _were_last_repeats_changed: bool = False

    def add(self, batch: Batch) -> Judgement:
        """Judge the next batch, and then learn from it."""
        judgement = self.judge(batch, self.expect(batch))
        if judgement.verdict is not Verdict.BROKEN:
            self._learn_changes(batch, judgement)
            self._learn_scores(batch, judgement)
        return judgement

    @property
    def baseline(self) -> list[Batch]:
        """The batches that set the present level."""
        return [batch for batch, era in self._accepted if era == self._era]

    def expect(self, batch: Batch) -> Expectation | None:
        """None until there is a sound batch to go by."""
        if not self._accepted:
            return None
        anchors = self._usable_anchors(batch)
        usable = [own for own in self._accepted if own.batch.anchors.keys() >= set(anchors)]
        earlier = [Scored(own.documents_with(anchors), own.scores, era) for own, era in usable]
        slopes = [0.0, ANCHOR_SLOPE] if anchors else [ESTIMATOR_SHARE * self.estimator_slope]
        new = batch.documents_with(anchors)
        spread = self._segment_sd()
        predicted = forecast(earlier, new, np.array(slopes), spread, self._likelihoods)

        low = predicted.quantile(LOW_TAIL)
        high = predicted.quantile(1 - HIGH_TAIL)
        of_unpaired_lines = batch.value - batch.paired_value
        baseline = [own for own, era in usable if era == self._era]
        weights = [own.documents.weights.sum() for own in baseline]
        return Expectation(
            baseline=float(np.average([own.value for own in baseline], weights=weights)),
            expected=predicted.quantile(0.5) + of_unpaired_lines,
            low=low + of_unpaired_lines,
            high=high + of_unpaired_lines,
            batches=len(baseline),
            anchors=anchors,
            novelty=predicted.novelty,
            chances_outside=predicted.below(low) + 1 - predicted.below(high),
        )

    def judge(self, batch: Batch, expectation: Expectation | None) -> Judgement:
        """The verdict on a batch. Nothing is learnt from it."""
        outputs = batch.translations.outputs
        twin = twin_outputs(batch.translations, [own.translations for own in self.baseline])
        changes = compare(outputs, twin or self._first_outputs)
        if batch.fault:
            verdict = Verdict.BROKEN
        elif expectation is None:
            verdict = Verdict.FIRST
        elif are_unusual(changes, self._usual_changes):
            verdict = Verdict.CHANGED
        elif expectation.low <= batch.value <= expectation.high:
            verdict = Verdict.STEADY
        elif self._is_same_engine(batch, has_twin=bool(twin), changes=changes):
            verdict = Verdict.CONTENT
        else:
            verdict = Verdict.WORSE if batch.value < expectation.low else Verdict.BETTER
        return Judgement(verdict, expectation, changes)

    def _is_same_engine(self, batch: Batch, has_twin: bool, changes: Changes) -> bool:
        """Only the baseline's older half can vouch, since a change may have been missed since."""
        outputs = telling(batch.translations.outputs)
        if has_twin:
            return not changes.changed and len(outputs) >= FEWEST_UNCHANGED
        older: dict[str, str] = {}
        for own in self.baseline[: (len(self.baseline) + 1) // 2]:
            older |= own.translations.outputs
        of_older = compare(outputs, older)
        return not of_older.changed and of_older.repeated >= FEWEST_UNCHANGED

    def _usable_anchors(self, batch: Batch) -> list[str]:
        """Those that this batch shares with the latest batch of the baseline that has any."""
        if not batch.are_anchors_fair:
            return []
        shared = (batch.anchors.keys() & own.anchors.keys() for own in reversed(self.baseline))
        return sorted(next(filter(None, shared), []))

    def _segment_sd(self) -> float:
        batches = [batch for batch, _ in self._accepted if batch.segment_variance > 1e-12]
        counts = [batch.documents.segments for batch in batches]
        if sum(counts) < FEWEST_FOR_SPREAD:
            return self.segment_sd
        variance = np.average([batch.segment_variance for batch in batches], weights=counts)
        return float(np.sqrt(variance))

    def _learn_changes(self, batch: Batch, judgement: Judgement) -> None:
        """Repeats that change twice running are taken for the engine's habit."""
        self._usual_changes = self._usual_changes.plus(batch.translations.within)
        if not judgement.changes.repeated or judgement.verdict in (Verdict.WORSE, Verdict.BETTER):
            return
        is_changed = judgement.verdict is Verdict.CHANGED
        if not is_changed or self._were_last_repeats_changed:
            self._usual_changes = self._usual_changes.plus(judgement.changes)
        self._were_last_repeats_changed = is_changed

    def _learn_scores(self, batch: Batch, judgement: Judgement) -> None:
        """An alarmed batch stays out of the baseline, unless it proves to start an era."""
        verdict = judgement.verdict
        if self._alarms and self._alarms[-1][1].verdict is not verdict:
            self._let_alarms_pass()
        if verdict is Verdict.CHANGED:
            self._start_era([batch])
        elif not verdict.is_alarm:
            self._accept(batch)
        else:
            self._alarms.append((batch, judgement))
            if len(self._alarms) == LASTING:
                self._start_era([own for own, _ in self._alarms])

    def _let_alarms_pass(self) -> None:
        """Only that they lay outside is kept, and not how far, so a disaster widens no interval."""
        for _, judgement in self._alarms:
            assert judgement.expectation is not None
            by_chance = (1 - REAL_CHANGE_CHANCE) * judgement.expectation.chances_outside
            likelihoods = self._likelihoods * (REAL_CHANGE_CHANCE + by_chance)
            self._likelihoods = likelihoods / likelihoods.max()
        self._alarms = []

    def _start_era(self, batches: list[Batch]) -> None:
        self._era += 1
        self._first_outputs = {}
        self._alarms = []
        for batch in batches:
            self._accept(batch)

    def _accept(self, batch: Batch) -> None:
        self._accepted = [*self._accepted, _Accepted(batch, self._era)][-WINDOW:]
        for source, output in batch.translations.outputs.items():
            self._first_outputs.setdefault(source, output)
