"""Apply a calibration's heads to a test set. No system's output is seen here."""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import Array, lengths
from difficulty_metric.estimators.calibration import Calibration, Head
from difficulty_metric.features.families import FEATURE_FAMILIES, Text
from difficulty_metric.features.surface import Features
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import Pair
from difficulty_metric.storage import cached, digest

Aspects = dict[str, Array]
"""A head's prediction for each segment, split into what length, vocabulary and so on add to it."""

CHARACTERS_A_BATCH = 120_000
_known: WeakKeyDictionary[TestSet, dict[str, Array]] = WeakKeyDictionary()


def apply_head(head: Head, features: Features, unspaced: bool = False) -> Aspects:
    """The head's weights times the features."""
    aspects: Aspects = {}
    for name, weight in head.weights.items():
        aspect = name.partition(".")[0]
        total = np.add(weight, head.unspaced.get(name, 0.0) * unspaced)
        aspects[aspect] = aspects.get(aspect, 0.0) + np.dot(features[name], total)
    return aspects


def text_batches(source: Text, reference: Text | None) -> list[tuple[Text, Text | None]]:
    """A test set in pieces that are small enough to measure at once."""
    rows = parallel.batches(lengths(source) + 10, CHARACTERS_A_BATCH)
    return [(source[part], reference and reference[part]) for part in rows]


def predict(calibration: Calibration, head: str, testset: TestSet, pair: Pair) -> Aspects:
    """One head's prediction. With several references it is the mean over them.

    Measuring costs far more than weighing, so all heads are applied, and cached, together.
    """
    referenced = calibration.heads[head].reference
    key = digest(calibration.hash, str((referenced, pair.unspaced)), testset.key)
    known = _known.setdefault(testset, {})
    if key not in known:
        known[key] = cached(
            "predictions", key, lambda: _predict(calibration, referenced, testset, pair)
        )
    return {aspect: known[key][f"{head}/{aspect}"] for aspect in _aspects(calibration.heads[head])}


def _aspects(head: Head) -> list[str]:
    return list(dict.fromkeys(name.partition(".")[0] for name in head.weights))


def _predict(calibration: Calibration, referenced: bool, testset: TestSet, pair: Pair) -> Array:
    family = FEATURE_FAMILIES[calibration.features]
    heads = {name: head for name, head in calibration.heads.items() if head.reference == referenced}
    references: Sequence[Text | None] = testset.references if referenced else [None]
    tasks = [
        (calibration.features, heads, pair, *texts)
        for reference in references
        for texts in text_batches(testset.source, reference)
    ]
    characters = lengths(testset.source).sum() * len(references) * (1 + referenced)
    done: Iterator[Array] = parallel.run(
        _weigh, tasks, characters * family.seconds_a_character, testset.name, family.threaded
    )
    mean = np.concatenate(list(done)).reshape(len(references), len(testset), -1).mean(axis=0)
    columns = [(f"{name}/{a}", "f8") for name, head in heads.items() for a in _aspects(head)]
    table: Array = np.ascontiguousarray(mean).view(columns)[:, 0]
    return table


def _weigh(
    family: str, heads: dict[str, Head], pair: Pair, source: Text, reference: Text | None
) -> Array:
    features = FEATURE_FAMILIES[family].measure(source, reference)
    return np.column_stack(
        [v for h in heads.values() for v in apply_head(h, features, pair.unspaced).values()]
    )
