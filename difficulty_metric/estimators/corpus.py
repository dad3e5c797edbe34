"""The data that a calibration is fitted on: test sets with working systems' statistics."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from difficulty_metric.arrays import Array, lengths
from difficulty_metric.inputs.editions import EditionPair
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.languages import UNSPACED, Pair
from difficulty_metric.scoring.families import FAMILIES, family_name
from difficulty_metric.scoring.metric import MeanMetric, Metric, mean_statistics
from difficulty_metric.scoring.overlap import OverlapMetric
from difficulty_metric.scoring.registry import OVERLAP, Directions, score_runs

_SYSTEMS = 8
_SMALLEST_DOMAIN = 50
_PARAGRAPH_SHARE = 0.3
_LONGEST_SENTENCES = 220


@dataclass(eq=False)
class Part:
    """A test set, and for each metric each system's statistics on it."""

    testset: TestSet
    tables: dict[str, dict[str, Array]]
    size: float
    """Its weight in the language pair's standard test set; 0 for an extra reference or the like."""
    synthetic: bool = False

    def subset(self, name: str, lines: Sequence[int], size: float) -> "Part":
        tables = {
            metric: {system: table[lines] for system, table in systems.items()}
            for metric, systems in self.tables.items()
        }
        return Part(self.testset.part(name, lines), tables, size)


@dataclass
class Group:
    """Test sets of one pair and one edition. A system's name means the same system in all."""

    edition: str
    pair: Pair
    parts: list[Part] = field(default_factory=list)
    metrics: dict[str, Metric] = field(default_factory=dict)


def table_group(
    name: str, runs: Sequence[Run], pair: Pair, metrics: Sequence[str], directions: Directions
) -> Group:
    """A user's own runs. Published numbers have no segments to learn from, and are left out."""
    group, parts = Group(name, pair), dict[str, Part]()
    for wanted in metrics:
        metric, scored = score_runs(runs, wanted, pair, directions)
        key = metric.family or metric.name
        group.metrics[key] = metric
        for item in scored:
            if item.table is not None:
                testset = item.run.testset
                part = parts.setdefault(testset.name, Part(testset, {}, len(testset)))
                part.tables.setdefault(key, {})[item.run.system] = item.table
    group.parts = [parts[key] for key in sorted(parts)]
    return group


def edition_group(data: EditionPair, metrics: Collection[str] | None, budget: int | None) -> Group:
    """One pair of an edition: each domain under each reference, and some joined paragraphs.

    `metrics` are family names; None means every known family. A domain gives about `budget`
    segments at most. Human scores are scarce and need only the source, so all of them are kept.
    """
    group, outputs = Group(data.edition, data.pair), data.outputs()
    overlap = {n: k.standard(data.pair) for n, k in OVERLAP.items() if not metrics or n in metrics}
    for number, reference in enumerate(list(data.reference_paths)[:2] or [None]):
        testset = data.testset(reference)
        whole = Part(testset, {}, 0)
        if reference and outputs and overlap:
            working = _working(testset, outputs, data.pair)
            for name, metric in overlap.items():
                tables = metric.statistics(testset, list(working.values()))
                whole.tables[name] = dict(zip(working, tables, strict=True))
            group.metrics |= overlap
        if not number:
            _add_scores(whole, group, data, reference, metrics)
            if reference and outputs and overlap:
                group.parts += _paragraphs(testset, working, overlap, data.pair, budget)
        for domain, lines in _domains(data).items():
            kept, name = _sample(testset, lines, budget), f"{domain} {reference}"
            group.parts.append(part := whole.subset(name, kept, 0 if number else len(lines)))
            judged = [m for m in part.tables if m in FAMILIES and FAMILIES[m].kind == "human"]
            if judged and len(kept) < len(lines):
                scores = {metric: whole.tables[metric] for metric in judged}
                alone = Part(TestSet(name, testset.source, (), testset.documents), scores, 0)
                group.parts.append(alone.subset(name, lines, 0))
                part.tables = {m: t for m, t in part.tables.items() if m not in judged}
    return group


