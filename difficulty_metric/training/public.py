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
    """`wanted` are definitions' names; None means all. A test set gives `budget` segments.

    Outputs give the corpus scores that were not published.
    """
    corpus = Corpus(name)
    computed = computed_metrics(testsets[0].data.testset(), wanted, corpus.notes)
    for public in testsets:
        whole = public.data.testset()
        lines = spread(range(len(whole)), budget)
        sample = ScoredTestSet(whole.part(whole.name, lines), len(whole))
        sample.edition = edition_of(whole.name)
        given = [name for name in public.published if name in computed or _is_wanted(name, wanted)]
        for name in given:
            scored = _checked(whole, name, public.published[name])
            sample.published[name] = {run.run.system: run.raw for run in scored.runs}
            corpus.metrics[name] = computed.get(name, scored.metric)
        outputs = public.data.outputs()
        for name, metric in computed.items():
            known = sample.published.get(name, {})
            if lacking := {system: text for system, text in outputs.items() if system not in known}:
                tables = statistics(whole, lacking, {name: metric})[name]
                sample.published[name] = known | corpus_scores(tables, metric)
                corpus.metrics[name] = metric
        corpus.testsets.append(sample)
    return corpus


def _is_wanted(metric: str, wanted: Collection[str] | None) -> bool:
    """Of a metric that is not computed here."""
    return not find_definition(metric).make and (not wanted or metric in wanted)


def _checked(testset: TestSet, metric: str, scores: dict[str, float]) -> ScoredRuns:
    runs = [Run(system, testset, metric=metric, score=score) for system, score in scores.items()]
    return score_runs(runs, metric)
