"""BLEU, chrF and TER: sacreBLEU's tokenizers and formulas over statistics counted in bulk."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import sacrebleu

from difficulty_metric import parallel
from difficulty_metric.arrays import Array, codepoints, lengths
from difficulty_metric.errors import missing_extra
from difficulty_metric.inputs.runs import TestSet, pick
from difficulty_metric.languages import UNSPACED, Pair
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.ngrams import NgramIndex, Tokens, ngram_totals
from difficulty_metric.scoring.words import splitter, word_numberer
from difficulty_metric.storage import digest, load_cached, save_cached

_CHARACTERS_A_BATCH = 60_000

Counter = Callable[[list[str], Array], Array]
"""From some segments' hypotheses and their line numbers to their statistics."""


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
        try:
            return cls(cls._standard_tool(pair.target), pair)
        except RuntimeError as error:
            raise missing_extra(pair.target, f"BLEU for {pair}") from error

    @staticmethod
    @abstractmethod
    def _standard_tool(language: str) -> Any: ...

    @abstractmethod
    def _counter(self, references: Sequence[Sequence[str]]) -> Counter: ...

    def score(self, total: Array) -> float:
        return float(self.tool._compute_score_from_stats(total.tolist()).score)

    def weights(self, testset: TestSet) -> Array:
        return (
            np.mean([lengths(text) for text in testset.references or [testset.source]], axis=0) + 1
        )

    def signature(self, testset: TestSet) -> str:
        self.tool.num_refs = len(testset.references)
        return f"{self.name}|{self.tool.get_signature()}"

    def statistics(self, testset: TestSet, outputs: Sequence[Sequence[str]]) -> list[Array]:
        base = digest(self.signature(testset), repr(self._hidden_settings()), *testset.references)
        keys = [digest(base, output) for output in outputs]
        tables = {key: load_cached("statistics", key) for key in keys}
        missing = {key: out for key, out in zip(keys, outputs, strict=True) if tables[key] is None}
        if missing:
            computed = self.count(testset.references, list(missing.values()))
            for key, table in zip(missing, computed, strict=True):
                save_cached("statistics", key, table)
                tables[key] = table
        return [np.asarray(tables[key], dtype=float) for key in keys]

    def count(
        self, references: Sequence[Sequence[str]], outputs: Sequence[Sequence[str]]
    ) -> list[Array]:
        """The statistics of each output, without the cache."""
        sizes = lengths(references[0]) + 20
        batches = [
            (self, [text[rows] for text in references], [text[rows] for text in outputs])
            for rows in parallel.batches(sizes, self._batch_size(len(outputs)))
        ]
        seconds = sizes.sum() * len(outputs) * self.seconds_a_character
        done = parallel.run(_count_batch, batches, seconds, self.name)
        return list(np.concatenate(list(done), axis=1))

    def _batch_size(self, outputs: int) -> float:
        return min(_CHARACTERS_A_BATCH, 0.5 / (outputs * self.seconds_a_character))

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


def _rebuilt(
    kind: type, tool_kind: type, settings: dict[str, Any], tokenizer: Any, pair: Pair
) -> Any:
    tool: Any = object.__new__(tool_kind)
    vars(tool).update(settings, tokenizer=tokenizer() if isinstance(tokenizer, type) else tokenizer)
    return kind(tool, pair)


def _count_batch(
    metric: OverlapMetric, references: list[list[str]], outputs: list[list[str]]
) -> Array:
    """Statistics by output and segment. A translation that an earlier output has is copied."""
    counter = metric._counter(references)
    seen: list[dict[str, int]] = [{} for _ in references[0]]
    tables, rows, counted = [], [], 0
    for output in outputs:
        fresh = [line for line, segment in enumerate(output) if segment not in seen[line]]
        for row, line in enumerate(fresh, counted):
            seen[line][output[line]] = row
        if fresh:
            tables.append(counter(pick(output, fresh), np.array(fresh)))
            counted += len(fresh)
        rows.append([known[segment] for known, segment in zip(seen, output, strict=True)])
    return np.concatenate(tables)[rows]


