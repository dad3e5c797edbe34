"""The SGML of WMT's older test sets and of NIST's mteval: one `<seg>` for each segment."""

import re
from collections.abc import Iterator

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader
from difficulty_metric.inputs.readers.xml_document import LOCALISATION_SUFFIXES

_OPENING = re.compile(
    r"\s*(?:<[?!][^>]*>\s*|<mteval\b[^>]*>\s*)*<(?:(?:src|ref|tst)set\b|doc\s[^>]*docid=|seg\s+id=)",
    re.IGNORECASE,
)
_TAG = re.compile(r"<(doc|seg)(\s[^<>]*?)?(/?)>|</seg>", re.IGNORECASE)
_DOCUMENT = re.compile(r"""docid=("[^"]*"|'[^']*'|\S+)""", re.IGNORECASE)
_ENTITY = re.compile(r"&(amp|lt|gt|quot|apos);")
_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


def recognises(file: InputFile) -> bool:
    return file.suffix not in LOCALISATION_SUFFIXES and bool(_OPENING.match("\n".join(file.head)))


def read(file: InputFile) -> Iterator[str]:
    """The segments in the file's order. The format is not XML: a bare & or < is text."""
    content = "\n".join(file.lines())
    segments = []
    documents: set[str] = set()
    start = None
    for tag in _TAG.finditer(content):
        name, attributes, is_empty = tag.groups("")
        if (start is None) != bool(name):
            raise _unpaired(file, content, start or tag.start())
        if not name:
            segments.append(_text(content[start : tag.start()]))
            start = None
        elif name.lower() == "doc":
            _add_document(file, attributes, documents)
        elif is_empty:
            segments.append("")
        else:
            start = tag.end()
    if start is not None:
        raise _unpaired(file, content, start)
    if not segments:
        raise InputError(f"{file} is SGML without any <seg>.")
    return iter(segments)


def _text(markup: str) -> str:
    one_line = markup.replace("\n", " ").strip()
    return _ENTITY.sub(lambda entity: _CHARACTERS[entity[1]], one_line)


def _add_document(file: InputFile, attributes: str, documents: set[str]) -> None:
    for document in _DOCUMENT.findall(attributes):
        if document in documents:
            raise InputError(
                f"{file} is SGML with the document {document} twice, so it holds several "
                "references or systems. Give each a file of its own."
            )
        documents.add(document)


def _unpaired(file: InputFile, content: str, position: int) -> InputError:
    line = content.count("\n", 0, position) + 1
    return InputError(f"{file}, line {line}: this SGML's <seg> and </seg> do not pair up.")


READER = TextReader(recognises, read)
