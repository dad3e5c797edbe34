"""Translations of one source by name, as Python callers give them."""

from collections.abc import Mapping, Sequence
from typing import Any

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.text import as_segments, check_same_length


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
