"""From a corpus to training data: measure its test sets, and find each metric's response."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import Array, lengths, numbered
from difficulty_metric.features.sets import FEATURE_SETS, text_batches
from difficulty_metric.inputs.editions import EditionPair
from difficulty_metric.scoring.definition import Definition
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.training.corpus import Corpus, ScoredTestSet, Tables
from difficulty_metric.training.data import LinkedGroup, MeasuredTestSet, Response, TrainingData
from difficulty_metric.training.editions import corpus_of_edition

FEWEST_SCORED = 10
"""A run with fewer scored segments has no usable sampling variance."""
_SECONDS_A_PAIR = 3


def measure_editions(
    pairs: Sequence[EditionPair], metrics: Sequence[str] | None, features: str
) -> TrainingData:
    """The training data of editions' pairs, less those that the feature set cannot read."""
    feature_set = FEATURE_SETS[features]
    wanted = {find_definition(name).name for name in metrics or ()}
    readable = [data for data in pairs if feature_set.source_language in (None, data.pair.source)]
    tasks = [(data, wanted, features) for data in readable]
    seconds = _SECONDS_A_PAIR * (len(tasks) - 1)
    training = TrainingData()
    for part in parallel.run(_measure_pair, tasks, seconds, "pairs", feature_set.threaded):
        training.extend(part)
    return training


def _measure_pair(data: EditionPair, wanted: set[str], features: str) -> TrainingData:
    corpus = corpus_of_edition(data, wanted, FEATURE_SETS[features].training_segments)
    return measure_corpus(corpus, features)


def measure_corpus(corpus: Corpus, features: str) -> TrainingData:
    """The features of a corpus's test sets, and each metric's responses on them."""
    measured = {scored: _measure(corpus.edition, scored, features) for scored in corpus.testsets}
    groups = []
    for name, metric in corpus.metrics.items():
        tables = {measured[scored]: _usable(scored, name, metric) for scored in corpus.testsets}
        for linked in _linked(tables):
            groups.append(_group(find_definition(name), metric, linked))
    return TrainingData(list(measured.values()), groups)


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
        edition=edition,
        testset=testset,
        features=joined,
        has_reference_features=reference is not None,
        documents=numbered(testset.documents or range(len(testset))),
        weights=lengths(next(iter(testset.references), testset.source)) + 1.0,
        standard_size=scored.standard_size,
        synthetic=scored.synthetic,
    )


def _usable(scored: ScoredTestSet, name: str, metric: Metric) -> Tables:
    tables = scored.tables.get(name, {})
    return {s: table for s, table in tables.items() if metric.scored(table).sum() >= FEWEST_SCORED}


def _linked(tables: dict[MeasuredTestSet, Tables]) -> Iterator[dict[MeasuredTestSet, Tables]]:
    """The sets of test sets that chains of shared systems connect."""
    waiting = {measured: own for measured, own in tables.items() if own}
    while waiting:
        linked = {}
        systems = set(next(iter(waiting.values())))
        while joining := [measured for measured, own in waiting.items() if systems & own.keys()]:
            for measured in joining:
                linked[measured] = waiting.pop(measured)
                systems.update(linked[measured])
        yield linked


def _group(
    definition: Definition, metric: Metric, tables: dict[MeasuredTestSet, Tables]
) -> LinkedGroup:
    """Fit g(score) = test set + system by least squares, then spread each effect over segments."""
    testset_of_run = numbered([measured for measured, own in tables.items() for _ in own])
    system_of_run = numbered([system for own in tables.values() for system in own])
    totals = [table.sum(axis=0) for own in tables.values() for table in own.values()]
    signed = metric.sign * np.array([metric.score(total) for total in totals])
    values = definition.scale.link(signed)
    indicators = np.hstack([_indicators(testset_of_run), _indicators(system_of_run)])
    effects, _, rank, _ = np.linalg.lstsq(indicators, values, rcond=None)
    residuals = values - indicators @ effects

    responses = []
    for number, (measured, own) in enumerate(tables.items()):
        runs = testset_of_run == number
        influences = np.array([influence(metric, table) for table in own.values()])
        influences *= metric.sign * definition.scale.slope(signed[runs])[:, None]
        shares = np.array([metric.scored(table) for table in own.values()])
        shares = shares * metric.weights(measured.testset)
        shares /= shares.sum(axis=1, keepdims=True)
        weights = shares.mean(axis=0)
        sampling_variances, shared_sampling = _sampling(influences, measured.documents)
        segment_variances = (influences**2).sum(axis=1) / (shares**2).sum(axis=1)
        response = Response(
            measured=measured,
            effect=effects[number],
            values=effects[number] + influences.mean(axis=0) / np.maximum(weights, 1e-12),
            weights=weights,
            residuals=residuals[runs],
            sampling_variances=sampling_variances,
            shared_sampling=shared_sampling,
            segment_variance=float(np.median(segment_variances)),
            typical_score=float(np.median(signed[runs])),
        )
        responses.append(response)
    return LinkedGroup(definition, responses, len(values) - int(rank), metric.higher_is_better)


def _indicators(labels: Array) -> Array:
    """A column for each label, with 1 in its rows."""
    indicators: Array = np.eye(labels.max() + 1)[labels]
    return indicators


def _sampling(influences: Array, documents: Array) -> tuple[Array, float]:
    """Each system's sampling variance by document, and the mean correlation between systems."""
    by_document = np.array([np.bincount(documents, row) for row in influences])
    covariance = by_document @ by_document.T
    variances = np.diag(covariance)
    pair_count = len(influences) * (len(influences) - 1)
    mean_covariance = (covariance.sum() - variances.sum()) / pair_count if pair_count else np.nan
    return variances, mean_covariance / max(variances.mean(), 1e-300)