def _domains(data: EditionPair) -> dict[str, list[int]]:
    """The domains, with those too small to judge put together."""
    found: dict[str, list[int]] = {}
    for domain, lines in data.domains().items():
        found.setdefault(domain if len(lines) >= _SMALLEST_DOMAIN else "rest", []).extend(lines)
    return found


def _working(testset: TestSet, outputs: dict[str, list[str]], pair: Pair) -> dict[str, list[str]]:
    """Up to eight systems across the range from 0.85 to 1.2 times the median chrF.

    Below it lie broken and off-target submissions; above it, one that the reference was made from.
    """
    chrf = OVERLAP["chrf"].standard(pair)
    tables = chrf.statistics(testset, list(outputs.values()))
    ranked = sorted(zip((chrf.score(t.sum(axis=0)) for t in tables), outputs, strict=True))
    median = ranked[len(ranked) // 2][0]
    names = [name for score, name in ranked if 0.85 * median <= score <= 1.2 * median]
    picks = np.linspace(0, len(names) - 1, min(len(names), _SYSTEMS)).round().astype(int)
    return {names[pick]: outputs[names[pick]] for pick in picks}


def working_scores(scores: dict[str, list[float | None]]) -> list[str]:
    """The systems whose mean is within 0.75 segment standard deviations below the median's."""
    values = np.array(list(scores.values()), dtype=float)
    means, spread = np.nanmean(values, axis=1), np.median(np.nanstd(values, axis=1))
    return [s for s, m in zip(scores, means, strict=True) if m >= np.median(means) - 0.75 * spread]


def _add_scores(
    whole: Part,
    group: Group,
    data: EditionPair,
    reference: str | None,
    wanted: Collection[str] | None,
) -> None:
    for name in data.score_paths:
        metric, against = data.split_score_name(name)
        family = family_name(metric)
        if family in OVERLAP or against not in (None, reference):
            continue
        if family in (wanted or FAMILIES) and (scores := data.scores(name)):
            group.metrics[family] = MeanMetric(family)
            whole.tables[family] = {s: mean_statistics(scores[s]) for s in working_scores(scores)}


def _sample(testset: TestSet, lines: Sequence[int], limit: int | None) -> list[int]:
    """About `limit` lines, in runs of 15. Pairs that share a source get the same ones."""
    if limit is None or len(lines) <= limit:
        return list(lines)
    blocks = [lines[start : start + 15] for start in range(0, len(lines), 15)]
    blocks.sort(key=lambda block: zlib.crc32(testset.source[block[0]].encode()))
    return sorted(line for block in blocks[: -(-limit // 15)] for line in block)


def _paragraphs(
    testset: TestSet,
    outputs: dict[str, list[str]],
    metrics: dict[str, OverlapMetric],
    pair: Pair,
    budget: int | None,
) -> list[Part]:
    """Some sentences joined into paragraphs of 2 to 8, and scored again.

    N-grams then match across sentences, which lifts chrF by about 2 points. Few editions have
    paragraphs, so without these the estimator could not learn that.
    """
    if lengths(testset.source).mean() > _LONGEST_SENTENCES or len(testset) < 10 * _SMALLEST_DOMAIN:
        return []
    lines = _sample(testset, range(len(testset)), int(_PARAGRAPH_SHARE * (budget or len(testset))))
    numbers = np.repeat(np.arange(len(lines)), np.resize([2, 5, 8, 3, 6, 4, 7], len(lines)))
    chunks = [
        [line for _, line in members]
        for _, members in groupby(zip(numbers, lines, strict=False), key=lambda item: item[0])
    ]

    def joined(text: Sequence[str], language: str) -> list[str]:
        space = "" if language in UNSPACED else " "
        return [space.join(text[line] for line in chunk) for chunk in chunks]

    source, reference = joined(testset.source, pair.source), testset.references[0]
    paragraphs = TestSet("paragraphs", source, [joined(reference, pair.target)])
    texts = [joined(output, pair.target) for output in outputs.values()]
    tables = {
        name: dict(zip(outputs, metric.statistics(paragraphs, texts), strict=True))
        for name, metric in metrics.items()
    }
    return [Part(paragraphs, tables, 0, synthetic=True)]
