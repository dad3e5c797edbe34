"""Refuse a source or reference that still has the marks of a tool, such as a subword model.

Spaces around punctuation are not among them: the estimator splits punctuation off anyway.
"""

import re
from typing import NamedTuple

from difficulty_metric.errors import InputError

FEWEST_MARKS = 3
"""So that one mention in a very short text is not taken for a habit."""
THROUGHOUT = 0.1
"""The share of lines with a subword mark. A text may mention one, but a cut text is full of it."""
HERE_AND_THERE = 0.02
"""The share for a mark that stands for a hyphen or a quote, which only some lines have."""
MOST = 0.5
"""The share for a mark that a tool puts in every line, and that real text has in some."""


class _Mark(NamedTuple):
    description: str
    pattern: str
    share_of_lines: float = THROUGHOUT
    remedy: str = "Give the text as it was before it was cut up."


_CONTINUATION = "[\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore") + "]"
"""The later bytes of a character in UTF-8, read as Latin-1 or as cp1252."""
_TAKE_OUT = "Take them out of every file."

_SUBWORD_MARKS = [
    _Mark("has the subword marks @@", r"@@(?<=[^\s@]@@)(?= |$)"),
    _Mark("has the subword marks ▁", r"▁(?<!▁▁)[^\s▁]"),
    _Mark("has the subword marks ##", r"##(?<=\w ##)[^\W\d]"),
    _Mark("has the subword marks ￭", "￭"),
    _Mark("has the subword marks Ġ", r"Ġ\S+ Ġ\S+ Ġ"),
    _Mark("has the subword marks </w>", "</w> "),
]
_MARKS = [
    *_SUBWORD_MARKS,
    _Mark("is tokenized, with @-@ for hyphens", " @-@ ", HERE_AND_THERE),
    _Mark(
        "is tokenized, with &apos; or &quot;", r"&apos;(?: |(?<= &apos;))| &quot; ", HERE_AND_THERE
    ),
    _Mark("is tokenized, with spaces between Japanese words", " [のにをはがでと] ", MOST),
    _Mark(
        "has a model's language tags or prompts, such as >>deu<<",
        r"^(?:>>\w+<<|<2\w+>|__\w+__ |\[?[a-z]{2,3}_(?:[A-Z]{2}|[A-Z][a-z]{3})\]? "
        r"|[Tt]ranslate (?:from )?\w+ (?:in)?to \w+: )",
        MOST,
        _TAKE_OUT,
    ),
    _Mark(
        "has a model's special tokens, such as </s>",
        r"(?:</s>|<pad>|<eos>|\[SEP\]|<\|\w+\|>)\s*$",
        MOST,
        _TAKE_OUT,
    ),
    _Mark(
        "has the inline tags of XLIFF or TMX, such as <g id=...>",
        r"""<(?:g|x|bx|ex|ph|pc|sc|ec|bpt|ept|it|mrk) (?:[^<>]{0,80} )?(?:m?id|i|x)=["']""",
        remedy=_TAKE_OUT,
    ),
    _Mark(
        r"has escapes such as \u00e4 in place of letters",
        r"\\(?:u[0-9a-fA-F]{4}|x[89a-f][0-9a-f])",
        remedy="Save the text itself, not its form in JSON or Python.",
    ),
    _Mark(
        "is UTF-8 that was read in another encoding, as in Ã¤ for ä",
        f"[ÂÃÄÅÎÐÑ×ØÙ]{_CONTINUATION}|â[€\x80]|[à-é]{_CONTINUATION}{{2}}[à-é]{_CONTINUATION}",
        remedy="Check --encoding, or save the file again from its original.",
    ),
]


def check_no_marks(lines: list[str], name: str) -> None:
    if mark := _first_mark(lines, _MARKS):
        raise InputError(
            f"Cannot use {name}: it {mark.description}, which would distort the result. "
            f"{mark.remedy}"
        )


def subword_marks(lines: list[str]) -> str | None:
    """The subword marks that the lines are full of, as the rest of a sentence."""
    mark = _first_mark(lines, _SUBWORD_MARKS)
    return mark.description if mark else None


def _first_mark(lines: list[str], marks: list[_Mark]) -> _Mark | None:
    for mark in marks:
        pattern = re.compile(mark.pattern)
        counts = [len(pattern.findall(line)) for line in lines]
        marked_lines = sum(map(bool, counts))
        if sum(counts) >= FEWEST_MARKS and marked_lines >= mark.share_of_lines * len(lines):
            return mark
    return None
