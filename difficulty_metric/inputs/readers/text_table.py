"""A CSV or TSV table given where a text is expected, which is refused by name."""

import csv
import re
from collections.abc import Iterator

from difficulty_metric.inputs.files import STDIN, InputFile
from difficulty_metric.inputs.readers import TextReader, not_plain_text

FEWEST_ROWS = 3
"""One or two segments can look like a table by chance."""
REGULAR_SHARE = 0.9
"""The share of rows that have as many cells as the first. Tables made by scripts have strays."""

_COLUMN = re.compile(
    r"(?:\w+[_ ])?(?:id|index|key|line|segment|sentence|text|src|source|tgt|trg|target|ref|"
    r"reference|mt|hyp|hypothesis|output|prediction|translation|system|score|en|english)[_ ]?\d*",
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[_-][A-Za-z]{2,4})?")
_NAME = re.compile(r"[\w-]*(?: [\w-]+)?")


def recognises(file: InputFile) -> bool:
    """Segments may hold tabs and commas, so regular columns alone do not make a table."""
    if file.suffix == ".docs":  # An edition's domains and documents.
        return False
    for delimiter in "\t,;":
        rows = _rows(file, delimiter)
        if _is_regular(rows) and (
            file.suffix in (".csv", ".tsv")
            or _has_header(rows)
            or (delimiter == "\t" and file.path != STDIN and _is_numbered(rows))
        ):
            return True
    return False


def refuse(file: InputFile) -> Iterator[str]:
    raise not_plain_text(file, "a table")


def _rows(file: InputFile, delimiter: str) -> list[list[str]]:
    if delimiter not in file.head[0]:
        return []
    if file.suffix == ".tsv" and delimiter != "\t":
        return []
    if delimiter == "\t":
        return [line.split("\t") for line in file.head if line]
    try:
        return list(filter(None, csv.reader(file.head, delimiter=delimiter)))
    except csv.Error:
        return []


def _is_regular(rows: list[list[str]]) -> bool:
    if len(rows) < FEWEST_ROWS or len(rows[0]) < 2:
        return False
    return sum(len(row) == len(rows[0]) for row in rows) >= REGULAR_SHARE * len(rows)


def _has_header(rows: list[list[str]]) -> bool:
    names = [cell.strip(' "') for cell in rows[0]]
    if any(row[0] == rows[0][0] for row in rows[1:]):
        return False
    if all(map(_LANGUAGE.fullmatch, names)):
        return len(set(names)) == len(names)
    return all(map(_NAME.fullmatch, names)) and any(map(_COLUMN.fullmatch, names))


def _is_numbered(rows: list[list[str]]) -> bool:
    """Whether the first column counts the rows."""
    first_cells = [row[0] for row in rows]
    return any(first_cells == [str(n + start) for n in range(len(rows))] for start in (0, 1))


READER = TextReader(recognises, refuse)
