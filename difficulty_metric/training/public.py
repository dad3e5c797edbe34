"""The corpus of one pair of a collection: a sample of each test set, and its corpus scores."""

from collections.abc import Collection, Sequence

from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.scored import ScoredRuns, score_runs
from difficulty_metric.training.collection import PublicTestSet
from difficulty_metric.training.corpus import Corpus, ScoredTestSet, corpus_scores
from difficulty_metric.training.outputs import computed_metrics, statistics
from difficulty_metric.training.sampling import spread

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


def corpus_of_collection(
    name: str, testsets: Sequence[PublicTestSet], wanted: Collection[str] | None, budget: int
) -> Corpus:
    """`wanted` are definitions' names; None means all. A test set gives `budget` segments."""
    corpus = Corpus(name)
    computed = computed_metrics(testsets[0].data.testset(), wanted, corpus.notes)
    for public in testsets:
        whole = ScoredTestSet(public.data.testset(), 0)
        if outputs := public.data.outputs():
            whole.tables = statistics(whole.testset, dict(outputs), computed)
        size = len(whole.testset)
        sample = whole.part(public.data.edition, spread(range(size), budget), size)
        sample.edition = edition_of(public.data.edition)
        for metric, tables in whole.tables.items():
            sample.published[metric] = corpus_scores(tables, computed[metric])
            corpus.metrics[metric] = computed[metric]
        for metric, scores in public.published.items():
            if metric in computed or _is_wanted_as_given(metric, wanted):
                scored = _checked(whole.testset, metric, scores)
                own = sample.published.setdefault(metric, {})
                own |= {run.run.system: run.raw for run in scored.runs}
                corpus.metrics.setdefault(metric, computed.get(metric, scored.metric))
        corpus.testsets.append(sample)
    return corpus


def _is_wanted_as_given(metric: str, wanted: Collection[str] | None) -> bool:
    return not find_definition(metric).make and (not wanted or metric in wanted)


def _checked(testset: TestSet, metric: str, scores: dict[str, float]) -> ScoredRuns:
    runs = [Run(system, testset, metric=metric, score=score) for system, score in scores.items()]
    return score_runs(runs, metric)
