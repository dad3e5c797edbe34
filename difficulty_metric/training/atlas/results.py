"""Collect public test sets and systems' results on them, which the atlas is built from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import sacrebleu

from difficulty_metric import parallel
from difficulty_metric.arrays import Array
from difficulty_metric.atlas.fingerprint import Fingerprint, segment_hashes
from difficulty_metric.atlas.names import plain_name
from difficulty_metric.inputs.editions import EditionPair, read_edition
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.definitions.bleu import Bleu
from difficulty_metric.scoring.definitions.chrf import Chrf
from difficulty_metric.scoring.definitions.ter import Ter
from difficulty_metric.scoring.metric import MeanMetric, Metric, mean_statistics
from difficulty_metric.scoring.signature import Signature
from difficulty_metric.scoring.word_breaks import UNCUT_LANGUAGES
from difficulty_metric.training.collection import PublicTestSet, read_collection
from difficulty_metric.training.editions import (
    SMALLEST_DOMAIN,
    working_outputs,
    working_systems,
)

METRICS = ("bleu", "chrf", "chrf++", "ter", "comet-22")
_SECONDS_A_TESTSET = 2

Scores = dict[str, dict[str, float]]
"""By metric and system."""
_Tables = dict[str, tuple[Metric, dict[str, Array]]]
"""By its name, a metric and each system's statistics."""


@dataclass(eq=False)
class Results:
    """One public test set, and systems' scores on it."""

    testset: TestSet
    published: Scores = field(default_factory=dict)
    computed: Scores = field(default_factory=dict)
    """From outputs or from segment scores."""
    parts: list["Results"] = field(default_factory=list)
    """Its domains, under an edition's own systems."""

    @property
    def name(self) -> str:
        return self.testset.name

    @cached_property
    def source(self) -> Fingerprint:
        return Fingerprint.of(segment_hashes(self.testset.source))

    @cached_property
    def reference(self) -> Fingerprint | None:
        references = self.testset.references
        return Fingerprint.of(segment_hashes(references[0])) if references else None


def of_collections(folders: Sequence[Path]) -> list[Results]:
    """The panel's results. A test set that several collections have comes once, with them all."""
    public = [testset for folder in folders for testset in read_collection(folder)]
    tasks = [(testset,) for testset in public]
    merged: dict[tuple[str, str], Results] = {}
    for results in parallel.run(_of_public, tasks, _SECONDS_A_TESTSET * len(tasks), "panel"):
        first = merged.setdefault((str(results.testset.pair), results.name), results)
        for metric, by_system in results.published.items():
            first.published.setdefault(metric, {}).update(by_system)
    panel = list(merged.values())
    add_reversed_references(panel)
    drop_uncut_scores(panel)
    return panel


def of_editions(folders: Sequence[Path]) -> list[list[Results]]:
    """For each pair of each edition, its working systems' results under each reference."""
    tasks = [(data,) for folder in folders for data in read_edition(folder) if data.reference_paths]
    return list(parallel.run(_of_edition, tasks, _SECONDS_A_TESTSET * len(tasks), "editions"))


def scores_of_outputs(testset: TestSet, outputs: dict[str, Text]) -> Scores:
    return _scores(_statistics(testset, outputs), range(len(testset)))


def standard_settings(pair: Pair) -> dict[str, dict[str, str]]:
    """By metric, the settings that the atlas's scores have."""
    example = TestSet("example", ["source"], [["reference"]])
    signatures = {name: own.signature(example) for name, own in _computed_metrics(pair).items()}
    return {name: dict(Signature.parse(own).settings) for name, own in signatures.items()}


def add_reversed_references(panel: Sequence[Results]) -> None:
    """A test set that serves both directions has one's source as the other's reference."""
    sources = {(results.testset.pair, results.name): results.testset.source for results in panel}
    for results in panel:
        testset = results.testset
        reversed_source = sources.get((Pair(*reversed(testset.pair)), results.name), [])
        if not testset.references and len(reversed_source) == len(testset):
            results.testset = TestSet(
                testset.name, testset.source, [reversed_source], pair=testset.pair
            )


def drop_uncut_scores(panel: Sequence[Results]) -> None:
    """Where nothing marks words, a metric that counts them measures little."""
    for results in panel:
        if results.testset.pair.target in UNCUT_LANGUAGES:
            for scores in (results.published, results.computed):
                for metric in [name for name in scores if find_definition(name).counts_words({})]:
                    del scores[metric]


def _of_public(public: PublicTestSet) -> Results:
    testset = public.data.testset()
    testset.name = plain_name(testset.name)
    computed = scores_of_outputs(testset, dict(public.data.outputs()))
    return Results(testset, public.published, computed)


def _of_edition(data: EditionPair) -> list[Results]:
    outputs = data.outputs()
    working = working_outputs(data.testset(), outputs) if outputs else {}
    by_reference = []
    for reference in data.reference_paths:
        testset = data.testset(reference)
        testset.name = f"{data.edition}/{reference}"
        tables = _statistics(testset, working) | dict(_score_files(data, reference))
        results = Results(testset, computed=_scores(tables, range(len(testset))))
        for domain, lines in data.domains().items():
            if tables and SMALLEST_DOMAIN <= len(lines) < len(testset):
                part = Results(testset.part(domain, lines), computed=_scores(tables, lines))
                results.parts.append(part)
        by_reference.append(results)
    return by_reference


def _computed_metrics(pair: Pair) -> dict[str, Metric]:
    return {
        "bleu": Bleu.standard(pair),
        "chrf": Chrf.standard(pair),
        "chrf++": Chrf(sacrebleu.CHRF(word_order=2), pair),
        "ter": Ter.standard(pair),
    }


def _statistics(testset: TestSet, outputs: dict[str, Text]) -> _Tables:
    if not outputs or not testset.references:
        return {}
    tables = {}
    for name, metric in _computed_metrics(testset.pair).items():
        statistics = metric.statistics(testset, list(outputs.values()))
        tables[name] = metric, dict(zip(outputs, statistics, strict=True))
    return tables


def _score_files(
    data: EditionPair, reference: str
) -> Iterator[tuple[str, tuple[Metric, dict[str, Array]]]]:
    """The edition's own segment scores, for the atlas's metrics that are not computed here."""
    for file in data.score_paths:
        written, against = data.split_score_name(file)
        definition = find_definition(written)
        if definition.name in METRICS and not definition.make and against == reference:
            scores = data.scores(file)
            tables = {system: mean_statistics(scores[system]) for system in working_systems(scores)}
            yield definition.name, (MeanMetric(definition.name), tables)


def _scores(tables: _Tables, lines: Sequence[int]) -> Scores:
    scores: Scores = defaultdict(dict)
    for name, (metric, by_system) in tables.items():
        for system, table in by_system.items():
            scores[name][system] = metric.score(table[list(lines)].sum(axis=0))
    return dict(scores)
