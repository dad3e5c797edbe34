"""An XLIFF file of either version, as units."""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import TYPE_CHECKING

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.units import TRANSLATIONS, Contents, Field, Role, Unit
from difficulty_metric.inputs.xliff import version_1, version_2
from difficulty_metric.inputs.xliff.suggestions import suggestion_fields
from difficulty_metric.inputs.xml_stream import iter_elements, name_of
from difficulty_metric.languages import stated_language

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_Languages = tuple[str | None, str | None]


def read_contents(file: InputFile) -> Contents:
    elements = iter_elements(file, "XLIFF", "trans-unit", "unit")
    first = next(elements, None)
    if first is None:
        raise InputError(f"{file} is XLIFF without any translation unit.")
    languages = source_language, target_language = _languages(_file_of(first))

    def fields(units: Sequence[Unit]) -> list[Field]:
        sides = [Field("source", [Role.SOURCE], source_language)]
        if any("target" in unit.texts for unit in units):
            sides.append(Field("target", TRANSLATIONS, target_language))
        return sides + suggestion_fields(units, target_language)

    units = _units(chain([first], elements), languages, file)
    return Contents("XLIFF", units, fields, has_markup=True, pair=languages)


def _units(elements: Iterator["Element"], languages: _Languages, file: InputFile) -> Iterator[Unit]:
    """Each <file> is a document."""
    numbers = count(1)
    last_file, document = None, None
    for element in elements:
        if (own_file := _file_of(element)) is not last_file:
            _check_same_languages(_languages(own_file), languages, file)
            last_file, document = own_file, own_file.get("original") or own_file.get("id")
        version = version_2 if name_of(element) == "unit" else version_1
        for segment in version.segments_of(element):
            yield segment.as_unit(next(numbers), document)


def _file_of(unit: "Element") -> "Element":
    return next(unit.iterancestors("{*}file"), unit)


def _languages(element: "Element") -> _Languages:
    """XLIFF 1.2 states them for each <file>, and XLIFF 2 once for all."""
    root = element.getroottree().getroot()
    source = element.get("source-language") or root.get("srcLang")
    target = element.get("target-language") or root.get("trgLang")
    return stated_language(source), stated_language(target)


def _check_same_languages(own: _Languages, first: _Languages, file: InputFile) -> None:
    if any(one and other and one != other for one, other in zip(own, first, strict=True)):
        pairs = ["-".join(filter(None, pair)) for pair in (first, own)]
        raise InputError(f"{file} holds both {pairs[0]} and {pairs[1]}. Export each pair alone.")
