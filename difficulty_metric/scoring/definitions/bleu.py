"""BLEU."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sacrebleu

from difficulty_metric.arrays import Array
from difficulty_metric.errors import missing_extra
from difficulty_metric.inputs.segments import Text
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.definition import Definition, Direction, Kind, Settings, Tool, Units
from difficulty_metric.scoring.ngrams import NgramIndex, ngram_totals
from difficulty_metric.scoring.options import preset
from difficulty_metric.scoring.overlap import Counter, OverlapMetric
from difficulty_metric.scoring.scales import RatioScale
from difficulty_metric.scoring.subwords import SUBWORD_TOKENIZERS, SubwordTokenizer
from difficulty_metric.scoring.words import BleuTokens


class Bleu(OverlapMetric):
    """Columns: output length, reference length, matches by order, n-grams by order."""

    name = "bleu"
    seconds_a_character = 8e-8

    @staticmethod
    def build_tool(language: str, settings: Settings) -> Any:
        tokenizer = settings.get("tok")
        subwords = SUBWORD_TOKENIZERS.get(tokenizer or "")
        smoothing, _, amount = settings.get("smooth", "exp").rstrip("]").partition("[")
        try:
            tool = sacrebleu.BLEU(
                lowercase=settings.get("case") == "lc",
                tokenize="none" if subwords else tokenizer,
                smooth_method=smoothing,
                smooth_value=float(amount) if amount else None,
                effective_order=settings.get("eff") == "yes",
                trg_lang=language,
            )
        except RuntimeError as error:
            extra = (tokenizer or language).removesuffix("-mecab")
            raise missing_extra(extra, f"BLEU with the {extra}-mecab tokenizer") from error
        if subwords:
            tool.tokenizer = SubwordTokenizer(subwords)
            tool.tokenizer_signature = subwords
        return tool

    @property
    def unusual_settings(self) -> str | None:
        """Calibrated for 4-grams of words or subwords, or of characters where words are short."""
        settings = {"tok": self.tool.tokenizer_signature}
        if self.tool.max_ngram_order != 4 or _counts_other_units(settings, self.pair):
            return "with these settings"
        return None

    def counter(self, references: Sequence[Text]) -> Counter:
        tokenize = BleuTokens(self.tool)
        order = self.tool.max_ngram_order
        numbered = [tokenize(reference) for reference in references]
        index = NgramIndex(numbered, order)
        # In ascending order, so that of two lengths that are equally close the shorter is taken.
        reference_sizes = np.sort(np.column_stack([sizes for _, sizes in numbered]))

        def count(segments: list[str], lines: Array) -> Array:
            tokens, sizes = tokenize(segments)
            closest = np.abs(reference_sizes[lines] - sizes[:, None]).argmin(axis=1)
            matches = index.matches((tokens, sizes), lines)
            totals = ngram_totals(sizes, order)
            return np.column_stack([sizes, reference_sizes[lines, closest], matches, totals])

        return count


def _counts_other_units(settings: Settings, pair: Pair) -> bool:
    other_units = ("13a", "intl", "none") if pair.unspaced else ("char",)
    return settings.get("tok") in other_units


def _counts_words(settings: Settings) -> bool:
    return not settings.get("tok", "13a").startswith(("char", "spm", "spbleu", "flores"))


_OPTIONS = {
    "tok": ["13a", "intl", "char", "none", "zh", "ja-mecab", "ko-mecab", *SUBWORD_TOKENIZERS],
    "case": ["mixed", "lc"],
    "smooth": ["exp", "none", "floor[0.10]", "add-k[1.00]"],
    "eff": ["no", "yes"],
}
_BLEU = Definition(
    "bleu",
    Kind.OVERLAP,
    Direction.HIGHER,
    other_names="sacrebleu",
    scale=RatioScale(0, 100),
    usual_range=(0, 100.001),
    limits=(0, 100),
    make=Bleu.standard,
    tool=Tool(sacrebleu.BLEU, Bleu, Bleu.build_tool, _OPTIONS),
    units=Units.PERCENT,
    can_be_under_one_percent=True,
    counts_words=_counts_words,
    unusual_settings=_counts_other_units,
    title="BLEU",
)
DEFINITIONS = [
    _BLEU,
    preset(_BLEU, "spbleu", "spBLEU", {"tok": ["flores200", "flores101", "spm", "spbleu-1k"]}),
]
