"""A CSV or TSV table given where a text is expected, which is refused by name."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from difficulty_metric.arrays import Array, lengths
from difficulty_metric.inputs.checks.common_words import likeliest_language
from difficulty_metric.inputs.files import STDIN, InputFile
from difficulty_metric.inputs.readers import TextReader, not_plain_text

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
_BARS = " ||| "
_NAME = re.compile(r"[\w-]*(?: [\w-]+)?")


def recognises(file: InputFile) -> bool:
    """Segments may hold tabs and commas, so regular columns alone do not make a table."""
    if file.suffix == ".docs":  # An edition's domains and documents.
        return False
    if _regular([line.split(_BARS) for line in file.head]):
        return True
    for delimiter in "\t,;":
        rows = _regular(_rows(file, delimiter))
        if not rows:
            continue
        if file.suffix in (".csv", ".tsv") or _has_header(rows):
            return True
        # sacreBLEU takes several systems from standard input, between tabs.
        is_piped = file.path == STDIN and delimiter == "\t"
        if not is_piped and (_is_parallel(rows) or (delimiter == "\t" and _has_ids(rows))):
            return True
    return False


def refuse(file: InputFile) -> Iterator[str]:
    raise not_plain_text(file, "a table")


def _rows(file: InputFile, delimiter: str) -> list[list[str]]:
    if delimiter == "\t":
        return [line.split("\t") for line in file.head if line]
    if file.suffix == ".tsv":
        return []
    try:
        return list(filter(None, csv.reader(file.head, delimiter=delimiter)))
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


READER = TextReader(recognises, refuse)
