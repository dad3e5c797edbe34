"""The feature families that estimators are built on, behind one interface.

Stored calibrations depend on what a feature's name means: change a feature only under a new name.
Features named 'shown.*' are for people to read, and are not fitted on.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.features.subwords import split
from difficulty_metric.features.surface import Features, surface_features, with_source_alone
from difficulty_metric.storage import cached, digest

Text = Sequence[str]


@dataclass(frozen=True)
class FeatureFamily:
    """How to measure a source and its reference, and what that costs."""

    measure: Callable[[Text, Text | None], Features]
    seconds_a_character: float
    source_language: str | None = None
    """The only one that it works for, if any."""
    reads_reference: bool = True
    threaded: bool = False
    training_segments: int | None = None
    """How many segments of each test set are fitted on, if measuring all would take too long."""

    def check(self, language: str) -> None:
        """Stop if the family cannot measure this source language."""
        if self.source_language not in (None, language):
            raise InputError(
                f"The linguistic estimator needs an English source, as WordNet does; this one is "
                f"'{language}'. The surface and neural estimators work in any language."
            )


def needs_reference(feature: str) -> bool:
    """Whether a feature, by its name, is measured on the reference."""
    return feature.startswith("literalness.") or ".reference_" in feature


def used_by(reference: bool, feature: str) -> bool:
    """Whether heads with, or without, a reference are fitted on a feature.

    Given a reference, the source's length and meaning only add error on held-out editions.
    """
    if needs_reference(feature) or feature.startswith(("vocabulary.source_", "form.source_")):
        return reference
    return not reference and not feature.startswith("shown.")


def _surface(source: Text, reference: Text | None) -> Features:
    text = split(source)
    return with_source_alone(surface_features(text, split(reference) if reference else None), text)


def _neural(source: Text, reference: Text | None) -> Features:
    from difficulty_metric.features.neural import neural_features

    def compute() -> Array:
        features = neural_features(text, split(reference) if reference else None)
        table = np.empty(len(source), [(k, "f4", v.shape[1:]) for k, v in features.items()])
        for name, values in features.items():
            table[name] = values
        return table

    text = split(source)
    table = cached("neural", digest("1", source, reference or []), compute)
    return with_source_alone({name: table[name] for name in table.dtype.names or ()}, text)


def _linguistic(source: Text, reference: Text | None) -> Features:
    from difficulty_metric.features.linguistic import PAPER, TAGS, measure

    found = measure(source, "en")
    return {
        "length.log_length": np.log1p(found["length"].clip(0, 250)),
        "polysemy.log_polysemy": np.log1p(found["polysemy"].clip(0, 1000)),
        "polysemy.polysemy_per_word": found["polysemy_per_word"].clip(0, 15),
        "structure.log_structural_complexity": np.log1p(
            found["structural_complexity"].clip(0, 999)
        ),
        **{f"parts_of_speech.{tag}": found[tag] for tag in TAGS},
        **{f"shown.{k}": found[k] if "per" in k else found[k].astype(int) for k in PAPER},
    }


FEATURE_FAMILIES = {
    "surface": FeatureFamily(_surface, 5e-7),
    "linguistic": FeatureFamily(_linguistic, 2e-5, "en", False, training_segments=1100),
    "neural": FeatureFamily(_neural, 3e-5, threaded=True, training_segments=550),
}
