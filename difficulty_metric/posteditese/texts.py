"""Translations of one source by name, checked, and what to say about them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.alignment import check_alignment
from difficulty_metric.inputs.checks.broken import find_fault
from difficulty_metric.inputs.checks.excerpts import excerpt, named_references
from difficulty_metric.inputs.checks.marks import check_no_marks
from difficulty_metric.inputs.checks.stated_pair import check_language, check_stated_pair
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text, as_segments, check_same_length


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
    """A note for each text with empty segments or decomposed accents."""
    notes = []
    for name, text in [("The source", source), *texts]:
        if empty := sum(not segment.strip() for segment in text):
            notes.append(f"{name} has {empty:,} empty segment(s). They count in the length ratio.")
        if not all(unicodedata.is_normalized("NFC", segment) for segment in text):
            notes.append(f"{name} has decomposed characters. Indicators use the composed form.")
    return notes


def check_measurable(testset: TestSet, texts: Iterable[Text]) -> None:
    """Stop at texts that would go to the wrong tagger, or at a reference that is no yardstick."""
    for name, text in [(testset.source_name, testset.source), *named_references(testset)]:
        check_no_marks(excerpt(text), name)
    check_stated_pair(testset)
    check_alignment(testset)
    if not testset.references:
        pooled = [line for text in texts for line in excerpt(text)]
        check_language(pooled, "the translated text", testset.pair.target)


def fault_notes(testset: TestSet, texts: Mapping[str, Text]) -> list[str]:
    """A note for each text that is not a real translation of the source."""
    faults = {name: find_fault(text, testset) for name, text in texts.items()}
    return [f"{name} {fault}." for name, fault in faults.items() if fault]
