"""CSV and TSV tables as spreadsheets save them. Every cell stays text."""

import csv
import re
from collections.abc import Sequence

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile

TITLE_LINES = 20
"""How far down a header is looked for."""


class Row(dict[str, str]):
    """Cells by column name; a column that the table lacks reads as empty."""

    where: str

    def __missing__(self, key: str) -> str:
        return ""


def read_table(file: InputFile, required: Sequence[str]) -> list[Row]:
    """The rows below the first line that names the required columns, less the blank ones."""
    lines = [f"{line}\n" for line in file.table_lines]
    start, delimiter = _find_header(lines, required, file)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        header = list(map(_column_name, next(reader)))
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise InputError(f"{file}, line {start + 1}: two columns are named {twice[0]}.")
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            row = Row(zip(header, cells, strict=False))
            row.where = f"{file}, line {start + reader.line_num}"
            if any(cells[len(header) :]):
                raise InputError(
                    f"{row.where}: more cells than the header has. "
                    f"Put quotes around a cell that holds {delimiter!r}."
                )
            if any(cells) and list(map(_column_name, cells)) != header:
                rows.append(row)
    except csv.Error as error:
        raise InputError(f"{file}, line {start + reader.line_num}: {error}.") from error
    if not rows:
        raise InputError(f"{file} has a header but no rows.")
    return rows


def _column_name(cell: str) -> str:
    return re.sub(r"[\s_-]", "", cell).lower()


def _find_header(lines: list[str], required: Sequence[str], file: InputFile) -> tuple[int, str]:
    for number, line in enumerate(lines[:TITLE_LINES]):
        for delimiter in "\t,;":
            if set(required) <= {_column_name(cell).strip('"') for cell in line.split(delimiter)}:
                return number, delimiter
    raise InputError(
        f"{file} has no header row with the columns {', '.join(required)}, "
        "separated by commas, semicolons or tabs."
    )
