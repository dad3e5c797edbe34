"""A text is a list of segments. These are its limits, and the checks on a Python caller's."""

import math
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Sized
from itertools import islice
from typing import Any, TypeVar

from difficulty_metric.errors import InputError

MAX_CHARACTERS = 200_000
MAX_SEGMENTS = 1_000_000

Text = Sequence[str]
Item = TypeVar("Item")


class _Absent(str):
    __slots__ = ()

    def __reduce__(self) -> str:
        return "ABSENT"


ABSENT = _Absent()
"""A reference's segment that is None, or is blank where another reference has words. It reads as
blank, and `is` tells the two apart, because a blank that stands alone is scored against."""


def pick(text: Text, lines: Iterable[int]) -> list[str]:
    """These segments of a text, counted from 0.

    >>> pick(["a", "b", "c"], [2, 0])
    ['c', 'a']
    """
    return [text[line] for line in lines]


def normalized(segment: str) -> str:
    """The segment with composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", segment).split())


def check_same_length(texts: Mapping[str, Sized]) -> None:
    """Stop unless all the named texts have as many segments as the first."""
    first, *others = texts
    for name in others:
        if len(texts[name]) != len(texts[first]):
            raise different_lengths(name, texts[name], first, texts[first])


def different_lengths(name: str, text: Sized, other_name: str, other: Sized) -> InputError:
    """The error for two texts that should be parallel."""
    remedy = "They must hold the same segments, one a line, with LF or CRLF line ends."
    for own_name, own, rival in ((name, text, other), (other_name, other, text)):
        if _is_blank_from(len(rival), own):
            remedy = f"After line {len(rival)}, {own_name} has only blank lines. {remedy}"
    return InputError(f"{name} has {len(text)} lines but {other_name} has {len(other)}. {remedy}")


def _is_blank_from(line: int, text: Sized) -> bool:
    """Whether a text goes on after so many lines, with nothing but blank ones."""
    rest = text[line:] if isinstance(text, Sequence) else []
    return bool(rest) and all(isinstance(own, str) and not own.strip() for own in rest)


def checked_segments(text: Any, name: str) -> Iterator[str]:
    """A Python caller's text, segment by segment, checked as a file's lines are."""
    shape = f"{name} must be a list of strings, one for each segment"
    if not _is_listlike(text):
        raise InputError(f"{shape}, not {type(text).__name__}.")
    number = 0
    for number, segment in enumerate(text, 1):
        if not isinstance(segment, str):
            raise InputError(f"{shape}; item {number} is {type(segment).__name__}.")
        if len(segment) > MAX_CHARACTERS:
            raise too_long(f"{name}, segment {number}", MAX_CHARACTERS)
        yield segment
    if not number:
        raise InputError(f"{name} is empty.")


def as_segments(text: Any, name: str) -> list[str]:
    """`checked_segments` as a list."""
    return within_limit(checked_segments(text, name), name)


def as_references(references: Any, count: int) -> list[list[str]]:
    """A Python caller's references, in sacreBLEU's shape: a list of whole translations."""
    shape = (
        f"references must be a list of translations, each a list of {count} strings: "
        "[[segment 1, segment 2, ...]] for one reference"
    )
    if isinstance(references, str) or not isinstance(references, Iterable):
        raise InputError(f"{shape}.")
    texts = list(references)
    for text in texts:
        if not _is_listlike(text) or not isinstance(text, Collection):
            got = "a flat list" if isinstance(text, str) else f"a list of {type(text).__name__}"
            raise InputError(f"{shape}. Got {got}.")
        if len(text) != count:
            raise InputError(f"{shape}. Got {len(texts)} list(s), one of them of {len(text)}.")
    checked = [as_segments(map(_none_as_absent, text), "A reference") for text in texts]
    for line, segments in enumerate(zip(*checked, strict=True)):
        if segments[0] is ABSENT and all(segment is ABSENT for segment in segments):
            raise InputError(f"Segment {line + 1} is None in every reference. It needs one.")
        if len(checked) > 1 and any(segment.strip() for segment in segments):
            for reference in checked:
                if not reference[line].strip():
                    reference[line] = ABSENT
    return checked


def _is_listlike(text: Any) -> bool:
    """A set has no order, and a mapping or a DataFrame would give its keys."""
    is_other = isinstance(text, str | bytes | Mapping | set | frozenset) or hasattr(text, "columns")
    return isinstance(text, Iterable) and not is_other


def _none_as_absent(segment: Any) -> Any:
    """pandas turns None into NaN, or into its own NA."""
    is_nan = isinstance(segment, float) and math.isnan(segment)
    is_none = segment is None or is_nan or type(segment).__name__ == "NAType"
    return ABSENT if is_none else segment


def within_limit(stream: Iterable[Item], name: str) -> list[Item]:
    """A stream of segments as a list. One that is too long is refused before its end is read."""
    segments = list(islice(stream, MAX_SEGMENTS + 1))
    if len(segments) > MAX_SEGMENTS:
        raise InputError(f"{name} is past the limit of {MAX_SEGMENTS:,} segments. Split it.")
    return segments


def too_long(where: str, limit: int) -> InputError:
    """The error for a line that is past the limit."""
    return InputError(f"{where}: past the limit of {limit:,} characters a line. Split it.")
