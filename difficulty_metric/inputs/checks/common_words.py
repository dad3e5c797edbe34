"""A quick guess at a text's language, from the share of each language's commonest words in it."""

import json
import re
import unicodedata
from collections import Counter
from functools import cache

from difficulty_metric.storage import DATA

TABLE = DATA / "common-words.json"
FEWEST_DISTINCT = 8
"""A text with fewer of a language's common words does not show that language."""

ALIKE = [
    {"bs", "hr", "sr"},
    {"da", "nb", "nn", "no"},
    {"fil", "tl"},
    {"id", "ms"},
    {"ltg", "lv"},
    {"wuu", "yue", "zh"},
]
"""Languages that neither common words nor the identifier tell apart in all of their scripts, or
of which one's code covers the other."""

_UNSPACED = r"\u0e00-\u109f\u1780-\u17ff\u3040-\ud7ff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963\u0980-\u0dff])+")


def alike(language: str) -> set[str]:
    """The language, and those that pass for it."""
    return next((group for group in ALIKE if language in group), {language})


def count_words(lines: list[str]) -> Counter[str]:
    """Words in lower case. In a script without spaces, each character counts as one."""
    return Counter(_WORD.findall(unicodedata.normalize("NFC", " ".join(lines)).lower()))


@cache
def common_words() -> dict[str, list[str]]:
    """By language."""
    table = json.loads(TABLE.read_text(encoding="utf-8"))
    return {language: words.split() for language, words in table.items()}


def language_shares(lines: list[str]) -> dict[str, float]:
    """For each language that the lines show, the share of their words that are common in it."""
    counts = count_words(lines)
    total = counts.total()
    shares = {}
    for language, words in common_words().items():
        present = [counts[word] for word in words if word in counts]
        if len(present) >= FEWEST_DISTINCT:
            shares[language] = sum(present) / total
    return shares


def likeliest_language(lines: list[str]) -> str | None:
    """The language with the largest share, or the first of those that pass for it."""
    shares = language_shares(lines)
    return min(alike(max(shares, key=shares.__getitem__))) if shares else None


def shows_language(lines: list[str], language: str) -> bool:
    """Whether the language is in the table, and the lines have its common words."""
    words = common_words().get(language, [])
    return len(count_words(lines).keys() & words) >= FEWEST_DISTINCT
