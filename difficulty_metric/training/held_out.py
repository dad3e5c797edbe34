"""Contrasts: what a head predicts of test sets that it never saw, beside what was observed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.training.data import LinkedGroup
from difficulty_metric.training.folds import Fold


@dataclass
class Contrast:
    """A held-out test set against the others of its group, scaled to one test set's variance."""

    fold: Fold
    edition: str
    source_language: str
    predicted: float
    observed: float
    group_size: int
    sampling_covariance: Array
    """Of (observed, predicted)."""

    @property
    def freedom(self) -> float:
        """Its share of its group's degrees of freedom."""
        return (self.group_size - 1) / self.group_size


def contrasts_of(
    group: LinkedGroup, fold: Fold, predictions: Sequence[Array]
) -> Iterator[Contrast]:
    """Of the group's test sets that the fold holds. `predictions` are for its real responses."""
    responses = group.real_responses
    size = len(responses)
    if size < 2:
        return
    observed = np.array([response.effect for response in responses])
    predicted = np.array([r.weights @ p for r, p in zip(responses, predictions, strict=True)])
    # A deviation from the mean of n has (n - 1) / n of the variance.
    stretch = np.sqrt(size / (size - 1))
    for number, response in enumerate(responses):
        measured = response.measured
        if not fold.holds(measured):
            continue
        deviations = [response.values - observed[number], predictions[number] - predicted[number]]
        by_document = np.array(
            [np.bincount(measured.documents, row * response.weights) for row in deviations]
        )
        yield Contrast(
            fold=fold,
            edition=measured.edition,
            source_language=measured.testset.pair.source,
            predicted=stretch * (predicted[number] - predicted.mean()),
            observed=stretch * (observed[number] - observed.mean()),
            group_size=size,
            sampling_covariance=by_document @ by_document.T,
        )


def error_ratio(contrasts: Sequence[Contrast], slope: float) -> float:
    """RMS(observed - slope * predicted) / RMS(observed): below 1, adjusting helps."""
    adjusted = sum(c.freedom * (c.observed - slope * c.predicted) ** 2 for c in contrasts)
    raw = sum(c.freedom * c.observed**2 for c in contrasts)
    return float(np.sqrt(adjusted / max(raw, 1e-300)))
