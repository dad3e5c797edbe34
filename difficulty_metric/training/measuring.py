"""From a corpus to training data: measure its test sets, and find each metric's response."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import lengths, numbered
from difficulty_metric.features.sets import FEATURE_SETS, text_batches
from difficulty_metric.inputs.editions import EditionPair
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.training.collection import PublicTestSet
from difficulty_metric.training.corpus import Corpus, ScoredTestSet
from difficulty_metric.training.data import MeasuredTestSet, TrainingData
from difficulty_metric.training.editions import corpus_of_edition
from difficulty_metric.training.public import corpus_of_collection, usable_by_pair
from difficulty_metric.training.responses import linked_groups

_SECONDS_A_PAIR = 3


def measure_editions(
    pairs: Sequence[EditionPair], metrics: Sequence[str] | None, features: str
) -> TrainingData:
    """The training data of editions' pairs, less those that the feature set cannot read."""
    language = FEATURE_SETS[features].source_language
    readable = [data for data in pairs if language in (None, data.pair.source)]
    tasks = [(data, _wanted(metrics), features) for data in readable]
    return _measure_all(_measure_pair, tasks, features)


def measure_collection(
    name: str, collection: Sequence[PublicTestSet], metrics: Sequence[str] | None, features: str
) -> TrainingData:
    """The same for a collection of public test sets."""
    language = FEATURE_SETS[features].source_language
    readable = [public for public in collection if language in (None, public.data.pair.source)]
    tasks = [(name, own, _wanted(metrics), features) for own in usable_by_pair(readable)]
    return _measure_all(_measure_public_pair, tasks, features)


def _wanted(metrics: Sequence[str] | None) -> set[str]:
    return {find_definition(name).name for name in metrics or ()}


def _measure_all(
    measure: Callable[..., TrainingData], tasks: Sequence[tuple[Any, ...]], features: str
) -> TrainingData:
    seconds = _SECONDS_A_PAIR * (len(tasks) - 1)
    training = TrainingData()
    for part in parallel.run(measure, tasks, seconds, "pairs", FEATURE_SETS[features].threaded):
        training.extend(part)
    return training


def _measure_pair(data: EditionPair, wanted: set[str], features: str) -> TrainingData:
    corpus = corpus_of_edition(data, wanted, FEATURE_SETS[features].training_segments)
    return measure_corpus(corpus, features)


def _measure_public_pair(
    name: str, testsets: Sequence[PublicTestSet], wanted: set[str], features: str
) -> TrainingData:
    corpus = corpus_of_collection(name, testsets, wanted, FEATURE_SETS[features].public_segments)
    return measure_corpus(corpus, features)


def measure_corpus(corpus: Corpus, features: str) -> TrainingData:
    """The features of a corpus's test sets, and each metric's responses on them."""
    measured = {scored: _measure(corpus.edition, scored, features) for scored in corpus.testsets}
    groups = [group for name in corpus.metrics for group in linked_groups(corpus, name, measured)]
    return TrainingData(list(measured.values()), groups, list(corpus.notes))


def _measure(edition: str, scored: ScoredTestSet, features: str) -> MeasuredTestSet:
    feature_set = FEATURE_SETS[features]
    testset = scored.testset
    reference = next(iter(testset.references), None) if feature_set.reads_reference else None
    batches = [feature_set.measure(*texts) for texts in text_batches(testset.source, reference)]
    joined = {}
    for name, feature in batches[0].items():
        values = np.concatenate([batch[name].values for batch in batches], dtype=np.float32)
        joined[name] = replace(feature, values=values)
    return MeasuredTestSet(
        edition=scored.edition or edition,
        testset=testset,
        features=joined,
        has_reference_features=reference is not None,
        documents=numbered(testset.documents or range(len(testset))),
        weights=lengths(next(iter(testset.references), testset.source)) + 1.0,
        standard_size=scored.standard_size,
        synthetic=scored.synthetic,
    )
