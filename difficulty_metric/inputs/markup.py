"""Take inline tags and placeholders out of a segment.

Every engine copies them, so they would lift a score. They also look like rare words, which would
make a segment seem hard.
"""

import re
from collections.abc import Sequence

FORMATTING = "\ufff9"
"""Stands for a tag that may lie inside a word, such as the start of bold type."""
PLACEHOLDER = "\ufffc"
"""Stands for a code that takes the place of a word or a break."""

_ATTRIBUTES = r"""(?:\s+[\w:.-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+?))*\s*"""
_PLACEHOLDERS = [
    r"<ph\b[^<>]*>[^<]*</ph>",
    rf"<[\w:.-]+{_ATTRIBUTES}/>",
    rf"</?(?i:br|p|div|li|[ou]l|t[dhr]|h[1-6r]|img){_ATTRIBUTES}>",
    r"&nbsp;",
    r"\{\{ ?[\w.$-]+ ?\}\}",  # {{name}}
    r"[$%]?\{[\w.$-]*(?:[:,!][^{}]{1,40})?\}",  # {0}, {name}, ${name}, {price:.2f}
    r"%[A-Z][A-Z_]+%",  # %NAME%
    r"%(?<!\d%)(?:\d+\$|\(\w+\))?\d*(?:\.\d+)?(?:l{0,2}[sdiuf]|@)(?![A-Za-z0-9])",  # %s, %1$d
]
_FORMATTING = [
    r"<(bpt|ept|it)\b[^<>]*>[^<]*</\1>",
    rf"</?(?:[A-Za-z][\w:.-]*|\d+){_ATTRIBUTES}>",
    r"\{[\w^]{1,4}>|<[\w^]{1,4}\}",  # Phrase: {1>bold<1}
    r"\[\d+\}|\{\d+\]",  # memoQ: [1}bold{2]
]
# These stay strings, so that text without markup does not wait for them to compile.
_PLACEHOLDER = "|".join(_PLACEHOLDERS)
_TAG = "|".join([*_FORMATTING, FORMATTING])
_NUMBERED = r"%[1-9](?![\d$]|[.,]\d)"
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u3000-\u9fff]"
_BETWEEN_WORDS = (
    rf"{PLACEHOLDER}(?:(?<={_SPACED_LETTER}.)|(?<=[.,:;!?].)){PLACEHOLDER}*+(?={_SPACED_LETTER})"
)
_BEFORE_PUNCTUATION = rf" {PLACEHOLDER}+(?=[.,:;!?)])"

_SIGN_OF_MARKUP = re.compile(f"[<{{%&}}{FORMATTING}{PLACEHOLDER}]")


def without_markup(segment: str) -> str:
    """The segment's text alone. One without markup stays as it is.

    >>> without_markup("Hello {name}, click <b>Save</b>.<br/>Then wait %d seconds.")
    'Hello, click Save. Then wait seconds.'
    """
    if not _SIGN_OF_MARKUP.search(segment):
        return segment
    text = re.sub(_PLACEHOLDER, PLACEHOLDER, segment)
    text = re.sub(_TAG, "", text)
    # Placeholders count from %1. Without that one, %5 is a percentage, as Turkish writes it.
    if "%1" in text and "%1" in re.findall(_NUMBERED, text):
        text = re.sub(_NUMBERED, PLACEHOLDER, text)
    if PLACEHOLDER in text:
        text = re.sub(_BETWEEN_WORDS, " ", text)
        text = re.sub(_BEFORE_PUNCTUATION, "", text)
        text = text.replace(PLACEHOLDER, "")
    return segment if text == segment else re.sub("  +", " ", text).strip(" ")


def is_only_markup(segment: str) -> bool:
    """Whether the segment has tags or placeholders, and nothing else."""
    return bool(segment.strip()) and not without_markup(segment).strip()


def without_spans(text: str, spans: Sequence[str]) -> str:
    """The text with a placeholder for each span. An engine copies them, but not their marks.

    >>> without_spans("Proben mit Pro", ["Pro"]) == f"Proben mit {PLACEHOLDER}"
    True
    """
    for span in spans:
        whole_words = rf"(?<![A-Za-z]){re.escape(span)}(?![A-Za-z])"
        text = re.sub(whole_words, PLACEHOLDER, text, count=1)
    return text
