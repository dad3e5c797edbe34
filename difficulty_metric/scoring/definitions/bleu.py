"""BLEU."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sacrebleu

from difficulty_metric.arrays import Array
from difficulty_metric.inputs.segments import Text
from difficulty_metric.scoring.definition import Definition, Direction, Kind
from difficulty_metric.scoring.ngrams import NgramIndex, ngram_totals
from difficulty_metric.scoring.overlap import Counter, OverlapMetric
from difficulty_metric.scoring.scales import RatioScale
from difficulty_metric.scoring.words import splitter, word_numberer


class Bleu(OverlapMetric):
    """Columns: output length, reference length, matches by order, n-grams by order."""

    name = "bleu"
    seconds_a_character = 2e-7

    @staticmethod
    def standard_tool(language: str) -> Any:
        return sacrebleu.BLEU(trg_lang=language)

    @property
    def unusual_settings(self) -> str | None:
        """Calibrated for 4-grams of words or subwords, or of characters where words are short."""
        other_units = ("13a", "intl", "none") if self.pair.unspaced else ("char",)
        if self.tool.max_ngram_order != 4 or self.tool.tokenizer_signature in other_units:
            return "with these settings"
        return None

    def counter(self, references: Sequence[Text]) -> Counter:
        split = splitter(self.tool)
        number_words = word_numberer()
        order = self.tool.max_ngram_order
        numbered = [number_words(list(map(split, reference))) for reference in references]
        index = NgramIndex(numbered, order)
        # In ascending order, so that of two lengths that are equally close the shorter is taken.
        reference_sizes = np.sort(np.column_stack([sizes for _, sizes in numbered]))

        def count(segments: list[str], lines: Array) -> Array:
            tokens, sizes = number_words(list(map(split, segments)))
            closest = np.abs(reference_sizes[lines] - sizes[:, None]).argmin(axis=1)
            matches = index.matches((tokens, sizes), lines)
            totals = ngram_totals(sizes, order)
            return np.column_stack([sizes, reference_sizes[lines, closest], matches, totals])

        return count


DEFINITIONS = [
    Definition(
        "bleu",
        Kind.OVERLAP,
        Direction.HIGHER,
        other_names="sacrebleu",
        scale=RatioScale(0, 100),
        usual_range=(0, 100.001),
        limits=(0, 100),
        make=Bleu.standard,
    )
]
