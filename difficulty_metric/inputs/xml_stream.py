"""XML as a stream of elements. No entity is expanded, and nothing is fetched."""

import codecs
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_CHUNK = 1 << 16
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)
_OPENING = re.compile(r"\s*<(?:\?xml\s|!DOCTYPE\s|(?:\w+:)?(?:xliff|tmx|dataset)(?:[\s>]|$))")
_ELEMENT = re.compile(r"<(?:\w+:)?(\w+)")
_CONTROL = re.compile(r"&#(?:x0*([1-8bcef]|1[0-9a-f])|0*([1-8]|1[124-9]|2\d|3[01]));", re.I)
_WORDS_HYPHENS = {0x1E: "-", 0x1F: ""}
"""Word's non-breaking and optional hyphen, which Trados passes on though XML forbids them."""


def root_name(file: InputFile) -> str | None:
    """The name of the outermost element; None if the file does not start as XML does."""
    if b"<" not in file.start:
        return None
    start = _start(file)
    if not _OPENING.match(start):
        return None
    root = _ELEMENT.search(start)
    return root[1] if root else ""


def name_of(element: "Element") -> str:
    """The element's name without its namespace, which tools often get wrong or leave out."""
    return element.tag.rpartition("}")[2]


def iter_elements(file: InputFile, format_name: str, *names: str) -> Iterator["Element"]:
    """Each element of these names, once it is whole. It is freed when the next is asked for."""
    from lxml import etree

    if "<!ENTITY" in _start(file):
        raise InputError(
            f"{file} is {format_name} that defines entities, which are never expanded. "
            "Write their text in their place."
        )
    parser: Any = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        huge_tree=True,  # Trados puts the whole original document into one element.
        recover=True,  # Only from an undeclared prefix: _check stops at all else.
    )
    try:
        for chunk in _chunks(file):
            parser.feed(chunk)
            _check(parser, file, format_name)
            for _, element in parser.read_events():
                yield element
                _free(element)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _malformed(file, format_name, error.lineno or 1, error.msg) from error
    _check(parser, file, format_name)


def _start(file: InputFile) -> str:
    try:
        return _COMMENT.sub("", file.start.decode(_encoding(file), "replace")).lstrip("\ufeff")
    except (LookupError, UnicodeError):
        return file.start.decode("latin-1")


def _encoding(file: InputFile) -> str:
    """What the file says of itself comes before --encoding, which may be meant for other files."""
    if file.start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    by_first_bytes = {b"<\0": "utf-16-le", b"\0<": "utf-16-be", codecs.BOM_UTF8[:2]: "utf-8"}
    if encoding := by_first_bytes.get(file.start[:2]):
        return encoding
    if not (declared := _DECLARED.match(file.start)):
        return file.encoding
    name = declared[1].decode().lower()
    if not name.startswith("utf"):
        return name
    # A file that was saved again keeps its old declaration.
    is_utf8 = "\ufffd" not in file.start.decode("utf-8", "replace")[:-1]
    return "utf-8" if is_utf8 else file.encoding


def _chunks(file: InputFile) -> Iterator[bytes]:
    encoding = _encoding(file)
    lines_read = 0
    try:
        with file.text(encoding) as text:
            chunk = text.read(_CHUNK).lstrip("\ufeff \t\r\n")
            while chunk:
                # A character reference must not be cut in two.
                while "&" in chunk[-8:] and (more := text.read(8)):
                    chunk += more
                lines_read += chunk.count("\n")
                yield _CONTROL.sub(_allowed_character, chunk).encode()
                chunk = text.read(_CHUNK)
    except UnicodeError as error:
        raise file.undecodable(error, lines_read, encoding) from error


def _allowed_character(reference: re.Match[str]) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return _WORDS_HYPHENS.get(code, " ")


def _check(parser: Any, file: InputFile, format_name: str) -> None:
    for error in parser.feed_error_log:
        if error.level_name == "FATAL" or "ENTITY" in error.type_name:
            raise _malformed(file, format_name, error.line, error.message)


def _malformed(file: InputFile, format_name: str, line: int, cause: str) -> InputError:
    return InputError(
        f"{file}, line {line}: this {format_name} is cut short or is not well-formed XML "
        f"({cause.strip()}). Export it again."
    )


def _free(element: "Element") -> None:
    """Drop the element's content, and all that came before it."""
    element.clear()
    while (parent := element.getparent()) is not None:
        while element.getprevious() is not None:
            del parent[0]
        element = parent
