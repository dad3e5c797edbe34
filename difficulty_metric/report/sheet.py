"""A result's main rows as an Excel workbook, in which users' text stays text."""

import io
from typing import Any

from difficulty_metric.errors import InputError
from difficulty_metric.report.escaping import shown
from difficulty_metric.results import Cell, Table
from difficulty_metric.storage import StrPath, check_writable, write_whole

LONGEST_CELL = 32_767
"""Excel's limit, in characters."""
MOST_ROWS = 1_048_575
"""Excel's limit, less the header."""
_WIDTHS = {"Source": 100, "Id": 16, "Document": 24}
_USUAL_WIDTH = 14


def check_sheet_name(path: StrPath) -> None:
    """Stop if Excel would not open a workbook of this name, or it cannot be written."""
    if not str(path).lower().endswith(".xlsx"):
        raise InputError(f"{path} must end in .xlsx. For a plain table, use --format tsv.")
    check_writable(path)


def write_sheet(tables: dict[str, Table], path: StrPath) -> None:
    """Write each table to a worksheet of the given name."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def cell(value: Cell) -> Any:
        if not isinstance(value, str):
            return round(value, 4) if isinstance(value, float) else value
        text = WriteOnlyCell(sheet, shown(value, 0))
        text.data_type = "s"  # Or else a segment that starts with = would be a formula.
        return text

    check_sheet_name(path)
    rows_by_name = {name: _fitting_rows(table) for name, table in tables.items()}
    workbook = Workbook(write_only=True)
    for name, table in tables.items():
        sheet = workbook.create_sheet(name)
        sheet.freeze_panes = "A2"
        for number, title in enumerate(table.columns, 1):
            width = _WIDTHS.get(title, max(len(title) + 2, _USUAL_WIDTH))
            sheet.column_dimensions[get_column_letter(number)].width = width
        for row in [table.columns, *rows_by_name[name], *([line] for line in table.footer)]:
            sheet.append([cell(value) for value in row])
    content = io.BytesIO()
    workbook.save(content)
    write_whole(path, content.getvalue())


def _fitting_rows(table: Table) -> list[Any]:
    rows = list(table.rows)
    texts = (value for row in rows for value in row if isinstance(value, str))
    if len(rows) > MOST_ROWS or any(len(shown(text, 0)) > LONGEST_CELL for text in texts):
        raise InputError(
            f"Excel holds {MOST_ROWS:,} rows, and {LONGEST_CELL:,} characters in a cell. This "
            "result has more, so use --format tsv or json."
        )
    return rows
