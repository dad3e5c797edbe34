"""What a structured file holds: units, each with a text in several fields."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from difficulty_metric.inputs.markup import without_markup


class Role(StrEnum):
    """What a text is wanted for."""

    SOURCE = auto()
    REFERENCE = auto()
    OUTPUT = auto()


TRANSLATIONS = (Role.REFERENCE, Role.OUTPUT)


class Origin(Enum):
    """What first filled a unit's target."""

    ENGINE = auto()
    MEMORY = auto()


class Unit(NamedTuple):
    """One segment in all the file's fields: a row, a JSON object or a translation unit."""

    texts: dict[str, str]
    """By the field's key. A field that the unit lacks has no entry."""
    number: int
    """Its row or line, or in XML its place among the units, from 1."""
    id: str | None = None
    document: str | None = None
    translate: bool = True
    """False if it is marked not to translate, or holds nothing to translate."""
    is_draft: bool = False
    """Whether its target is marked as not yet confirmed."""
    is_untouched: bool = False
    """Whether its target is a draft, and is still as the engine gave it."""
    origin: Origin | None = None
    protected: Sequence[str] = ()
    """The spans that are marked not to translate, which its texts no longer have."""

    @property
    def label(self) -> str:
        """What a user can find it by."""
        return self.id or str(self.number)

    @property
    def has_text(self) -> bool:
        """False for a blank row, or a unit that only holds a document's structure."""
        return any(without_markup(text).strip() for text in self.texts.values())


class Absence(Enum):
    """What it means that a unit lacks a field."""

    UNTRANSLATED = auto()
    """As an output that is an empty segment. As a source or reference it is none at all."""
    NOT_ASKED = auto()
    """The engine never got the unit, as when a translation memory filled it."""
    DAMAGE = auto()


@dataclass(frozen=True)
class Field:
    """A column or side of a file."""

    name: str
    roles: Collection[Role] = ()
    """Those that the format, or the column's name, gives it."""
    language: str | None = None
    absence: Absence = Absence.UNTRANSLATED
    other_names: Collection[str] = ()
    needs_naming: bool = False
    """Whether it is read only as FILE:FIELD, as a column of ids or numbers is."""
    stored_as: str = ""
    note: str = ""
    """What a user should know of it, after the file's name."""

    @property
    def key(self) -> str:
        """Its key in a unit's texts."""
        return self.stored_as or self.name


@dataclass(frozen=True)
class Contents:
    """A structured file, open for reading."""

    format: str
    """As a message names it."""
    units: Iterator[Unit]
    fields: Callable[[Sequence[Unit]], list[Field]]
    """The fields, judging by the units that have been read."""
    has_markup: bool = False
    """Whether it is a localisation format, whose tags and placeholders are not text."""
    is_preprocessed: bool = False
    """Whether its source is as a model got it, so that it may differ from other copies."""
    usual_role: Role | None = None
    """The role to read it in, where the caller has none."""
    pair: tuple[str | None, str | None] = (None, None)
    """The source and target language, where the file states them apart from its fields."""


def keys_of(units: Sequence[Unit]) -> list[str]:
    """The keys that any of the units has, in order of first appearance."""
    return list(dict.fromkeys(key for unit in units for key in unit.texts))
