"""Translations of one source by name, checked, and what to say about them."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.segments import as_segments, check_same_length


def as_named_texts(texts: Any, argument: str, source: Sequence[str]) -> dict[str, list[str]]:
    """The translations, each checked as a file's lines are and as long as the source."""
    if not isinstance(texts, Mapping):
        raise InputError(
            f"{argument} must map names to lists of strings, such as "
            f"{{'system': [segment 1, segment 2, ...]}}, not {type(texts).__name__}."
        )
    checked = {name: as_segments(text, f"The text {name}") for name, text in texts.items()}
    check_same_length({"the source": source} | {f"The text {n}": t for n, t in checked.items()})
    return checked


def text_notes(source: Sequence[str], texts: Sequence[tuple[str, Sequence[str]]]) -> list[str]:
    """A note for each text with empty segments, copies of the source or decomposed accents."""
    notes = []
    for name, text in [("The source", source), *texts]:
        if empty := sum(not segment.strip() for segment in text):
            notes.append(f"{name} has {empty:,} empty segment(s). They count in the length ratio.")
        if not all(unicodedata.is_normalized("NFC", segment) for segment in text):
            notes.append(f"{name} has decomposed characters. Indicators use the composed form.")
    for name, text in texts:
        copies = sum(a.split() == b.split() != [] for a, b in zip(source, text, strict=True))
        if 2 * copies > len(source):
            notes.append(f"{name} mostly copies the source ({copies:,} of {len(source):,} lines).")
    return notes
