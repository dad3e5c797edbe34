"""Contrasts: what a head predicts of test sets that it never saw, beside what was observed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.training.data import LinkedGroup, Prediction, Response
from difficulty_metric.training.folds import Fold


@dataclass
class Contrast:
    """A held-out test set against the others of its group, scaled to one test set's variance."""

    fold: Fold
    edition: str
    corpus: str
    is_public: bool
    source_language: str
    predicted: float
    observed: float
    group_size: int
    distance_square: float
    """Of the group's texts, each weighted as its error is in the contrast."""
    effect_square: float
    """The same, of their predicted effects against the standard test set."""
    interaction_share: float = 0.0
    """Of the interaction's variance, what is left in the mean of their few systems."""
    sampling_covariance: Array = field(default_factory=lambda: np.zeros((2, 2)))
    """Of (observed, predicted)."""
    segment_products: Array = field(default_factory=lambda: np.zeros(0))
    """Each segment's weighted deviation from the test set's mean, observed times predicted."""

    @property
    def residual_sampling(self) -> float:
        """The sampling variance of observed less predicted."""
        return float(np.array([1, -1]) @ self.sampling_covariance @ np.array([1, -1]))

    @property
    def freedom(self) -> float:
        """Its share of its group's degrees of freedom."""
        return (self.group_size - 1) / self.group_size

    def times(self, slope: float) -> "Contrast":
        """The contrast with its prediction multiplied by a slope."""
        return replace(
            self,
            predicted=slope * self.predicted,
            effect_square=slope**2 * self.effect_square,
            sampling_covariance=np.outer([1, slope], [1, slope]) * self.sampling_covariance,
            segment_products=slope * self.segment_products,
        )


def contrasts_of(
    group: LinkedGroup, fold: Fold, predictions: Sequence[Prediction]
) -> Iterator[tuple[int, Contrast]]:
    """Of the test sets that the fold holds, each with its number among the real responses."""
    responses = group.real_responses
    size = len(responses)
    if size < 2:
        return
    observed = np.array([response.effect for response in responses])
    predicted = np.array([prediction.effect for prediction in predictions])
    distances = np.array([prediction.distance for prediction in predictions])
    system_counts = np.array([len(response.residuals) for response in responses])
    # A deviation from the mean of n has (n - 1) / n of the variance.
    loadings = np.sqrt(size / (size - 1)) * (np.eye(size) - 1 / size)
    for number, response in enumerate(responses):
        measured = response.measured
        if fold.holds(measured):
            contrast = Contrast(
                fold=fold,
                edition=measured.edition,
                corpus=group.corpus,
                is_public=group.is_public,
                source_language=measured.testset.pair.source,
                predicted=loadings[number] @ (predicted - predicted[0]),
                observed=loadings[number] @ observed,
                group_size=size,
                distance_square=loadings[number] ** 2 @ distances**2,
                effect_square=loadings[number] ** 2 @ predicted**2,
                interaction_share=loadings[number] ** 2 @ (1 / system_counts),
            )
            yield number, contrast


def with_segments(contrast: Contrast, response: Response, predicted: Array) -> Contrast:
    """The contrast with what the predictions for its test set's segments show."""
    deviations = [response.values - response.effect, predicted - response.weights @ predicted]
    documents = response.measured.documents
    by_document = np.array([np.bincount(documents, row * response.weights) for row in deviations])
    return replace(
        contrast,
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
