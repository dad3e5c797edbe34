"""A file that is one JSON list or object, which is refused by name."""

import re
from collections.abc import Iterator

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader, not_plain_text

_OPENING = re.compile(r'\s*(?:\[\s*\{\s*"|[\[{] *\n\s*["\[]|\["[^\n]*"\]\s*$)')


def recognises(file: InputFile) -> bool:
    return bool(_OPENING.match("\n".join(file.head)))


def refuse(file: InputFile) -> Iterator[str]:
    raise not_plain_text(file, "JSON")


READER = TextReader(recognises, refuse)
