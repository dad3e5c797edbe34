"""Take inline tags and placeholders out of a segment.

Every engine copies them, so they would lift a score. They also look like rare words, which would
make a segment seem hard.
"""

import re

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
_PLACEHOLDER = re.compile("|".join(_PLACEHOLDERS))
_TAG = re.compile("|".join([*_FORMATTING, FORMATTING]))
_NUMBERED = re.compile(r"%[1-9](?![\d$]|[.,]\d)")
_SIGN_OF_MARKUP = re.compile(f"[<{{%&}}{FORMATTING}{PLACEHOLDER}]")

_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u3000-\u9fff]"
_BETWEEN_WORDS = re.compile(
    rf"{PLACEHOLDER}(?:(?<={_SPACED_LETTER}.)|(?<=[.,:;!?].)){PLACEHOLDER}*+(?={_SPACED_LETTER})"
)
_BEFORE_PUNCTUATION = re.compile(rf" {PLACEHOLDER}+(?=[.,:;!?)])")
_SPACES = re.compile("  +")


def without_markup(segment: str) -> str:
    """The segment's text alone. One without markup stays as it is.

    >>> without_markup("Hello {name}, click <b>Save</b>.<br/>Then wait %d seconds.")
    'Hello, click Save. Then wait seconds.'
    """
    if not _SIGN_OF_MARKUP.search(segment):
        return segment
    text = _PLACEHOLDER.sub(PLACEHOLDER, segment)
    text = _TAG.sub("", text)
    # Placeholders count from %1. Without that one, %5 is a percentage, as Turkish writes it.
    if "%1" in text and "%1" in _NUMBERED.findall(text):
        text = _NUMBERED.sub(PLACEHOLDER, text)
    if PLACEHOLDER in text:
        text = _BETWEEN_WORDS.sub(" ", text)
        text = _BEFORE_PUNCTUATION.sub("", text)
        text = text.replace(PLACEHOLDER, "")
    return segment if text == segment else _SPACES.sub(" ", text).strip(" ")


def is_only_markup(segment: str) -> bool:
    """Whether the segment has tags or placeholders, and nothing else."""
    return bool(segment.strip()) and not without_markup(segment).strip()