class Bleu(OverlapMetric):
    """Columns: output length, reference length, matches by order, n-grams by order."""

    name = "bleu"
    seconds_a_character = 2e-7

    @staticmethod
    def _standard_tool(language: str) -> Any:
        return sacrebleu.BLEU(trg_lang=language)

    @property
    def family(self) -> str | None:
        """Calibrated for 4-grams of words or subwords, or of characters where words are short."""
        tokenizer = self.tool.tokenizer_signature
        unfit = ("13a", "intl", "none") if self.pair.unspaced else ("char",)
        return self.name if self.tool.max_ngram_order == 4 and tokenizer not in unfit else None

    def _counter(self, references: Sequence[Sequence[str]]) -> Counter:
        split, number, order = splitter(self.tool), word_numberer(), self.tool.max_ngram_order
        texts = [number(list(map(split, reference))) for reference in references]
        index = NgramIndex(texts, order)
        ascending = np.sort(np.column_stack([sizes for _, sizes in texts]))

        def counter(segments: list[str], lines: Array) -> Array:
            _, sizes = text = number(list(map(split, segments)))
            closest = ascending[lines, np.abs(ascending[lines] - sizes[:, None]).argmin(axis=1)]
            return np.column_stack(
                [sizes, closest, index.matches(text, lines), ngram_totals(sizes, order)]
            )

        return counter


class Chrf(OverlapMetric):
    """Columns, for each order in turn: output n-grams, reference n-grams, matches."""

    name = "chrf"
    seconds_a_character = 2e-7

    @staticmethod
    def _standard_tool(language: str) -> Any:
        return sacrebleu.CHRF()

    @property
    def family(self) -> str | None:
        return self.name if self.tool.char_order == 6 and self.tool.word_order <= 2 else None

    def _counter(self, references: Sequence[Sequence[str]]) -> Counter:
        tool, number = self.tool, word_numberer()
        orders = [tool.char_order, tool.word_order][: 2 if tool.word_order else 1]

        def levels(segments: Iterable[str]) -> list[Tokens]:
            text = list(map(tool._preprocess_segment, segments))
            found = [codepoints(text if tool.whitespace else ["".join(s.split()) for s in text])]
            if tool.word_order:
                found.append(number(list(map(tool._remove_punctuation, text))))
            return found

        indexes = [
            [
                (NgramIndex([text], order), ngram_totals(text[1], order))
                for text, order in zip(levels(reference), orders, strict=True)
            ]
            for reference in references
        ]

        def counter(segments: list[str], lines: Array) -> Array:
            texts, tables = levels(segments), []
            for reference in indexes:
                columns = []
                for text, order, (index, totals) in zip(texts, orders, reference, strict=True):
                    own = ngram_totals(text[1], order) * (totals[lines] > 0)
                    columns.append(np.stack([own, totals[lines], index.matches(text, lines)], -1))
                tables.append(np.concatenate(columns, axis=1).reshape(len(lines), -1))
            if len(tables) == 1:
                return tables[0]
            scores = [list(map(tool._compute_f_score, table.tolist())) for table in tables]
            best: Array = np.array(tables)[np.argmax(scores, axis=0), np.arange(len(lines))]
            return best

        return counter


class Ter(OverlapMetric):
    """Columns: edits to the closest reference, mean reference length."""

    name = "ter"
    higher_is_better = False
    seconds_a_character = 2e-6

    @staticmethod
    def _standard_tool(language: str) -> Any:
        unspaced = language in UNSPACED
        return sacrebleu.TER(normalized=unspaced, asian_support=unspaced)

    @property
    def family(self) -> str | None:
        segmented = self.tool.normalized and self.tool.asian_support
        return self.name if segmented or not self.pair.unspaced else None

    def _words(self, segment: str) -> list[str]:
        words: list[str] = self.tool._preprocess_segment(segment).split()
        return words

    def _counter(self, references: Sequence[Sequence[str]]) -> Counter:
        from difficulty_metric.scoring.edits import count_edits

        # sacreBLEU tokenizes a reference twice, and normalization is not idempotent.
        prepared = [
            [self._words(self.tool._preprocess_segment(segment)) for segment in segments]
            for segments in zip(*references, strict=True)
        ]

        def row(segment: str, line: int) -> tuple[int, float]:
            words, texts = self._words(segment), prepared[line]
            edits = min(count_edits(words, text) for text in texts)
            return edits, sum(map(len, texts)) / len(texts)

        return lambda segments, lines: np.array(list(map(row, segments, lines)))
