"""The rows of a table or a sheet as units, with a field for each column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from difficulty_metric.inputs.column_names import (
    DOCUMENT,
    ID,
    field_named,
    first_named,
    is_known,
    plain_name,
)
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.tables import TITLE_LINES
from difficulty_metric.inputs.units import Contents, Field, Unit

Cells = list[str]

_VALUES_SEEN = 200
_WIDE_TITLES = 3
_FEWEST_LABELS = 8
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[-+]?\d+)?%?|True|False")
_LOCKED = re.compile(r"(?:is)?locked|donottranslate|dnt")
_TRANSLATE = re.compile(r"translate|translatable")
_YES = ("yes", "y", "true", "1", "x", "locked")
_NO = ("no", "n", "false", "0")


def read_rows(rows: Iterator[Cells], file: InputFile, format_name: str) -> Contents:
    """The rows below the header. Without a header, a column is named by its number or letter."""
    first_rows = list(islice(rows, _VALUES_SEEN))
    place = find_header(first_rows, file.field)
    if place is None:
        header, first_number = [""] * max(map(len, first_rows), default=0), 1
        format_name += " without a known header,"
    else:
        header, first_number = [cell.strip() for cell in first_rows[place]], place + 2
    names = _distinct(header)

    def fields(units: Sequence[Unit]) -> list[Field]:
        every = []
        for number, (name, cell) in enumerate(zip(names, header, strict=True), 1):
            field = column_field(name, units) if cell else Field(name, needs_naming=True)
            if header.count(cell) > 1 and cell:
                field = replace(column_field(name, units), roles=field_named(cell).roles)
            letter = chr(ord("A") + number - 1) if number <= 26 else ""
            every.append(replace(field, other_names=(str(number), letter, cell)))
        return every

    below = chain(first_rows[first_number - 1 :], rows)
    return Contents(format_name, _units(below, names, first_number), fields, has_markup=True)


def find_header(rows: Sequence[Cells], field: str | None) -> int | None:
    """A row near the top with several known names, or else the first full row if it has any."""
    top = [[cell.strip() for cell in row] for row in rows[:TITLE_LINES]]
    widths = [sum(map(bool, row)) for row in top]
    if not any(widths):
        return None
    ((usual_width, _),) = Counter(filter(None, widths)).most_common(1)
    full = [place for place, width in enumerate(widths) if width >= usual_width]
    known = [sum(map(is_known, set(row))) for row in top]
    # Lines such as "Source: en-US" may stand above the header, and be as wide as the table.
    for last in (full[0], full[0] + _WIDE_TITLES):
        places = range(min(last + 1, len(top)))
        best = max(places, key=lambda place: (known[place] >= 2, widths[place] > 2, known[place]))
        if known[best] >= 2:
            return best
    if known[full[0]]:
        return full[0]
    if not field or re.fullmatch(r"\d+|[A-Z]", field):
        return None
    return next((place for place in full if plain_name(field) in map(plain_name, top[place])), None)


def column_field(name: str, units: Sequence[Unit]) -> Field:
    """The field as its name shows it, unless it holds only numbers or a few labels."""
    cells = (unit.texts.get(name) for unit in units)
    values = list(islice(filter(None, cells), _VALUES_SEEN))
    field = field_named(name)
    are_words = all(value.isascii() and " " not in value for value in values)
    are_labels = are_words and len(values) >= max(_FEWEST_LABELS, 2 * len(set(values)))
    are_numbers = all(map(_NUMBER.fullmatch, values)) and bool(values or not field.roles)
    return replace(field, needs_naming=True) if are_labels or are_numbers else field


def _distinct(header: Cells) -> list[str]:
    """A column without a name of its own goes by its number."""
    return [
        cell if cell and header.count(cell) == 1 else str(number)
        for number, cell in enumerate(header, 1)
    ]


def _units(rows: Iterator[Cells], names: list[str], first_number: int) -> Iterator[Unit]:
    id_name, document_name, locked, translate = (
        first_named(pattern, names) or "" for pattern in (ID, DOCUMENT, _LOCKED, _TRANSLATE)
    )
    blank_rows = []
    for number, cells in enumerate(rows, first_number):
        texts = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
        if not "".join(cells).strip():
            # In a table of one column, a blank row is an empty segment, as in plain text.
            blank_rows.append(Unit(texts, number, translate=len(names) == 1))
            continue
        yield from blank_rows
        blank_rows.clear()
        is_locked = texts.get(locked, "").lower() in _YES or texts.get(translate, "").lower() in _NO
        own_id, document = (texts.get(name, "").strip() for name in (id_name, document_name))
        if cells != names:
            yield Unit(texts, number, own_id or None, document or None, not is_locked)
