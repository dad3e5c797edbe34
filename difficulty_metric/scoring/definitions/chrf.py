"""chrF and chrF++."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sacrebleu

from difficulty_metric.arrays import Array, codepoints
from difficulty_metric.inputs.segments import Text
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.definition import Definition, Direction, Kind, Settings, Tool, Units
from difficulty_metric.scoring.ngrams import NgramIndex, Tokens, ngram_totals
from difficulty_metric.scoring.options import preset
from difficulty_metric.scoring.overlap import Counter, OverlapMetric
from difficulty_metric.scoring.scales import RatioScale
from difficulty_metric.scoring.words import Vocabulary


class Chrf(OverlapMetric):
    """Columns, for each order in turn: output n-grams, reference n-grams, matches."""

    name = "chrf"
    seconds_a_character = 8e-8

    @staticmethod
    def build_tool(language: str, settings: Settings) -> Any:
        return sacrebleu.CHRF(
            char_order=int(settings.get("nc", 6)),
            word_order=int(settings.get("nw", 0)),
            beta=int(settings.get("beta", 2)),
            lowercase=settings.get("case") == "lc",
            whitespace=settings.get("space") == "yes",
            eps_smoothing=settings.get("eff") == "no",
        )

    @property
    def unusual_settings(self) -> str | None:
        numbers = {"nc": self.tool.char_order, "nw": self.tool.word_order, "beta": self.tool.beta}
        settings = {key: f"{number:g}" for key, number in numbers.items()}
        return "with these settings" if _is_unusual(settings, self.pair) else None

    def counter(self, references: Sequence[Text]) -> Counter:
        tool = self.tool
        number_words = Vocabulary()
        orders = [tool.char_order, tool.word_order] if tool.word_order else [tool.char_order]

        def characters_and_words(text: Text) -> list[Tokens]:
            text = [tool._preprocess_segment(segment) for segment in text]
            characters = text if tool.whitespace else ["".join(s.split()) for s in text]
            if not tool.word_order:
                return [codepoints(characters)]
            words = [tool._remove_punctuation(segment) for segment in text]
            return [codepoints(characters), number_words(words)]

        indexes = [
            list(map(_Reference, characters_and_words(reference), orders))
            for reference in references
        ]

        def count(segments: list[str], lines: Array) -> Array:
            units = characters_and_words(segments)
            tables = []
            for reference in indexes:
                parts = [
                    index.columns(tokens, lines)
                    for index, tokens in zip(reference, units, strict=True)
                ]
                tables.append(np.hstack(parts))
            return self._best_reference(tables)

        return count

    def _best_reference(self, tables: list[Array]) -> Array:
        """Each segment's row against the reference that gives it the highest score."""
        if len(tables) == 1:
            return tables[0]
        scores = [list(map(self.tool._compute_f_score, table.tolist())) for table in tables]
        best: Array = np.array(tables)[np.argmax(scores, axis=0), np.arange(len(tables[0]))]
        return best


class _Reference:
    """One reference's character n-grams, or its word n-grams."""

    def __init__(self, tokens: Tokens, order: int) -> None:
        self._order = order
        self._index = NgramIndex([tokens], order)
        self._totals = ngram_totals(tokens[1], order)

    def columns(self, output: Tokens, lines: Array) -> Array:
        reference_totals = self._totals[lines]
        # sacreBLEU counts no output n-grams of an order that the reference is too short for.
        output_totals = ngram_totals(output[1], self._order) * (reference_totals > 0)
        matches = self._index.matches(output, lines)
        return np.stack([output_totals, reference_totals, matches], -1).reshape(len(lines), -1)


def _is_unusual(settings: Settings, pair: Pair) -> bool:
    calibrated = {"nc": ["6"], "nw": ["0", "1", "2"], "beta": ["2"]}
    return any(settings[key] not in calibrated[key] for key in settings.keys() & calibrated)


_OPTIONS = {
    "nc": list("123456789"),
    "nw": list("01234"),
    "beta": list("123"),
    "case": ["mixed", "lc"],
    "space": ["no", "yes"],
    "eff": ["yes", "no"],
}
_CHRF = Definition(
    "chrf",
    Kind.OVERLAP,
    Direction.HIGHER,
    other_names="chrf2",
    scale=RatioScale(0, 100),
    usual_range=(1, 100.001),
    limits=(0, 100),
    make=Chrf.standard,
    tool=Tool(sacrebleu.CHRF, Chrf, Chrf.build_tool, _OPTIONS),
    units=Units.PERCENT,
    variant=lambda settings: "chrf++" if settings.get("nw") == "2" else None,
    unusual_settings=_is_unusual,
    title="chrF",
)
DEFINITIONS = [
    _CHRF,
    preset(_CHRF, "chrf++", "chrF++", {"nw": ["2"]}, other_names=r"chrf2\+\+|chrfpp"),
]
