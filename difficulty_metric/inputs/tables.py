"""CSV and TSV tables as spreadsheets save them. Every cell stays text."""

import csv
import re
from collections.abc import Sequence

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.text import iter_lines
from difficulty_metric.storage import StrPath

_TITLE_LINES = 20
_LONGEST = 500_000_000
"""A whole JSON file, or a table with CR line ends, is one line."""


class Row(dict[str, str]):
    """Cells by column name; a column that the table lacks reads as empty."""

    where: str

    def __missing__(self, key: str) -> str:
        return ""


def table_lines(path: StrPath, encoding: str) -> list[str]:
    """The lines of a file that holds no segments, so that a lone CR can end one too."""
    return [part for line in iter_lines(path, encoding, _LONGEST) for part in line.split("\r")]


def read_table(path: StrPath, required: Sequence[str], encoding: str = "utf-8") -> list[Row]:
    """The rows below the first line that names the required columns, less the blank ones."""
    lines = [f"{line}\n" for line in table_lines(path, encoding)]
    start, delimiter = _find_header(lines, required, path)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        header = list(map(_column_name, next(reader)))
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise InputError(f"{path}, line {start + 1}: two columns are named {twice[0]}.")
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            row = Row(zip(header, cells, strict=False))
            row.where = f"{path}, line {start + reader.line_num}"
            if any(cells[len(header) :]):
                raise InputError(
                    f"{row.where}: more cells than the header has. "
                    f"Put quotes around a cell that holds {delimiter!r}."
                )
            if any(cells) and list(map(_column_name, cells)) != header:
                rows.append(row)
    except csv.Error as error:
        raise InputError(f"{path}, line {start + reader.line_num}: {error}.") from error
    if not rows:
        raise InputError(f"{path} has a header but no rows.")
    return rows


def _column_name(cell: str) -> str:
    return re.sub(r"[\s_-]", "", cell).lower()


def _find_header(lines: list[str], required: Sequence[str], path: StrPath) -> tuple[int, str]:
    for number, line in enumerate(lines[:_TITLE_LINES]):
        for delimiter in "\t,;":
            if set(required) <= {_column_name(cell).strip('"') for cell in line.split(delimiter)}:
                return number, delimiter
    raise InputError(
        f"{path} has no header row with the columns {', '.join(required)}, "
        "separated by commas, semicolons or tabs."
    )
