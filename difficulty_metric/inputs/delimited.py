"""The cells of lines with commas, semicolons, tabs or bars between them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.columns import Cells, find_header
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.segments import MAX_CHARACTERS

BARS = " ||| "
_LINES_JUDGED = 10_000
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"]|"")*+"(?![^\t\n])')


def iter_rows(file: InputFile, delimiter: str) -> Iterator[Cells]:
    """Every row. One that is wider than the header is refused, as its cells would be misplaced."""
    rows = _split(table_lines(file.lines(), file), delimiter, file)
    first_rows = list(islice(rows, len(file.head) + 20))
    place = find_header(first_rows, file.field)
    width = max(map(len, first_rows), default=0) if place is None else len(first_rows[place])
    number, short_rows = 0, []
    for number, cells in enumerate(chain(first_rows, rows), 1):
        if len(cells) < width and number > (place or 0) and any(cells):
            short_rows.append(number)
        if len(cells) > width and number > (place or 0) and any(cells[width:]):
            raise InputError(
                f"{file}, row {number}: more cells than the header has. "
                f"Put quotes around a cell that holds {delimiter!r}."
            )
        yield cells
    if short_rows == [number]:
        raise InputError(
            f"{file}, row {number}: only this last row has fewer cells than the header. "
            "Check that the file is not cut short."
        )


def table_lines(lines: Iterable[str], file: InputFile) -> Iterator[str]:
    """Excel for Mac can end lines with a lone CR, which makes a table seem to be one line."""
    if len(file.head) == 1 and file.suffix in (".csv", ".tsv"):
        return iter(file.head[0].split("\r"))
    return iter(lines)


def _split(lines: Iterator[str], delimiter: str, file: InputFile) -> Iterator[Cells]:
    if delimiter in ",;":
        yield from _unquoted(lines, delimiter, file, 0)
        return
    for number, line in enumerate(lines):
        if delimiter == "\t" and '"' in line:
            judged = [line, *islice(lines, _LINES_JUDGED)]
            rest = chain(judged, lines)
            if _is_quoted(judged, is_first=number == 0):
                yield from _unquoted(rest, delimiter, file, number)
            else:
                yield from (own.split(delimiter) for own in rest)
            return
        yield line.split(delimiter)


def _is_quoted(lines: list[str], is_first: bool) -> bool:
    """Whether a TSV's quotes enclose cells, as a spreadsheet's do, or belong to the text."""
    content = "\n".join(lines)
    outside = _QUOTED_CELL.sub("", content)
    if len(lines) > _LINES_JUDGED:
        outside = re.sub(r'(?<![^\t\n])"(?:[^"]|"")*+\Z', "", outside)  # A cell may be cut short.
    if '"' in outside:
        return False
    cells = [cell[1:-1] for cell in _QUOTED_CELL.findall(content)]
    are_rows = len({line.count("\t") for line in lines}) == 1
    if are_rows and any("\n" in cell and "\t" in cell for cell in cells):
        return False
    quotes_every_cell = is_first and not outside.partition("\n")[0].strip()
    has_need = any(re.search('["\t\n]', cell) for cell in cells)
    return quotes_every_cell or has_need


def _unquoted(
    lines: Iterator[str], delimiter: str, file: InputFile, lines_before: int
) -> Iterator[Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    # The csv module would end a row at a lone CR.
    ended = (line.replace("\r", " ") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(
            f"{file}, line {lines_before + reader.line_num}: {error}. A cell that starts with a "
            "quote must end with one, and have any others doubled."
        ) from error
