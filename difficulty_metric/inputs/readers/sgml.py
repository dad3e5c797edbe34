"""The SGML of WMT's older test sets and of NIST's mteval: one `<seg>` for each segment."""

import re
from collections.abc import Iterator
from dataclasses import replace

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader
from difficulty_metric.inputs.units import Contents, Field, Role, Unit
from difficulty_metric.inputs.xml_stream import root_name
from difficulty_metric.languages import stated_language

_OPENING = re.compile(
    r"\s*(?:<[?!][^>]*>\s*|<mteval\b[^>]*>\s*)*<(?:(?:src|ref|tst)set\b|doc\s[^>]*docid=|seg\s+id=)",
    re.IGNORECASE,
)
_TAG = re.compile(r"<(doc|seg|(?:src|ref|tst)set)(\s[^<>]*?)?(/?)>|</seg>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(\w+)=(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ROLES = {"src": [Role.SOURCE], "ref": [Role.REFERENCE], "tst": [Role.OUTPUT]}
_ENTITY = re.compile(r"&(amp|lt|gt|quot|apos);")
_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


def recognises(file: InputFile) -> bool:
    is_other_xml = root_name(file) not in (None, "mteval", "srcset", "refset", "tstset", "doc")
    return not is_other_xml and bool(_OPENING.match("\n".join(file.head)))


def read(file: InputFile) -> Contents:
    """A field for the source, and one for each reference or system, such as ref.A."""
    fields: dict[str, Field] = {}
    units: dict[tuple[str | None, str], Unit] = {}
    of_set: dict[str, str] = {}
    of_document: dict[str, str] = {}
    kind, place = "text", 0
    for name, attributes, text in _elements(file):
        if name.endswith("set"):
            kind, of_set = name.removesuffix("set"), attributes
        elif name == "doc":
            of_document, place = attributes, 0
        else:
            place += 1
            field = _field(kind, of_set | of_document)
            fields.setdefault(field.name, field)
            document, own_id = of_document.get("docid"), attributes.get("id", str(place))
            unit = units.setdefault((document, own_id), Unit({}, len(units) + 1, own_id, document))
            if field.name in unit.texts:
                raise InputError(
                    f"{file} is SGML with segment {own_id} of the document {document} twice. "
                    "If it holds several references or systems, give each its own sysid."
                )
            unit.texts[field.name] = text
    if not units:
        raise InputError(f"{file} is SGML without any <seg>.")
    sides = list(fields.values())
    if all(len(unit.texts) == 1 for unit in units.values()):
        # One text can have any role: WMT's source for one direction is the other's reference.
        sides = [replace(sides[0], roles=list(Role))]
        for unit in units.values():
            unit.texts[sides[0].key] = unit.texts.popitem()[1]
    pair = stated_language(of_set.get("srclang")), stated_language(of_set.get("trglang"))
    return Contents("SGML", iter(units.values()), lambda _: sides, pair=pair)


def _field(kind: str, attributes: dict[str, str]) -> Field:
    language = stated_language(attributes.get("srclang" if kind == "src" else "trglang"))
    author = None if kind == "src" else attributes.get("refid") or attributes.get("sysid")
    name = f"{kind}.{author}" if author else kind
    return Field(name, _ROLES.get(kind, ()), language)


def _elements(file: InputFile) -> Iterator[tuple[str, dict[str, str], str]]:
    """Each one's name, attributes and text. The format is not XML: a bare & or < is text."""
    content = "\n".join(file.lines())
    open_segment = None
    for tag in _TAG.finditer(content):
        name, _, is_empty = tag.groups("")
        if (open_segment is None) != bool(name):
            raise _unpaired(file, content, (open_segment or tag).start())
        if open_segment:
            yield "seg", _attributes(open_segment), _text(content[open_segment.end() : tag.start()])
            open_segment = None
        elif name.lower() == "seg" and not is_empty:
            open_segment = tag
        else:
            yield name.lower(), _attributes(tag), ""
    if open_segment:
        raise _unpaired(file, content, open_segment.start())


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    return {name.lower(): "".join(values) for name, *values in _ATTRIBUTE.findall(tag[2] or "")}


def _text(markup: str) -> str:
    one_line = markup.replace("\n", " ").strip()
    return _ENTITY.sub(lambda entity: _CHARACTERS[entity[1]], one_line)


def _unpaired(file: InputFile, content: str, position: int) -> InputError:
    line = content.count("\n", 0, position) + 1
    return InputError(f"{file}, line {line}: this SGML's <seg> and </seg> do not pair up.")


READER = TextReader(recognises, read)
