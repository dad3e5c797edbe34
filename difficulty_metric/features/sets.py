"""The registry of feature sets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import lengths
from difficulty_metric.errors import InputError
from difficulty_metric.features.feature import Features
from difficulty_metric.features.surface import surface_features
from difficulty_metric.inputs.segments import Text

CHARACTERS_A_BATCH = 60_000
SEGMENT_OVERHEAD = 10
"""What a segment costs whatever its length, in characters."""
NEURAL_REACH = 2.0
"""A text's novelty is divided by this for `neural`, which reads Tatoeba rightly without having been
fitted on it."""


@dataclass(frozen=True)
class FeatureSet:
    """How to measure a source and its reference, and what that costs."""

    measure: Callable[[Text, Text | None], Features]
    seconds_a_character: float
    source_language: str | None = None
    """The only one that it works for, if any."""
    reads_reference: bool = True
    needs_model: bool = True
    threaded: bool = False
    reads_a_sample: bool = False
    """Whether it is so slow that a long test set's effect is taken from a sample."""
    training_segments: int | None = None
    """How many segments of each test set are fitted on, if measuring all would take too long."""
    public_segments: int = 1100
    """The same for FLORES and a collection's test sets, of which there are many."""
    reach: float = 1.0
    """How many times further than usual from the fitted texts its predictions hold."""

    def check(self, language: str) -> None:
        """Stop if the set cannot measure this source language."""
        if self.source_language not in (None, language):
            raise InputError(
                f"The linguistic estimator needs an English source, as WordNet does; this one is "
                f"'{language}'. The surface and neural estimators work in any language."
            )


def _neural(source: Text, reference: Text | None) -> Features:
    from difficulty_metric.features.neural import neural_features

    return neural_features(source, reference)


def _linguistic(source: Text, reference: Text | None) -> Features:
    from difficulty_metric.features.linguistic import linguistic_features

    return linguistic_features(source)


FEATURE_SETS = {
    "surface": FeatureSet(surface_features, 5e-7, needs_model=False),
    "linguistic": FeatureSet(
        _linguistic,
        2e-5,
        source_language="en",
        reads_reference=False,
        training_segments=1100,
        public_segments=250,
    ),
    "neural": FeatureSet(
        _neural,
        3e-5,
        threaded=True,
        reads_a_sample=True,
        training_segments=300,
        public_segments=250,
        reach=NEURAL_REACH,
    ),
}


def text_batches(source: Text, reference: Text | None) -> list[tuple[Text, Text | None]]:
    """A test set in pieces that are small enough to measure at once."""
    sizes = np.maximum(lengths(source), lengths(reference or source)) + SEGMENT_OVERHEAD
    pieces = parallel.even_batches(sizes, CHARACTERS_A_BATCH)
    return [(source[rows], reference and reference[rows]) for rows in pieces]
