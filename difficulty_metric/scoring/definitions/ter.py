"""TER."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sacrebleu

from difficulty_metric.arrays import Array
from difficulty_metric.inputs.segments import Text
from difficulty_metric.languages import UNSPACED, Pair
from difficulty_metric.scoring.definition import Definition, Direction, Kind, Settings, Tool, Units
from difficulty_metric.scoring.overlap import Counter, OverlapMetric
from difficulty_metric.scoring.scales import Scale

_IDEOGRAPHS = r"[\u4e00-\u9fff]+"
_STAND_IN = "\u4e00"


class Ter(OverlapMetric):
    """Columns: edits to the closest reference, mean reference length."""

    name = "ter"
    higher_is_better = False
    seconds_a_character = 2e-6

    @staticmethod
    def build_tool(language: str, settings: Settings) -> Any:
        if_unspaced = "yes" if language in UNSPACED else "no"
        return sacrebleu.TER(
            normalized=settings.get("norm", if_unspaced) == "yes",
            no_punct=settings.get("punct") == "no",
            asian_support=settings.get("asian", if_unspaced) == "yes",
            case_sensitive=settings.get("case") == "mixed",
        )

    @property
    def unusual_settings(self) -> str | None:
        if self.pair.unspaced and not (self.tool.normalized and self.tool.asian_support):
            return (
                "with these settings "
                "(it has --ter-normalized --ter-asian-support for this language)"
            )
        return None

    def counter(self, references: Sequence[Text]) -> Counter:
        from difficulty_metric.scoring.edits import Reference, count_edits

        prepare = self._prepared
        # sacreBLEU tokenizes a reference twice, and normalization is not idempotent.
        by_line = [
            [Reference(prepare(prepare(segment)).split()) for segment in segments]
            for segments in zip(*references, strict=True)
        ]

        def row(segment: str, line: int) -> tuple[int, float]:
            words = prepare(segment).split()
            candidates = by_line[line]
            edits = min(count_edits(words, candidate) for candidate in candidates)
            return edits, sum(len(candidate.words) for candidate in candidates) / len(candidates)

        def count(segments: list[str], lines: Array) -> Array:
            return np.array(list(map(row, segments, lines)))

        return count

    def _prepared(self, segment: str) -> str:
        """sacreBLEU's tokens. Its rules treat all ideographs alike, so one can stand for a run."""
        prepare: Callable[[str], str] = self.tool._preprocess_segment
        if not (self.tool.normalized and self.tool.asian_support):
            return prepare(segment)
        runs = iter(re.findall(_IDEOGRAPHS, segment))
        tokens = prepare(re.sub(_IDEOGRAPHS, _STAND_IN, segment))
        return re.sub(_STAND_IN, lambda _: " ".join(next(runs)), tokens)


def _leaves_text_uncut(settings: Settings, pair: Pair) -> bool:
    return pair.unspaced and "no" in (settings.get("norm"), settings.get("asian"))


_OPTIONS = {
    "case": ["lc", "mixed"],
    "norm": ["no", "yes"],
    "punct": ["yes", "no"],
    "asian": ["no", "yes"],
}
DEFINITIONS = [
    Definition(
        "ter",
        Kind.OVERLAP,
        Direction.ERRORS,
        scale=Scale(high=0),
        usual_range=(-1000, 0),
        limits=(None, 0),
        make=Ter.standard,
        tool=Tool(sacrebleu.TER, Ter, Ter.build_tool, _OPTIONS),
        units=Units.PERCENT,
        counts_words=lambda settings: True,
        unusual_settings=_leaves_text_uncut,
        title="TER",
    )
]
