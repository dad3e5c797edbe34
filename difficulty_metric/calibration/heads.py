"""A head turns features into a prediction of how well each segment is translated."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.stored import stored_as
from difficulty_metric.features.feature import Features
from difficulty_metric.languages import Pair

Aspects = dict[str, Array]
"""A prediction for each segment, split into what length, vocabulary and so on add to it."""
Level = dict[str, float]
"""A test set's mean prediction, by aspect."""

TOTAL = "total"


@dataclass(kw_only=True)
class Head(ABC):
    """Predictions are in standard deviations of a segment's score, and higher is easier."""

    reads_reference: bool = field(metadata=stored_as("reference"))
    levels: dict[str, Level] = field(default_factory=dict)
    """The standard test set's, by pair and by source language."""
    largest_gaps: dict[str, float] = field(default_factory=dict, metadata=stored_as("reach"))
    """The furthest from its level that a fitted test set lay, by aspect and in `TOTAL`."""

    @abstractmethod
    def predict(self, features: Features, pair: Pair) -> Aspects:
        """The prediction for each segment. A head that cannot split it gives one aspect."""

    def level(self, pair: Pair) -> Level | None:
        """The pair's level, or else its source language's."""
        return self.levels.get(str(pair)) or self.levels.get(pair.source)


@dataclass(kw_only=True)
class LinearHead(Head):
    """A weighted sum of features."""

    weights: dict[str, float | list[float]]
    unspaced: dict[str, float] = field(default_factory=dict)
    """Added to the weights for a Chinese or Japanese target."""

    def predict(self, features: Features, pair: Pair) -> Aspects:
        aspects: Aspects = {}
        for name, weight in self.weights.items():
            feature = features[name]
            added = self.unspaced.get(name, 0.0) if pair.unspaced else 0.0
            share = np.dot(feature.values, np.add(weight, added))
            aspects[feature.aspect] = aspects.get(feature.aspect, 0.0) + share
        return aspects


def summed(aspects: Aspects) -> Array:
    """The whole prediction for each segment."""
    total: Array = np.sum(list(aspects.values()), axis=0)
    return total
