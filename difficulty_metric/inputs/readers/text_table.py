"""A CSV or TSV table of texts, and what tells one from plain text."""

import csv
import re
import unicodedata
from collections import Counter
from itertools import combinations

import numpy as np

from difficulty_metric.arrays import Array, lengths
from difficulty_metric.inputs.checks.common_words import likeliest_language
from difficulty_metric.inputs.column_names import field_named, is_known
from difficulty_metric.inputs.columns import find_header, read_rows
from difficulty_metric.inputs.delimited import BARS, iter_rows, table_lines
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader
from difficulty_metric.inputs.units import Contents

FEWEST_ROWS = 3
"""One or two segments can look like a table by chance."""
REGULAR_SHARE = 0.9
"""The share of rows that have the same number of cells. Tables have titles and strays."""
FEWEST_PARALLEL_ROWS = 12
"""Fewer lengths can go together by chance."""
PARALLEL_CORRELATION = 0.7
"""Of the log lengths in two columns. Translations mostly have more, and a line's sentences less."""
TRANSLATED_CORRELATION = 0.3
"""The same for columns in two languages, whose punctuation may differ."""
ALIKE_ENDINGS = 0.7
"""The share of rows in which both cells end with punctuation, or neither does."""

_TEXTS_COMPARED = 8
_COLUMN = re.compile(
    r"(?:\w+[_ ])?(?:id|index|key|line|segment|sentence|text|src|source|tgt|trg|target|ref|"
    r"reference|mt|hyp|hypothesis|output|prediction|translation|system|score|en|english)[_ ]?\d*",
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[_-][A-Za-z]{2,4})?")
_NUMBER_OR_ID = re.compile(r"[\w.:+-]{0,80}\d")
_LONGEST_JUDGED = 100_000
_NAME = re.compile(r"[\w-]*(?: [\w-]+)?")


def recognises(file: InputFile) -> bool:
    return _delimiter(file) is not None


def read(file: InputFile) -> Contents:
    return read_rows(iter_rows(file, _delimiter(file) or ","), file, "a table")


def _delimiter(file: InputFile) -> str | None:
    """None for plain text. Segments may hold tabs and commas, so columns alone make no table."""
    if file.suffix == ".docs" and not file.field:  # An edition's domains and documents.
        return None
    if _regular([line.split(BARS) for line in file.head]):
        return BARS
    is_declared = file.suffix in (".csv", ".tsv") or bool(file.field)
    rows_by = {delimiter: _rows(file, delimiter) for delimiter in "\t,;"}
    if is_declared:
        for delimiter, rows in rows_by.items():
            place = find_header(rows, file.field)
            if place is not None and len(rows[place]) > 1:
                return delimiter
    for delimiter, every_row in rows_by.items():
        rows = _regular(every_row)
        if not rows or (file.suffix == ".tsv" and delimiter != "\t"):
            continue
        if is_declared or _has_header(rows):
            return delimiter
        is_expected = file.may_have_columns and delimiter == "\t"
        if not is_expected and (_is_parallel(rows) or (delimiter == "\t" and _has_ids(rows))):
            return delimiter
    first = file.head[0].strip('" ')
    has_one_column = file.suffix in (".csv", ".tsv") and (
        first == file.field or is_known(first) or _COLUMN.fullmatch(first)
    )
    return ("\t" if file.suffix == ".tsv" else ",") if has_one_column else None


def _rows(file: InputFile, delimiter: str) -> list[list[str]]:
    lines = list(table_lines(file.head, file))
    if delimiter == "\t":
        return [[cell.strip('"') for cell in line.split("\t")] for line in lines if line]
    try:
        starts = (line[:_LONGEST_JUDGED].replace("\r", " ") for line in lines)
        return list(filter(None, csv.reader(starts, delimiter=delimiter, skipinitialspace=True)))
    except csv.Error:
        return []


def _regular(rows: list[list[str]]) -> list[list[str]]:
    """The rows with the usual number of cells, if that is several and nearly all have it."""
    if len(rows) < FEWEST_ROWS:
        return []
    ((width, count),) = Counter(map(len, rows)).most_common(1)
    if width < 2 or count < REGULAR_SHARE * len(rows):
        return []
    return [row for row in rows if len(row) == width]


def _has_header(rows: list[list[str]]) -> bool:
    names = [cell.strip(' "') for cell in rows[0]]
    if any(row[0] == rows[0][0] for row in rows[1:]):
        return False
    if sum(is_known(name) and bool(field_named(name).roles) for name in names) >= 2:
        return True
    if all(map(_LANGUAGE.fullmatch, names)):
        return len(set(names)) == len(names)
    return all(map(_NAME.fullmatch, names)) and any(map(_COLUMN.fullmatch, names))


def _has_ids(rows: list[list[str]]) -> bool:
    """Whether a column has only numbers or ids, such as -0.41 or doc3_12."""
    return any(all(map(_NUMBER_OR_ID.fullmatch, column)) for column in zip(*rows, strict=True))


def _is_parallel(rows: list[list[str]]) -> bool:
    """Whether two columns look like translations of each other, or of one source."""
    if len(rows) < FEWEST_PARALLEL_ROWS:
        return False
    columns = [list(column) for column in zip(*rows, strict=True)]
    texts = [column for column in columns if len(set(map(len, column))) > FEWEST_ROWS]
    return any(_are_parallel(*pair) for pair in combinations(texts[:_TEXTS_COMPARED], 2))


def _are_parallel(one: list[str], other: list[str]) -> bool:
    """The two halves of a segment are in one language, and only the second ends a sentence."""
    correlation = np.corrcoef(np.log1p(lengths(one)), np.log1p(lengths(other)))[0, 1]
    end_alike = np.mean(_end_in_punctuation(one) == _end_in_punctuation(other)) >= ALIKE_ENDINGS
    if correlation > PARALLEL_CORRELATION and end_alike:
        return True
    if correlation < TRANSLATED_CORRELATION and not end_alike:
        return False
    languages = {likeliest_language(one), likeliest_language(other)}
    return len(languages) == 2 and None not in languages


def _end_in_punctuation(column: list[str]) -> Array:
    last_characters = (cell.rstrip()[-1:] or " " for cell in column)
    return np.array([unicodedata.category(last).startswith("P") for last in last_characters])


READER = TextReader(recognises, read)
