"""The contract that every metric meets, and metrics that are a mean over segments."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.scoring.families import family_name


class Metric(ABC):
    """Additive per-segment statistics, a function from their sum to a score, and a direction."""

    name: str
    """What results call the metric."""
    higher_is_better: bool = True
    needs_reference: bool = False

    @abstractmethod
    def statistics(self, testset: TestSet, outputs: Sequence[Sequence[str]]) -> list[Array]:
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

    def notes(self) -> Sequence[str]:
        """What the user should know of the outputs scored so far."""
        return ()

    def scored(self, table: Array) -> Array:
        """Which segments have a score."""
        return np.ones(len(table), dtype=bool)

    @property
    def family(self) -> str | None:
        """The metric's key in calibrations; None if its settings are too unusual for any."""
        return self.name

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1


class MeanMetric(Metric):
    """A mean of segment scores. To compute them as well, subclass it and write `segment_scores`."""

    def __init__(self, name: str, higher_is_better: bool = True) -> None:
        self.name = name
        self.higher_is_better = higher_is_better

    def segment_scores(self, testset: TestSet, output: Sequence[str]) -> Sequence[float]:
        """One score for each segment of the output."""
        raise InputError(
            f"{self.name} cannot be computed from outputs here. Use bleu, chrf, ter, comet or "
            "comet:MODEL, or give its segment scores in the 'metric' and 'scores' columns."
        )

    def statistics(self, testset: TestSet, outputs: Sequence[Sequence[str]]) -> list[Array]:
        return [mean_statistics(self.segment_scores(testset, output)) for output in outputs]

    def score(self, total: Array) -> float:
        return float(total[0] / total[1])

    def scored(self, table: Array) -> Array:
        return table[:, 1] > 0

    @property
    def family(self) -> str:
        return family_name(self.name)


def mean_statistics(scores: Sequence[float | None]) -> Array:
    """Rows of (score, 1), and of (0, 0) where a segment has no score."""
    values = np.array(scores, dtype=float)
    scored = ~np.isnan(values)
    return np.column_stack([np.where(scored, values, 0.0), scored])
