"""Refuse a source or reference that still has the marks of a subword model or a tokenizer.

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
"""The share for spaces in Japanese, where real text has some in place of commas."""


class _Mark(NamedTuple):
    description: str
    pattern: str
    share_of_lines: float


_MARKS = [
    _Mark("has the subword marks @@", r"@@(?<=[^\s@]@@)(?= |$)", THROUGHOUT),
    _Mark("has the subword marks ▁", r"▁(?<!▁▁)[^\s▁]", THROUGHOUT),
    _Mark("has the subword marks ##", r"##(?<=\w ##)[^\W\d]", THROUGHOUT),
    _Mark("has the subword marks ￭", "￭", THROUGHOUT),
    _Mark("is tokenized, with @-@ for hyphens", " @-@ ", HERE_AND_THERE),
    _Mark(
        "is tokenized, with &apos; or &quot;", r"&apos;(?: |(?<= &apos;))| &quot; ", HERE_AND_THERE
    ),
    _Mark("is tokenized, with spaces between Japanese words", " [のにをはがでと] ", MOST),
]


def check_no_marks(lines: list[str], name: str) -> None:
    for mark in _MARKS:
        pattern = re.compile(mark.pattern)
        counts = [len(pattern.findall(line)) for line in lines]
        marked_lines = sum(map(bool, counts))
        if sum(counts) >= FEWEST_MARKS and marked_lines >= mark.share_of_lines * len(lines):
            raise InputError(
                f"Cannot use {name}: it {mark.description}, which would be read as difficulty. "
                "Give the text as it was before it was cut up."
            )
