"""Choose a structured file's field: the one that is named, or that a role leaves no doubt of."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.column_names import plain_name, roles_named
from difficulty_metric.inputs.stated_languages import Languages
from difficulty_metric.inputs.units import Field, Role
from difficulty_metric.languages import same_language, stated_language

_MOST_LISTED = 12
_NO_MT = (
    " A file that keeps no MT beside its target, as Trados's do not, needs the job as it was "
    "before post-editing for the output."
)


@dataclass(frozen=True)
class Fields:
    """A file's fields, and what messages call the file and its format."""

    every: Sequence[Field]
    file: str
    format: str
    prefix: str = ""
    """What stands before a field's name in FILE:FIELD, which is a workbook's sheet."""

    def choose(
        self,
        name: str | None,
        role: Role | None,
        languages: Languages,
        taken: Collection[Field] = (),
    ) -> Field:
        """`taken` are the fields that already have another role, so that this one is not theirs."""
        matches = self._named(name, languages) if name else self.for_role(role, languages, taken)
        if len(matches) == 1:
            return matches[0]
        if matches:
            wanted = repr(name) if name else f"the {role or 'text'}"
            cause = f"in which {wanted} could be {_listed(matches)}"
        elif name:
            cause = f"with no field {name!r}. It has {_listed(self.every)}"
        else:
            language = f" in '{languages.of(role)}'" if role and languages.of(role) else ""
            cause = f"with no field that is plainly the {role or 'text'}{language}. "
            cause += f"It has {_listed(self.every)}"
        wants_mt = name == "mt" or (not name and role is Role.OUTPUT)
        if self.format == "XLIFF" and wants_mt and not matches:
            raise InputError(f"{self.file} is {self.format} {cause}.{_NO_MT}")
        texts = matches or [field for field in self.every if not field.needs_naming] or self.every
        example = f", such as {self.file}:{self.prefix}{texts[-1].name}" if texts else ""
        raise InputError(f"{self.file} is {self.format} {cause}. Name one as FILE:FIELD{example}.")

    def for_role(
        self, role: Role | None, languages: Languages, taken: Collection[Field] = ()
    ) -> list[Field]:
        """All that could have the role: by their names, by their language, or as the only text."""
        texts = [field for field in self.every if not field.needs_naming]
        free = [field for field in texts if field not in taken]
        if role is None:
            return free
        by_role = [field for field in free if role in field.roles]
        if role is Role.REFERENCE:
            # Beside a post-edit or a reference, a target is what was delivered for it.
            by_role = [field for field in by_role if len(field.roles) == 1] or by_role
        by_language = [field for field in free if not field.roles and field.language]
        if language := languages.of(role):
            for fields in (by_role, by_language):
                if fitting := [own for own in fields if _may_be_in(own, language)]:
                    return fitting
        elif role is not Role.SOURCE and not by_role:
            # With the source's language known, any other is the translation's.
            others = [own for own in by_language if own.language != languages.source]
            by_role = others if languages.source else []
        is_only_text = len(texts) == 1 and list(texts[0].roles) != [Role.SOURCE]
        return by_role or (free if is_only_text else [])

    def _named(self, name: str, languages: Languages) -> list[Field]:
        """The first way of reading the name that finds anything."""
        plain = plain_name(name)
        language = stated_language(name) if len(name) == 2 and not roles_named(name) else None
        in_language = [own for own in self.every if language and own.language == language]
        readings = (
            [field for field in self.every if field.name == name],
            [field for field in self.every if plain_name(field.name) == plain],
            [field for field in self.every if name in field.other_names],
            [field for field in self.every if plain in map(plain_name, field.name.split(".", 1))],
            [field for field in in_language if not field.needs_naming],
        )
        if matches := next(filter(None, readings), None):
            return matches
        role = {"source": Role.SOURCE, "target": Role.REFERENCE}.get(plain)
        fields = self.for_role(role, languages) if role else []
        return [field for field in fields if field.roles or field.language]


def _may_be_in(field: Field, language: str) -> bool:
    return field.language is None or same_language(field.language, language)


def _listed(fields: Sequence[Field]) -> str:
    names = [field.name for field in fields]
    if len(names) > _MOST_LISTED:
        names[_MOST_LISTED:] = [f"{len(names) - _MOST_LISTED} more"]
    if len(names) < 2:
        return f"only {names[0]}" if names else "no text"
    return ", ".join(names)
