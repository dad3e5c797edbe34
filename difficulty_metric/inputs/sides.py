"""One text of a test set as its file has it, before it is lined up with the others."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from difficulty_metric.inputs.files import STDIN, InputFile, display_name
from difficulty_metric.inputs.readers import TextReader, find_reader
from difficulty_metric.inputs.readers.plain_text import no_fields
from difficulty_metric.inputs.segments import Text, within_limit
from difficulty_metric.inputs.stated_languages import Languages
from difficulty_metric.inputs.structured import StructuredFile
from difficulty_metric.inputs.units import TRANSLATIONS, Contents, Field, Role, Unit
from difficulty_metric.storage import StrPath


class Lines(NamedTuple):
    """Plain text that is already at hand, and what messages call it."""

    name: str
    segments: Text


Wanted = tuple[StrPath | Lines, Role | None]
"""A text and its role. Labels, such as document ids, have none."""


@dataclass
class Side:
    name: str
    role: Role | None
    texts: Sequence[str | None]
    """For each line or unit, skipped ones too. None where a unit lacks the field."""
    file: StructuredFile | None = None
    field: Field | None = None
    units: Sequence[Unit] = ()

    def at(self, rows: Sequence[int]) -> "Side":
        """The side with just these rows."""
        if rows == range(len(self.texts)):
            return self
        units = [self.units[row] for row in rows] if self.units else ()
        return replace(self, texts=[self.texts[row] for row in rows], units=units)

    def segments(self) -> list[str]:
        """Its texts, with an empty one for each that is absent."""
        return [text or "" for text in self.texts]

    def open_rows(self) -> Sequence[int]:
        """The places, from 0, of what is to be translated."""
        if not self.file:
            return range(len(self.texts))
        return [row for row, unit in enumerate(self.units) if unit.translate]


@dataclass
class TextFiles:
    """Gives the sides of files, and reads each file once."""

    encoding: str = "utf-8"
    stdin_has_columns: bool = False
    """Whether tabs on standard input divide texts, which the caller takes apart."""
    _read: dict[tuple[str, str | None], StructuredFile | Text] = field(default_factory=dict)

    def sides(self, wanted: Sequence[Wanted], languages: Languages) -> list[Side]:
        """In the order given. What the files state of their languages is added to `languages`."""
        sides: list[Side] = []
        for path, role in wanted:
            if isinstance(path, Lines):
                sides.append(Side(path.name, role, path.segments))
            else:
                sides.append(self._side(path, role, languages, sides))
        return _told_apart(sides)

    def _side(
        self, path: StrPath, role: Role | None, languages: Languages, earlier: list[Side]
    ) -> Side:
        file = InputFile.named(path, self.encoding)
        content = self._content(file)
        if not isinstance(content, StructuredFile):
            if file.field:
                raise no_fields(file)
            return Side(display_name(path), role, content)
        others = [side for side in earlier if side.file is content and side.role is not role]
        taken = [side.field for side in others if side.field]
        own = content.choose(file.field, role, languages, taken)
        texts = [content.text(unit, own) for unit in content.first_units]
        return Side(display_name(path), role, texts, content, own, content.first_units)

    def _content(self, file: InputFile) -> StructuredFile | Text:
        key = os.path.realpath(file.path), file.sheet
        if key not in self._read:
            file.may_have_columns = self.stdin_has_columns and file.path == STDIN
            contents = find_reader(TextReader, file).read(file)
            if isinstance(contents, Contents):
                self._read[key] = StructuredFile(file, contents, None)
            else:
                self._read[key] = within_limit(contents, str(file))
        return self._read[key]


def _told_apart(sides: list[Side]) -> list[Side]:
    """A file that is given by one name as both reference and output gets its fields' names."""
    references = {side.name for side in sides if side.role is Role.REFERENCE}
    shared = references & {side.name for side in sides if side.role is Role.OUTPUT}
    for side in sides:
        if side.field and side.name in shared and side.role in TRANSLATIONS:
            ending = f":{side.field.name}"
            side.name = side.name.removesuffix(ending) + ending
    return sides
