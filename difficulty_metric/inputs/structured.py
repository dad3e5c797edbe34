"""A structured file whose fields are known, from which the texts are taken."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.fields import Fields
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.markup import is_only_markup
from difficulty_metric.inputs.segments import MAX_CHARACTERS, too_long
from difficulty_metric.inputs.stated_languages import Languages
from difficulty_metric.inputs.units import Absence, Contents, Field, Role, Unit

_LINE_BREAK = re.compile(r"\r?\n\s*")


class StructuredFile:
    """It reads `ahead` units to learn the fields, or all of them if that is None."""

    def __init__(self, file: InputFile, contents: Contents, ahead: int | None) -> None:
        self.name = str(file)
        self.contents = contents
        self.first_units = list(islice(contents.units, ahead))
        if not self.first_units:
            raise InputError(f"{file} is {contents.format.rstrip(',')} without any segment.")
        prefix = f"{file.sheet}!" if file.sheet else ""
        self.fields = Fields(contents.fields(self.first_units), self.name, contents.format, prefix)
        sources = self.fields.for_role(Role.SOURCE, Languages(contents.pair[0]))
        has_source = len(sources) == 1 and (
            list(sources[0].roles) == [Role.SOURCE] or (not sources[0].roles and contents.pair[0])
        )
        self.source = sources[0] if has_source else None
        """The field that the file itself has as its source, if it says."""

    def units(self) -> Iterator[Unit]:
        """Every unit. One whose source is only tags or placeholders has nothing to translate."""
        units = chain(self.first_units, self.contents.units)
        if not (self.source and self.contents.has_markup):
            return units
        key = self.source.key
        return (
            unit._replace(translate=False) if is_only_markup(unit.texts.get(key, "")) else unit
            for unit in units
        )

    def choose(
        self, name: str | None, role: Role | None, languages: Languages, taken: list[Field]
    ) -> Field:
        """The field for a role. Its language, if the file states it, is added to `languages`."""
        role = role or (None if name else self.contents.usual_role)
        likely = Languages(languages.source or self.contents.pair[0], languages.target)
        field = self.fields.choose(name, role, likely, taken)
        if role:
            languages.state(role, field.language, self.name)
        return field

    def other_languages(self, language: str | None) -> list[str]:
        """The languages that the file states beside this one."""
        stated = [self.contents.pair[1], *(field.language for field in self.fields.every)]
        return [other for other in dict.fromkeys(stated) if other and other != language]

    def text(self, unit: Unit, field: Field) -> str | None:
        """The unit's text in a field, on one line and with its markup; None if it has none."""
        text = unit.texts.get(field.key)
        if text is None:
            if field.absence is Absence.DAMAGE:
                raise InputError(
                    f"{self.name}, line {unit.number}: this {self.contents.format} has no text in "
                    f"the field {field.name!r}. It has: {', '.join(unit.texts) or 'no field'}."
                )
            return None
        if len(text) > MAX_CHARACTERS:
            raise too_long(f"{self.name}, segment {unit.id or unit.number}", MAX_CHARACTERS)
        return _LINE_BREAK.sub(" ", text) if "\n" in text else text
