"""WMT's XML, XLIFF, TMX and other XML, which are refused by name."""

import re
from collections.abc import Iterator

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader, not_plain_text

_FORMATS = {"xliff": "XLIFF", "tmx": "TMX", "dataset": "WMT XML"}
_OPENING = re.compile(r"\s*<(?:\?xml\s|!DOCTYPE\s|(?:\w+:)?(?:xliff|tmx|dataset)(?:[\s>]|$))")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)
_ELEMENT = re.compile(r"<(?:\w+:)?(\w+)")
LOCALISATION_SUFFIXES = {".xlf": "XLIFF", ".xliff": "XLIFF", ".sdlxliff": "XLIFF", ".tmx": "TMX"}
"""These are known by suffix, as they are often UTF-16 or one very long line."""


def recognises(file: InputFile) -> bool:
    return file.suffix in LOCALISATION_SUFFIXES or bool(_OPENING.match(_start(file)))


def refuse(file: InputFile) -> Iterator[str]:
    if file.suffix in LOCALISATION_SUFFIXES:
        raise not_plain_text(file, LOCALISATION_SUFFIXES[file.suffix])
    root = _ELEMENT.search(_start(file))
    raise not_plain_text(file, _FORMATS.get(root[1] if root else "", "XML"))


def _start(file: InputFile) -> str:
    return _COMMENT.sub("", "\n".join(file.head))


READER = TextReader(recognises, refuse)
