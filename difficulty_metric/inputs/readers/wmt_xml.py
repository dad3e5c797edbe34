"""The XML of WMT's test sets and submissions since 2021."""

from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader
from difficulty_metric.inputs.units import Contents, Field, Role, Unit
from difficulty_metric.inputs.xml_stream import iter_elements, name_of, root_name
from difficulty_metric.languages import stated_language

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_ROLES = {"src": Role.SOURCE, "ref": Role.REFERENCE, "hyp": Role.OUTPUT}


def recognises(file: InputFile) -> bool:
    return root_name(file) == "dataset"


def read(file: InputFile) -> Contents:
    """The fields are src, ref.TRANSLATOR and hyp.SYSTEM."""
    fields: dict[str, Field] = {}
    return Contents("WMT XML", _units(file, fields), lambda _: list(fields.values()))


def _units(file: InputFile, fields: dict[str, Field]) -> Iterator[Unit]:
    """It adds to `fields` as it meets them."""
    numbers = count(1)
    for document in iter_elements(file, "WMT XML", "doc"):
        by_id: dict[str, dict[str, str]] = {}
        for side in document.iterchildren(*_ROLES):
            name = _add_field(side, fields)
            for place, segment in enumerate(side.iter("seg"), 1):
                texts = by_id.setdefault(segment.get("id", str(place)), {})
                if name in texts:
                    raise InputError(
                        f"{file}, line {segment.sourceline}: {name} has this segment's id twice "
                        "in one document."
                    )
                texts[name] = "".join(map(str, segment.itertext()))
        for own_id, texts in by_id.items():
            yield Unit(texts, next(numbers), own_id, document.get("id"))


def _add_field(side: "Element", fields: dict[str, Field]) -> str:
    """The field's name. A file with several target languages has them in its later names."""
    kind = name_of(side)
    author = None if kind == "src" else side.get("translator") or side.get("system")
    language = stated_language(side.get("lang") or side.get("language"))
    name = f"{kind}.{author}" if author else kind
    if name in fields and language and fields[name].language not in (language, None):
        name = f"{name}.{language}"
    fields.setdefault(name, Field(name, [_ROLES[kind]], language))
    return name


READER = TextReader(recognises, read)
