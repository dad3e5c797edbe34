"""Read a text or a score file, in whichever format a reader recognises."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile, display_name
from difficulty_metric.inputs.markup import FORMATTING, PLACEHOLDER, without_markup
from difficulty_metric.inputs.readers import ScoreReader, TextReader, find_reader
from difficulty_metric.inputs.scores import Scores, parse_score
from difficulty_metric.inputs.segments import within_limit
from difficulty_metric.inputs.stated_languages import Languages
from difficulty_metric.inputs.structured import StructuredFile
from difficulty_metric.inputs.units import Contents, Field, Role
from difficulty_metric.storage import StrPath

_UNITS_READ_AHEAD = 1000
"""Enough to show a file's source. Its first MT or reference may come anywhere."""


class Segment(NamedTuple):
    """A segment, and where its file has it. Plain text has neither ids nor documents."""

    text: str
    id: str | None = None
    """The file's own id for it, or else its row in a table or its place among the units."""
    document: str | None = None
    written: str | None = None
    """With its tags and placeholders, if `text` lacks some. An inline code shows as {}."""


@dataclass
class SegmentStream:
    """A text that is read as it is iterated over, once."""

    segments: Iterator[Segment]
    pair: str | None
    """As given or as the file states it, such as 'en-de'. It may be the source language alone."""
    notes: list[str] = field(default_factory=list)
    """What was skipped or is missing. It is complete once all segments are read."""
    missing: int = 0
    """How many segments so far are empty only because their unit lacks this side."""

    def __iter__(self) -> Iterator[Segment]:
        return self.segments


def stream_segments(
    path: StrPath, role: str | None = "source", pair: str | None = None, encoding: str = "utf-8"
) -> SegmentStream:
    """The segments of a file, a .gz file, '-' or FILE:FIELD, with their ids and documents.

    `role` is 'source', 'reference' or 'output', and picks the field where it leaves no doubt.
    `pair` may be a source language alone; a file that states other languages is refused.
    """
    languages = Languages.given(pair)
    file = InputFile.named(path, encoding)
    contents = find_reader(TextReader, file).read(file)
    if not isinstance(contents, Contents):
        return SegmentStream(map(Segment, contents), str(languages) or None)
    return _stream(file, contents, role, languages)


def _stream(
    file: InputFile, contents: Contents, role: str | None, languages: Languages
) -> SegmentStream:
    own_role = _as_role(role)
    ahead = _UNITS_READ_AHEAD if own_role is Role.SOURCE else None
    structured = StructuredFile(file, contents, ahead)
    side = structured.choose(file.field, own_role, languages, [])
    if own_role is not Role.SOURCE:
        languages.source = languages.source or structured.source_language
    else:
        # This file is the only one, so a target that contradicts the given pair is an error.
        languages.state(Role.OUTPUT, structured.target_language(languages.source), str(file))
    stream = SegmentStream(iter(()), str(languages) if languages.source else None)
    stream.segments = _segments(structured, side, stream)
    return stream


def _as_role(role: str | None) -> Role | None:
    if role is not None and role not in list(Role):
        raise InputError(f"The role is 'source', 'reference' or 'output', not {role!r}.")
    return Role(role) if role else None


def _segments(file: StructuredFile, side: Field, stream: SegmentStream) -> Iterator[Segment]:
    """A unit that lacks this side gives an empty segment, so that a file's sides stay aligned."""
    given = skipped = 0
    for unit in file.units():
        if not unit.translate:
            skipped += unit.has_text
            continue
        text = file.text(unit, side)
        given += 1
        stream.missing += text is None
        text = text or ""
        plain = without_markup(text) if file.contents.has_markup else text
        written = None if plain == text else text.replace(FORMATTING, "").replace(PLACEHOLDER, "{}")
        yield Segment(plain, unit.label, unit.document, written)
    if not given:
        raise file.nothing_to_translate()
    stream.notes += file.skipped_notes(skipped)
    if side.note:
        stream.notes.append(f"{file.name} {side.note}")
    if stream.missing:
        stream.notes.append(
            f"Segments that have no {side.name} in {file.name} are empty: {stream.missing:,}."
        )


def read_lines(
    path: StrPath, encoding: str = "utf-8", *, role: str | None = None, pair: str | None = None
) -> list[str]:
    """The text of all segments of a file, a .gz file, '-' or FILE:FIELD."""
    file = InputFile.named(path, encoding)
    contents = find_reader(TextReader, file).read(file)
    if not isinstance(contents, Contents):
        return within_limit(contents, str(file))
    stream = _stream(file, contents, role, Languages.given(pair))
    lines = within_limit(map(attrgetter("text"), stream), display_name(path))
    if stream.missing:
        warnings.warn(
            f"{path} lacks {stream.missing:,} of its {len(lines):,} segments, which are read as "
            "empty and would lower a score. read_texts leaves them out of every text.",
            stacklevel=2,
        )
    return lines


def read_verbatim(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """All lines of a file that may have columns, such as document ids or several references."""
    return within_limit(InputFile(path, encoding).lines(), display_name(path))


def read_scores(path: StrPath, segments: int, source: str, encoding: str = "utf-8") -> Scores:
    """Each system's scores for a test set of `segments` lines, whose source is called `source`."""
    file = InputFile.named(path, encoding)
    if file.field:
        cells = stream_segments(path, None, encoding=encoding)
        scores = {"": [parse_score(cell.text, f"{path}, segment {cell.id}") for cell in cells]}
    else:
        scores = find_reader(ScoreReader, file).read(file, segments)
    for system, values in scores.items():
        if len(values) != segments:
            whose = f" for {system}" if system else ""
            raise InputError(
                f"{path} has {len(values)} scores{whose} but {source} has {segments} lines."
            )
    return scores
