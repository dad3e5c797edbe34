"""JSONL: a JSON object for each segment, with texts in its fields."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.column_names import DOCUMENT, ID, first_named
from difficulty_metric.inputs.columns import column_field
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader
from difficulty_metric.inputs.units import Absence, Contents, Field, Role, Unit, keys_of
from difficulty_metric.languages import stated_language

_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:.*\}\s*$', re.DOTALL)
_SOURCE_LANGUAGE = re.compile(r"(?:src|source)lang(?:uage)?")
_TARGET_LANGUAGE = re.compile(r"(?:tgt|trg|target)lang(?:uage)?")
_PAIR = re.compile(r"lp|(?:lang(?:uage)?)?pair")


def recognises(file: InputFile) -> bool:
    lines = [line for line in file.head if line.strip()]
    objects = sum(bool(_OBJECT.match(line)) for line in lines)
    return objects > len(lines) / 2 or file.suffix in (".jsonl", ".ndjson")


def read(file: InputFile) -> Contents:
    return Contents("JSONL", units_of(file.lines(), file), lambda units: _fields(units, file))


def units_of(lines: Iterable[str], file: InputFile) -> Iterator[Unit]:
    """Every value is kept as text, numbers too."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            texts = dict(_flattened(json.loads(line)))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{file}, line {number}: the file is JSONL, but this line is not JSON."
            ) from error
        id_key, document_key = _id_keys(tuple(texts))
        yield Unit(texts, number, texts.get(id_key), texts.get(document_key))


def _flattened(value: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Every value within, as text, under the keys and positions that lead to it joined by dots."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(item, (*keys, str(key)))
    else:
        yield ".".join(keys), "" if value is None else str(value)


@cache
def _id_keys(keys: tuple[str, ...]) -> tuple[Any, Any]:
    return first_named(ID, keys), first_named(DOCUMENT, keys)


def _fields(units: Sequence[Unit], file: InputFile) -> list[Field]:
    keys = keys_of(units)
    source, target = _stated_pair(units, keys, file)
    fields = []
    for key in keys:
        field = column_field(key, units)
        stated = source if Role.SOURCE in field.roles else target
        language = field.language or (stated if field.roles else None)
        fields.append(replace(field, language=language, absence=Absence.DAMAGE))
    return fields


def _stated_pair(units: Sequence[Unit], keys: list[str], file: InputFile) -> list[str | None]:
    """From keys such as src_lang and tgt_lang, or lp."""

    def only_value(pattern: re.Pattern[str]) -> str:
        key = first_named(pattern, keys) or ""
        values = sorted({unit.texts[key] for unit in units if unit.texts.get(key)})
        if len(values) > 1:
            raise InputError(
                f"{file} has both {values[0]} and {values[1]} as its {key}. "
                "Give each language pair a file of its own."
            )
        return "".join(values)

    source, _, target = only_value(_PAIR).partition("-")
    if "-" in target:
        source = target = ""
    codes = only_value(_SOURCE_LANGUAGE) or source, only_value(_TARGET_LANGUAGE) or target
    return [stated_language(code) for code in codes]


READER = TextReader(recognises, read)
