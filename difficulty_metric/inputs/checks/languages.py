"""Refuse test sets whose references, or whose sources, are plainly in different languages."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from difficulty_metric.arrays import Array, unit
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.storage import cached, digest

LINES_IDENTIFIED = 60
"""The longest lines vote, as short ones are often misjudged."""
FEWEST_LINES = 5
"""Fewer lines are too few votes."""
SURE_SHARE = 0.8
"""The share of the votes that settles a text's language."""
ALIKE = 0.31
"""WMT's texts in two languages never have word profiles as close as this."""
_BUCKETS = 2**16
_WORD = re.compile(r"[\u3040-\ud7ff]|[^\W\d]+")


def check_one_language(testsets: Sequence[TestSet]) -> None:
    _check_side("target", {t.name: t.references[0] for t in testsets if t.references})
    _check_side("source", {t.name: t.source for t in testsets})


def _check_side(side: str, texts: Mapping[str, Text]) -> None:
    if len(texts) < 2:
        return
    excerpts = {name: long_lines(text) for name, text in texts.items()}
    excerpts = {name: lines for name, lines in excerpts.items() if len(lines) >= FEWEST_LINES}
    if len(excerpts) < 2:
        return
    # Loading the identifier takes as long as a leaderboard, so texts that look alike skip it.
    profiles = unit(np.array([_profile(lines) for lines in excerpts.values()]))
    if (profiles @ profiles.T).min() < ALIKE:
        _refuse_mixture(side, excerpts)


def long_lines(text: Text) -> list[str]:
    """The lines that best show a text's language."""
    lines = sorted(set(text[:: len(text) // 600 + 1]), key=lambda line: (-len(line), line))
    return [unicodedata.normalize("NFC", line[:300]).lower() for line in lines[:LINES_IDENTIFIED]]


def _profile(lines: list[str]) -> Array:
    """Root counts of hashed words."""
    words = _WORD.findall(" ".join(lines))
    hashes = [zlib.crc32(word.encode(errors="replace")) % _BUCKETS for word in words]
    return np.sqrt(np.bincount(np.array(hashes, dtype=int), minlength=_BUCKETS))


def votes(lines: list[str]) -> Counter[str]:
    """How many of the lines the identifier gives to each language."""

    def identify() -> Array:
        import py3langid

        return np.array([py3langid.classify(line.encode(errors="replace"))[0] for line in lines])

    return Counter(cached("languages", digest(lines), identify).tolist())


def _sure_language(counts: Counter[str]) -> str | None:
    """The language that has nearly all the votes, if one has."""
    ((language, count),) = counts.most_common(1)
    return language if count >= SURE_SHARE * counts.total() else None


def _refuse_mixture(side: str, excerpts: dict[str, list[str]]) -> None:
    counts = {name: votes(lines) for name, lines in excerpts.items()}
    sure = {name: language for name in counts if (language := _sure_language(counts[name]))}
    for one, language in sure.items():
        for other, other_language in sure.items():
            if not counts[other][language] and not counts[one][other_language]:
                raise InputError(
                    f"The {side} language of {one} looks like '{language}', and that of {other} "
                    f"like '{other_language}'. Scores compare only within one language pair: "
                    "make a leaderboard for each."
                )
