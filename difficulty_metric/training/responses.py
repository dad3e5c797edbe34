"""A metric's responses on a corpus: each test set's effect, and each segment's share of it."""

from collections.abc import Iterator, Mapping

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.scales import Scale
from difficulty_metric.training.corpus import Corpus, ScoredTestSet, Tables, corpus_scores
from difficulty_metric.training.data import LinkedGroup, MeasuredTestSet, Response
from difficulty_metric.training.two_way import fit_published, fit_two_way

FEWEST_SCORED = 10
"""A run with fewer scored segments has no usable sampling variance."""

_Scores = dict[ScoredTestSet, dict[str, float]]
"""Each test set's corpus scores, by system."""


def linked_groups(
    corpus: Corpus, name: str, measured: Mapping[ScoredTestSet, MeasuredTestSet]
) -> Iterator[LinkedGroup]:
    """Fit g(score) = test set + system by least squares, then spread each effect over segments."""
    metric = corpus.metrics[name]
    definition = find_definition(name)
    tables = {scored: _usable(scored, name, metric) for scored in corpus.testsets}
    published = {scored: scored.published.get(name, {}) for scored in corpus.testsets}
    is_public = any(published.values())
    computed = {scored: corpus_scores(own, metric) for scored, own in tables.items()}
    for linked in _linked(published if is_public else computed):
        testset_of_run = numbered([scored for scored, own in linked.items() for _ in own])
        systems = [system for own in linked.values() for system in own]
        signed = metric.sign * np.array([s for own in linked.values() for s in own.values()])
        values = definition.scale.link(signed)
        if is_public:
            fit = fit_published(testset_of_run, systems, values)
        else:
            fit = fit_two_way(testset_of_run, numbered(systems), values, np.ones(len(values)))

        responses = []
        for number, scored in enumerate(linked):
            runs = (testset_of_run == number) & np.isfinite(fit.residuals)
            response = _of_corpus_scores(
                measured[scored], metric, fit.effects[number], fit.residuals[runs], signed[runs]
            )
            if tables[scored]:
                _add_segments(response, metric, definition.scale, tables[scored])
            responses.append(response)
        yield LinkedGroup(
            definition, responses, fit.freedom, metric.higher_is_better, corpus.edition
        )


def _usable(scored: ScoredTestSet, name: str, metric: Metric) -> Tables:
    tables = scored.tables.get(name, {})
    return {s: table for s, table in tables.items() if metric.scored(table).sum() >= FEWEST_SCORED}


def _linked(scores: _Scores) -> Iterator[_Scores]:
    """The sets of test sets that chains of shared systems connect."""
    waiting = {scored: own for scored, own in scores.items() if own}
    while waiting:
        linked = {}
        systems = set(next(iter(waiting.values())))
        while joining := [scored for scored, own in waiting.items() if systems & own.keys()]:
            for scored in joining:
                linked[scored] = waiting.pop(scored)
                systems.update(linked[scored])
        yield linked


def _of_corpus_scores(
    measured: MeasuredTestSet, metric: Metric, effect: float, residuals: Array, signed: Array
) -> Response:
    weights = metric.weights(measured.testset)
    return Response(
        measured=measured,
        effect=effect,
        values=np.full(len(weights), effect),
        weights=weights / weights.sum(),
        residuals=residuals,
        sampling_variances=np.array([np.nan]),
        shared_sampling=np.nan,
        segment_variance=np.nan,
        typical_score=float(np.median(signed)),
        has_segments=False,
    )


def _add_segments(response: Response, metric: Metric, scale: Scale, tables: Tables) -> None:
    measured = response.measured
    signed = metric.sign * np.array(list(corpus_scores(tables, metric).values()))
    influences = np.array([influence(metric, table) for table in tables.values()])
    influences *= metric.sign * scale.slope(signed)[:, None]
    shares = np.array([metric.scored(table) for table in tables.values()])
    shares = shares * metric.weights(measured.testset)
    shares /= shares.sum(axis=1, keepdims=True)
    segment_variances = (influences**2).sum(axis=1) / (shares**2).sum(axis=1)

    response.has_segments = True
    response.weights = shares.mean(axis=0)
    deviations = influences.mean(axis=0) / np.maximum(response.weights, 1e-12)
    response.values = response.effect + deviations
    response.segment_variance = float(np.median(segment_variances))
    sampling = _sampling(influences, measured.documents)
    response.sampling_variances, response.shared_sampling = sampling


def _sampling(influences: Array, documents: Array) -> tuple[Array, float]:
    """Each system's sampling variance by document, and the mean correlation between systems."""
    by_document = np.array([np.bincount(documents, row) for row in influences])
    covariance = by_document @ by_document.T
    variances = np.diag(covariance)
    pair_count = len(influences) * (len(influences) - 1)
    mean_covariance = (covariance.sum() - variances.sum()) / pair_count if pair_count else np.nan
    return variances, mean_covariance / max(variances.mean(), 1e-300)
