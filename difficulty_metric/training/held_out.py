"""Contrasts: what a head predicts of test sets that it never saw, beside what was observed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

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
    segment_products: Array
    """Each segment's weighted deviation from the test set's mean, observed times predicted."""

    @property
    def freedom(self) -> float:
        """Its share of its group's degrees of freedom."""
        return (self.group_size - 1) / self.group_size

    def times(self, slope: float) -> "Contrast":
        """The contrast with its prediction multiplied by a slope."""
        return replace(
            self,
            predicted=slope * self.predicted,
            sampling_covariance=np.outer([1, slope], [1, slope]) * self.sampling_covariance,
            segment_products=slope * self.segment_products,
        )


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
            segment_products=response.weights * np.prod(deviations, axis=0),
        )


def error_ratio(contrasts: Sequence[Contrast], slope: float) -> float:
    """RMS(observed - slope * predicted) / RMS(observed): below 1, adjusting helps."""
    adjusted = sum(c.freedom * (c.observed - slope * c.predicted) ** 2 for c in contrasts)
    raw = sum(c.freedom * c.observed**2 for c in contrasts)
    return float(np.sqrt(adjusted / max(raw, 1e-300)))


def independent_weights(contrasts: Sequence[Contrast]) -> Array:
    """Each contrast's degrees of freedom. Pairs of an edition that share a source count as one."""
    total: dict[tuple[str, str], float] = defaultdict(float)
    of_one_pair: dict[tuple[str, str], int] = defaultdict(int)
    sources = [(contrast.edition, contrast.source_language) for contrast in contrasts]
    for source, contrast in zip(sources, contrasts, strict=True):
        total[source] += contrast.freedom
        of_one_pair[source] = max(of_one_pair[source], contrast.group_size - 1)
    shares = [min(of_one_pair[source] / total[source], 1) for source in sources]
    return np.array([contrast.freedom for contrast in contrasts]) * shares
