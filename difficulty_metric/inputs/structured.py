"""A structured file whose fields are known, from which the texts are taken."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.fields import Fields
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.markup import is_only_markup
from difficulty_metric.inputs.segments import MAX_CHARACTERS, too_long, within_limit
from difficulty_metric.inputs.stated_languages import Languages
from difficulty_metric.inputs.units import Absence, Contents, Field, Role, Unit
from difficulty_metric.languages import same_language

_LINE_BREAK = re.compile(r"\r?\n\s*")


class StructuredFile:
    """It reads `ahead` units to learn the fields, or all of them if that is None."""

    def __init__(self, file: InputFile, contents: Contents, ahead: int | None) -> None:
        self.name = str(file)
        self.contents = contents
        units = within_limit(islice(contents.units, ahead), self.name)
        if not units:
            raise InputError(f"{file} is {contents.format.rstrip(',')} without any segment.")
        prefix = f"{file.sheet}!" if file.sheet else ""
        self.fields = Fields(contents.fields(units), self.name, contents.format, prefix)
        sources = self.fields.for_role(Role.SOURCE, Languages(contents.pair[0]))
        has_source = len(sources) == 1 and (
            list(sources[0].roles) == [Role.SOURCE] or (not sources[0].roles and contents.pair[0])
        )
        self.source = sources[0] if has_source else None
        """The field that the file itself has as its source, if it says."""
        self.first_units = list(map(self._without_bare_markup, units))

    @property
    def source_language(self) -> str | None:
        return self.source.language if self.source else self.contents.pair[0]

    def units(self) -> Iterator[Unit]:
        """Every unit, once."""
        return chain(self.first_units, map(self._without_bare_markup, self.contents.units))

    def _without_bare_markup(self, unit: Unit) -> Unit:
        """A unit whose source is only tags or placeholders has nothing to translate."""
        if not (self.source and self.contents.has_markup):
            return unit
        is_bare = is_only_markup(unit.texts.get(self.source.key, ""))
        return unit._replace(translate=False) if is_bare else unit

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

    def target_language(self, source: str | None) -> str | None:
        """The language that the file states beside this source language, if there is just one."""
        if not source:
            return None
        stated = {self.contents.pair[1], *(field.language for field in self.fields.every)}
        others = [own for own in stated if own and not same_language(own, source)]
        return others[0] if len(others) == 1 else None

    def skipped_notes(self, count: int) -> list[str]:
        """For so many units with text that are marked not to translate."""
        note = f"Segments that {self.name} marks not to translate are skipped: {count:,}."
        return [note] if count else []

    def nothing_to_translate(self) -> InputError:
        return InputError(
            f"{self.name} has nothing to translate: every segment is locked, is marked not to "
            "translate, or holds only tags."
        )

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
            raise too_long(f"{self.name}, segment {unit.label}", MAX_CHARACTERS)
        return _LINE_BREAK.sub(" ", text) if "\n" in text else text
