"""The corpus of one pair of an edition: working systems on each domain, under each reference."""

import zlib
from collections.abc import Collection, Iterator, Sequence
from itertools import cycle

import numpy as np

from difficulty_metric.arrays import lengths
from difficulty_metric.inputs.editions import EditionPair
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.scores import Scores
from difficulty_metric.inputs.segments import Text
from difficulty_metric.languages import UNSPACED
from difficulty_metric.scoring.definition import Direction, Kind
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.definitions.chrf import Chrf
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.scored import ScoredRuns, score_runs
from difficulty_metric.training.corpus import Corpus, ScoredTestSet
from difficulty_metric.training.outputs import computed_metrics, statistics
from difficulty_metric.training.sampling import spread

WORKING_CHRF = (0.85, 1.2)
"""A working system's chrF over the median's. Below lie broken and off-target submissions; above,
one that the reference was made from."""
WORKING_DEVIATIONS = 0.75
"""For other scores: how many segment deviations below the median's a working system's mean is."""
SYSTEMS_A_TESTSET = 8
"""More systems add time and little else, as they find the same segments hard."""
REFERENCES_A_PAIR = 2
"""A second reference shows what the reference alone does to a score. Few pairs have a third."""
SMALLEST_DOMAIN = 50
"""A smaller domain's mean is mostly sampling noise, so such domains are put together."""
BLOCK_LINES = 15
"""Lines are picked in runs of about a document's length, so that neighbours stay together."""
PARAGRAPH_SHARE = 0.3
"""The share of a test set that is also joined into paragraphs: enough to learn their effect."""
PARAGRAPH_SIZES = (2, 5, 8, 3, 6, 4, 7)
"""Sentences in a joined paragraph, in turn, to span the paragraphs that WMT has."""
LONGEST_SENTENCES = 220
"""A test set whose segments average more characters has paragraphs already."""


def corpus_of_edition(
    data: EditionPair, wanted: Collection[str] | None, budget: int | None
) -> Corpus:
    """`wanted` are definitions' names; None means every known metric.

    A domain gives about `budget` segments at most.
    """
    corpus = Corpus(data.edition)
    outputs = data.outputs()
    references: Sequence[str | None] = list(data.reference_paths)[:REFERENCES_A_PAIR]
    references = references or [None]
    for reference in references:
        is_first = reference == references[0]
        whole = ScoredTestSet(data.testset(reference), 0)
        computed = {}
        if reference and outputs:
            computed = computed_metrics(whole.testset, wanted, corpus.notes)
        if computed:
            working = working_outputs(whole.testset, outputs)
            whole.tables = statistics(whole.testset, working, computed)
            corpus.metrics |= computed
            if is_first:
                corpus.testsets += _paragraphs(whole.testset, working, computed, budget)
        if is_first:
            for scored in _score_files(data, whole.testset, reference, wanted):
                name = scored.definition.name
                whole.tables[name] = {run.run.system: np.asarray(run.table) for run in scored.runs}
                corpus.metrics[name] = scored.metric
                corpus.notes += scored.notes
        for domain, lines in _domains(data).items():
            standard_size = len(lines) if is_first else 0
            corpus.testsets += _domain(whole, f"{domain} {reference}", lines, standard_size, budget)
    return corpus


def working_systems(scores: Scores) -> list[str]:
    """The systems whose mean score is not far below the median's."""
    values = np.array(list(scores.values()), dtype=float)
    means = np.nanmean(values, axis=1)
    segment_sd = np.median(np.nanstd(values, axis=1))
    lowest = np.median(means) - WORKING_DEVIATIONS * segment_sd
    return [system for system, mean in zip(scores, means, strict=True) if mean >= lowest]


