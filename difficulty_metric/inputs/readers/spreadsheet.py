"""XLSX workbooks. Other spreadsheets and archives are refused by name."""

import contextlib
import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.columns import Cells, find_header, read_rows
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader, not_plain_text
from difficulty_metric.inputs.tables import TITLE_LINES
from difficulty_metric.inputs.units import Contents

_NOT_READ = {".xls": "an XLS spreadsheet", ".ods": "an ODS spreadsheet"}


def recognises(file: InputFile) -> bool:
    return file.is_zip or (bool(file.start) and file.suffix in (".xlsx", ".xlsm", *_NOT_READ))


def read(file: InputFile) -> Contents:
    import openpyxl

    if file.suffix in _NOT_READ:
        raise not_plain_text(file, _NOT_READ[file.suffix])
    content = io.BytesIO(file.content())
    with _plain_errors(file):
        if "[Content_Types].xml" not in zipfile.ZipFile(content).namelist():
            raise InputError(f"{file} is a zip archive. Unpack it, and name a file from it.")
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
    return read_rows(_rows(_sheet(book, file), file), file, "a workbook")


def _sheet(book: Any, file: InputFile) -> Any:
    """The one that is named, or the only one with a header, or the only one with anything."""
    if file.sheet:
        sheets = [own for own in book.worksheets if own.title.lower() == file.sheet.lower()]
        if not sheets:
            names = ", ".join(book.sheetnames)
            raise InputError(f"{file} has no sheet {file.sheet!r}, only: {names}.")
        return sheets[0]
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    tops = {sheet: list(islice(_rows(sheet, file), TITLE_LINES)) for sheet in visible}
    filled = [sheet for sheet in visible if any(map(any, tops[sheet]))]
    sheets = [sheet for sheet in filled if find_header(tops[sheet], file.field) is not None]
    sheets = sheets or filled
    if not sheets:
        raise InputError(f"{file} is empty.")
    if len(sheets) > 1:
        raise InputError(
            f"{file} has the sheets {', '.join(sheet.title for sheet in sheets)}. Name one as "
            f"FILE:SHEET!FIELD, such as '{file}:{sheets[0].title}!{file.field or ''}'."
        )
    return sheets[0]


def _rows(sheet: Any, file: InputFile) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some tools state too small a size, which would lose rows.
    with _plain_errors(file):
        for row in sheet.iter_rows(values_only=True):
            yield ["" if value is None else unescape(str(value)) for value in row]


@contextlib.contextmanager
def _plain_errors(file: InputFile) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part causes.
        raise InputError(
            f"{file} cannot be read as an XLSX workbook: it is damaged, has a password, or is "
            "another kind of document. Save it again as XLSX."
        ) from error


READER = TextReader(recognises, read)
