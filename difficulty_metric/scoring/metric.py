"""The contract that every metric meets, and metrics that are a mean over segments."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text


class Metric(ABC):
    """Additive per-segment statistics, a function from their sum to a score, and a direction."""

    name: str
    """What results call the metric."""
    higher_is_better: bool = True
    needs_reference: bool = False

    @abstractmethod
    def statistics(self, testset: TestSet, outputs: Sequence[Text]) -> list[Array]:
        """For each output, a table with a row for each segment."""

    @abstractmethod
    def score(self, total: Array) -> float:
        """The score from the sum of any segments' rows."""

    def weights(self, testset: TestSet) -> Array:
        """How much each segment counts in the score. It must not depend on an output."""
        return np.ones(len(testset))

    def signature(self, testset: TestSet) -> str:
        """The settings that two scores must share to be compared."""
        return self.name

    def assumed_signature(self, testset: TestSet) -> str | None:
        """The settings of a published score that states none, if anything can be assumed."""
        return None

    def notes(self) -> Sequence[str]:
        """What the user should know of the outputs scored so far."""
        return ()

    def scored(self, table: Array) -> Array:
        """Which segments have a score."""
        return np.ones(len(table), dtype=bool)

    def as_mean(self) -> "Metric":
        """The metric that averages this one's segment scores, where a user gives those."""
        raise InputError(f"{self.name} is not a mean of segment scores: give it outputs.")

    @property
    def can_compute(self) -> bool:
        """Whether it can score an output, and not only average scores from elsewhere."""
        return True

    @property
    def defined_as(self) -> str:
        """The name under which its definition, and so its calibration, is looked up."""
        return self.name

    @property
    def unusual_settings(self) -> str | None:
        """If its settings count other units than a calibration's did, words that say so."""
        return None

    @property
    def sign(self) -> int:
        """What a score is multiplied by to make higher better."""
        return 1 if self.higher_is_better else -1


class MeanMetric(Metric):
    """A mean of segment scores. To compute them as well, subclass it and write `segment_scores`."""

    def __init__(self, name: str, higher_is_better: bool = True) -> None:
        self.name = name
        self.higher_is_better = higher_is_better

    def segment_scores(self, testset: TestSet, output: Text) -> Sequence[float]:
        """One score for each segment of the output."""
        raise InputError(
            f"{self.name} cannot be computed from outputs here. Use bleu, spbleu, chrf, chrf++, "
            "ter, comet or comet:MODEL, or give its segment scores in the 'metric' and 'scores' "
            "columns."
        )

    def statistics(self, testset: TestSet, outputs: Sequence[Text]) -> list[Array]:
        return [mean_statistics(self.segment_scores(testset, output)) for output in outputs]

    def score(self, total: Array) -> float:
        return float(total[0] / total[1])

    def scored(self, table: Array) -> Array:
        return table[:, 1] > 0

    def as_mean(self) -> Metric:
        return self

    @property
    def can_compute(self) -> bool:
        return type(self) is not MeanMetric


def mean_statistics(scores: Sequence[float | None]) -> Array:
    """Rows of (score, 1), and of (0, 0) where a segment has no score.

    >>> mean_statistics([0.5, None]).tolist()
    [[0.5, 1.0], [0.0, 0.0]]
    """
    values = np.array(scores, dtype=float)
    scored = ~np.isnan(values)
    return np.column_stack([np.where(scored, values, 0.0), scored])