def working_outputs(testset: TestSet, outputs: dict[str, list[str]]) -> dict[str, Text]:
    """Some working systems, spread evenly from the worst to the best."""
    chrf = Chrf.standard(testset.pair)
    tables = chrf.statistics(testset, list(outputs.values()))
    scores = [chrf.score(table.sum(axis=0)) for table in tables]
    ranked = sorted(zip(scores, outputs, strict=True))
    median, _ = ranked[len(ranked) // 2]
    low, high = WORKING_CHRF
    names = [name for score, name in ranked if low * median <= score <= high * median]
    return {name: outputs[name] for name in spread(names, SYSTEMS_A_TESTSET)}


def _score_files(
    data: EditionPair, testset: TestSet, reference: str | None, wanted: Collection[str] | None
) -> Iterator[ScoredRuns]:
    """The working systems' scores, for metrics that are not computed here, checked as runs are."""
    for name, path in data.score_paths.items():
        metric, against = data.split_score_name(name)
        definition = find_definition(metric)
        is_wanted = definition.name in wanted if wanted else definition.kind is not Kind.UNKNOWN
        if not is_wanted or definition.make or against not in (None, reference):
            continue
        if scores := data.scores(name):
            runs = [
                Run(system, testset, None, metric, scores[system], origin=f"{system} in {path}")
                for system in working_systems(scores)
            ]
            # In this layout, higher is better for a metric that nothing else is known of.
            unknown = [metric] if definition.direction is Direction.UNKNOWN else []
            yield score_runs(runs, metric, Directions(higher=unknown))


def _domains(data: EditionPair) -> dict[str, list[int]]:
    """The domains, with those too small to judge put together."""
    domains: dict[str, list[int]] = {}
    for domain, lines in data.domains().items():
        domains.setdefault(domain if len(lines) >= SMALLEST_DOMAIN else "rest", []).extend(lines)
    return domains


def _domain(
    whole: ScoredTestSet, name: str, lines: list[int], standard_size: int, budget: int | None
) -> list[ScoredTestSet]:
    """A domain within the budget. Human scores are scarce and need only the source, so where the
    budget would cut them, they all go into a second test set that has no reference.
    """
    kept = _some_lines(whole.testset, lines, budget)
    part = whole.part(name, kept, standard_size)
    human = [metric for metric in whole.tables if find_definition(metric).kind is Kind.HUMAN]
    if not human or len(kept) == len(lines):
        return [part]
    testset = whole.testset
    source_only = TestSet(name, testset.source, (), testset.documents, pair=testset.pair)
    judged = ScoredTestSet(source_only, 0, {metric: whole.tables[metric] for metric in human})
    for metric in human:
        del part.tables[metric]
    return [part, judged.part(name, lines, 0)]


def _some_lines(testset: TestSet, lines: Sequence[int], limit: int | None) -> list[int]:
    """About `limit` lines, in blocks. Pairs that share a source get the same ones."""
    if limit is None or len(lines) <= limit:
        return list(lines)
    blocks = [lines[start : start + BLOCK_LINES] for start in range(0, len(lines), BLOCK_LINES)]
    blocks.sort(key=lambda block: zlib.crc32(testset.source[block[0]].encode()))
    block_count = -(-limit // BLOCK_LINES)
    return sorted(line for block in blocks[:block_count] for line in block)


def _paragraphs(
    testset: TestSet, outputs: dict[str, Text], metrics: dict[str, Metric], budget: int | None
) -> list[ScoredTestSet]:
    """Some sentences joined into paragraphs, and scored again.

    N-grams then match across sentences, which lifts chrF by about 2 points. Few editions have
    paragraphs, so without these the estimator could not learn that.
    """
    if lengths(testset.source).mean() > LONGEST_SENTENCES or len(testset) < 10 * SMALLEST_DOMAIN:
        return []
    limit = int(PARAGRAPH_SHARE * (budget or len(testset)))
    lines = _some_lines(testset, range(len(testset)), limit)
    paragraphs = []
    sizes = cycle(PARAGRAPH_SIZES)
    while lines:
        size = next(sizes)
        paragraphs.append(lines[:size])
        lines = lines[size:]

    def joined(text: Text, language: str) -> Text:
        space = "" if language in UNSPACED else " "
        return [space.join(text[line] for line in paragraph) for paragraph in paragraphs]

    pair = testset.pair
    source = joined(testset.source, pair.source)
    made = TestSet("paragraphs", source, [joined(testset.references[0], pair.target)], pair=pair)
    joined_outputs = {system: joined(output, pair.target) for system, output in outputs.items()}
    return [ScoredTestSet(made, 0, statistics(made, joined_outputs, metrics), synthetic=True)]
