"""What BLEU, chrF and TER share: sacreBLEU's tokenizers and formulas, and counting in bulk."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import Array, lengths
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import ABSENT, Text, pick
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.definition import Settings
from difficulty_metric.scoring.metric import MeanMetric, Metric
from difficulty_metric.storage import digest, load_cached, save_cached

_CHARACTERS_A_BATCH = 60_000
_SECONDS_A_BATCH = 0.5
_SEGMENT_OVERHEAD = 20
"""What a segment costs whatever its length, in characters."""

Counter = Callable[[list[str], Array], Array]
"""From some segments of an output, and their line numbers, to their statistics."""


class OverlapMetric(Metric):
    """A configured sacreBLEU metric. Its statistics are sacreBLEU's own, number for number."""

    needs_reference = True
    seconds_a_character: float

    def __init__(self, tool: Any, pair: Pair) -> None:
        self.tool = copy.copy(tool)
        self.tool._ref_cache = None
        self.pair = pair

    @classmethod
    def standard(cls, pair: Pair) -> "OverlapMetric":
        """The metric with sacreBLEU's defaults and its tokenizer for the target language."""
        return cls(cls.build_tool(pair.target, {}), pair)

    @staticmethod
    @abstractmethod
    def build_tool(language: str, settings: Settings) -> Any:
        """sacreBLEU's metric with these settings, and otherwise its defaults for the language."""

    @abstractmethod
    def counter(self, references: Sequence[Text]) -> Counter:
        """A function that counts outputs' statistics against these references."""

    def score(self, total: Array) -> float:
        return float(self.tool._compute_score_from_stats(total.tolist()).score)

    def weights(self, testset: TestSet) -> Array:
        if len(testset.references) < 2:
            (text,) = testset.references or [testset.source]
            return lengths(text) + 1.0
        by_reference = np.array([lengths(text) for text in testset.references])
        characters: Array = (testset.reference_shares() * by_reference).sum(axis=0)
        return characters + 1

    def signature(self, testset: TestSet) -> str:
        self.tool.num_refs = reference_count(testset.references)
        return f"{self.name}|{self.tool.get_signature()}"

    def assumed_signature(self, testset: TestSet) -> str | None:
        return self.signature(testset) if testset.references else None

    def as_mean(self) -> Metric:
        return MeanMetric(self.name, self.higher_is_better)

    def statistics(self, testset: TestSet, outputs: Sequence[Text]) -> list[Array]:
        absent = repr(_lines_by_references(testset.references))
        settings = repr(self._hidden_settings())
        base = digest(self.signature(testset), settings, absent, *testset.references)
        keys = [digest(base, output) for output in outputs]
        tables = {key: load_cached("statistics", key) for key in keys}
        missing = {key: out for key, out in zip(keys, outputs, strict=True) if tables[key] is None}
        if missing:
            computed = self.count(testset.references, list(missing.values()))
            for key, table in zip(missing, computed, strict=True):
                save_cached("statistics", key, table)
                tables[key] = table
        return [np.asarray(tables[key], dtype=float) for key in keys]

    def count(self, references: Sequence[Text], outputs: Sequence[Text]) -> list[Array]:
        """The statistics of each output, without the cache."""
        groups = _lines_by_references(references)
        if not groups:
            return self._count(references, outputs)
        parts = []
        for present, lines in groups.items():
            own_references = [pick(references[number], lines) for number in present]
            parts.append(self._count(own_references, [pick(text, lines) for text in outputs]))
        order = np.argsort(np.concatenate(list(groups.values())))
        return list(np.concatenate(parts, axis=1)[:, order])

    def _count(self, references: Sequence[Text], outputs: Sequence[Text]) -> list[Array]:
        sizes = lengths(references[0]) + _SEGMENT_OVERHEAD
        seconds_a_character = len(outputs) * self.seconds_a_character
        batch_size = min(_CHARACTERS_A_BATCH, _SECONDS_A_BATCH / seconds_a_character)
        tasks = [
            (self, [text[rows] for text in references], [text[rows] for text in outputs])
            for rows in parallel.even_batches(sizes, batch_size)
        ]
        batches = parallel.run(_count_batch, tasks, sizes.sum() * seconds_a_character, self.name)
        return list(np.concatenate(list(batches), axis=1))

    def _hidden_settings(self) -> list[Any]:
        """Settings that change the statistics but are not in sacreBLEU's signature."""
        return [getattr(self.tool, name, None) for name in ("max_ngram_order", "beta")]

    def __reduce__(self) -> tuple[Any, ...]:
        """MeCab cannot be pickled, so a worker builds the tokenizer again."""
        settings = {k: v for k, v in vars(self.tool).items() if k != "tokenizer"}
        tokenizer = getattr(self.tool, "tokenizer", None)
        if "Mecab" in type(tokenizer).__name__:
            tokenizer = type(tokenizer)
        return _rebuilt, (type(self), type(self.tool), settings, tokenizer, self.pair)


def reference_count(references: Sequence[Text]) -> int:
    """How many references each segment has. As in sacreBLEU, -1 means that it varies."""
    counts = set(map(len, _lines_by_references(references))) or {len(references)}
    return counts.pop() if len(counts) == 1 else -1


def _lines_by_references(references: Sequence[Text]) -> dict[tuple[int, ...], list[int]]:
    """The lines that have each choice of the references; empty if every line has them all."""
    groups: dict[tuple[int, ...], list[int]] = {}
    if any(segment is ABSENT for text in references for segment in text):
        for line, segments in enumerate(zip(*references, strict=True)):
            present = tuple(n for n, segment in enumerate(segments) if segment is not ABSENT)
            groups.setdefault(present, []).append(line)
    return groups


def _rebuilt(
    kind: type, tool_kind: type, settings: dict[str, Any], tokenizer: Any, pair: Pair
) -> Any:
    tool: Any = object.__new__(tool_kind)
    vars(tool).update(settings, tokenizer=tokenizer() if isinstance(tokenizer, type) else tokenizer)
    return kind(tool, pair)


def _count_batch(metric: OverlapMetric, references: list[Text], outputs: list[Text]) -> Array:
    """Statistics by output and segment. A translation that an earlier output has is copied."""
    count = metric.counter(references)
    row_of_translation: list[dict[str, int]] = [{} for _ in references[0]]
    tables = []
    rows_of_outputs = []
    counted = 0
    for output in outputs:
        new_lines = [n for n, segment in enumerate(output) if segment not in row_of_translation[n]]
        for row, line in enumerate(new_lines, counted):
            row_of_translation[line][output[line]] = row
        if new_lines:
            tables.append(count(pick(output, new_lines), np.array(new_lines)))
            counted += len(new_lines)
        rows_of_outputs.append([row_of_translation[n][segment] for n, segment in enumerate(output)])
    return np.concatenate(tables)[rows_of_outputs]
