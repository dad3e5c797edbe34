"""XLSX and other spreadsheets, which are refused by name."""

import os
import zipfile
from collections.abc import Iterator

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader, not_plain_text

_SUFFIXES = {".xlsx": "an XLSX", ".xlsm": "an XLSX", ".xls": "an XLS", ".ods": "an ODS"}


def recognises(file: InputFile) -> bool:
    return os.path.isfile(file.path) and (file.suffix in _SUFFIXES or _is_workbook(file))


def refuse(file: InputFile) -> Iterator[str]:
    raise not_plain_text(file, f"{_SUFFIXES.get(file.suffix, 'an XLSX')} spreadsheet")


def _is_workbook(file: InputFile) -> bool:
    try:
        with zipfile.ZipFile(file.path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (OSError, ValueError, zipfile.BadZipFile):
        return False


READER = TextReader(recognises, refuse)
