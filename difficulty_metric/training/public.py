"""The corpus of one pair of a collection: a sample of each test set, and its corpus scores."""

from collections.abc import Collection, Sequence

import numpy as np

from difficulty_metric.scoring.definitions import DEFINITIONS, find_definition
from difficulty_metric.scoring.metric import MeanMetric, Metric
from difficulty_metric.training.collection import PublicTestSet
from difficulty_metric.training.corpus import Corpus, ScoredTestSet

FLORES_FOLDER = "flores-devtest"
"""What collections call the standard test set."""
_TWIN_OF_FLORES = "flores-dev"
"""It has the same translators and sources as the standard test set, which would count twice."""
_EDITION_OF_TEXT = {"ntrex128": "wmt19"}
"""Test sets that were made from an edition's text, and so are left out together with it."""


def edition_of(testset: str) -> str:
    """The name of the fold that holds a collection's test set."""
    return _EDITION_OF_TEXT.get(testset, testset)


def usable_by_pair(collection: Sequence[PublicTestSet]) -> list[list[PublicTestSet]]:
    """The test sets with a reference, of each pair that has two or more of them."""
    by_pair: dict[str, list[PublicTestSet]] = {}
    for public in collection:
        if public.data.reference_paths and public.data.edition != _TWIN_OF_FLORES:
            by_pair.setdefault(public.data.code, []).append(public)
    return [own for own in by_pair.values() if len(own) > 1]


def spread_lines(size: int, limit: int) -> list[int]:
    """At most `limit` lines, evenly spread. Both directions of a test set get the same ones.

    >>> spread_lines(9, 3), spread_lines(2, 3)
    ([0, 4, 8], [0, 1])
    """
    lines: list[int] = np.linspace(0, size - 1, min(size, limit)).round().astype(int).tolist()
    return lines


def corpus_of_collection(
    name: str, testsets: Sequence[PublicTestSet], wanted: Collection[str] | None, budget: int
) -> Corpus:
    """`wanted` are definitions' names; None means all. A test set gives `budget` segments."""
    corpus = Corpus(name)
    pair = testsets[0].data.pair
    computed = {
        definition.name: definition.make(pair)
        for definition in DEFINITIONS
        if definition.make and (not wanted or definition.name in wanted)
    }
    for public in testsets:
        scored = _scored(public, computed, budget)
        scored.published = {m: s for m, s in scored.published.items() if not wanted or m in wanted}
        for metric in scored.published:
            own_name = find_definition(metric).name
            corpus.metrics[metric] = computed.get(metric) or MeanMetric(own_name)
        corpus.testsets.append(scored)
    return corpus


def _scored(public: PublicTestSet, computed: dict[str, Metric], budget: int) -> ScoredTestSet:
    """Outputs give the segments' statistics, and the corpus scores that were not published."""
    data = public.data
    whole = ScoredTestSet(data.testset(), 0)
    published = dict(public.published)
    if outputs := data.outputs():
        for name, metric in computed.items():
            tables = metric.statistics(whole.testset, list(outputs.values()))
            whole.tables[name] = dict(zip(outputs, tables, strict=True))
            scores = {s: metric.score(table.sum(axis=0)) for s, table in whole.tables[name].items()}
            published[name] = scores | published.get(name, {})
    size = len(whole.testset)
    sample = whole.part(data.edition, spread_lines(size, budget), size)
    sample.published = published
    sample.edition = edition_of(data.edition)
    return sample
