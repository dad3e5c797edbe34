"""TMX, the format of translation memories. Each language is a field."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.inline import inline_text
from difficulty_metric.inputs.readers import TextReader
from difficulty_metric.inputs.units import Contents, Field, Unit, keys_of
from difficulty_metric.inputs.xml_stream import iter_elements, root_name
from difficulty_metric.languages import stated_language

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_DOCUMENT_PROPERTIES = ("x-document", "document", "x-filename", "filename", "x-file", "file")


def recognises(file: InputFile) -> bool:
    root = root_name(file)
    return root == "tmx" or (not root and file.suffix == ".tmx")


def read(file: InputFile) -> Contents:
    elements = iter_elements(file, "TMX", "tu")
    first = next(elements, None)
    if first is None:
        raise InputError(f"{file} is TMX without any translation unit.")
    header = first.getroottree().getroot().find("{*}header")
    source = stated_language(None if header is None else header.get("srclang"))
    pair = source or stated_language(first.get("srclang")), None
    return Contents("TMX", _units(chain([first], elements)), _fields, has_markup=True, pair=pair)


def _fields(units: Sequence[Unit]) -> list[Field]:
    """A memory serves in either direction, so it is the pair that gives them their roles."""
    return [Field(code, language=stated_language(code)) for code in keys_of(units)]


def _units(elements: Iterator["Element"]) -> Iterator[Unit]:
    for number, element in enumerate(elements, 1):
        texts: dict[str, str] = {}
        for variant in element.iterchildren("{*}tuv"):
            code = variant.get(_LANGUAGE) or variant.get("lang") or "und"
            texts.setdefault(code.lower(), inline_text(next(variant.iterchildren("{*}seg"), None)))
        yield Unit(texts, number, element.get("tuid"), _document(element))


def _document(unit: "Element") -> str | None:
    for prop in unit.iterchildren("{*}prop"):
        if prop.get("type", "").lower() in _DOCUMENT_PROPERTIES:
            return prop.text
    return None


READER = TextReader(recognises, read)
