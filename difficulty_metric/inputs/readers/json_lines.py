"""JSONL: a JSON object for each segment, with the text in one of its fields."""

import json
import re
from collections.abc import Iterator
from typing import Any

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader

_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:.*\}\s*$', re.DOTALL)
_IDENTIFIER = re.compile(r"(?:.*[._])?id", re.IGNORECASE)


def recognises(file: InputFile) -> bool:
    lines = [line for line in file.head if line.strip()]
    objects = sum(bool(_OBJECT.match(line)) for line in lines)
    return objects > len(lines) / 2 or file.suffix in (".jsonl", ".ndjson")


def read(file: InputFile) -> Iterator[str]:
    """The field that is named as FILE:FIELD, or else the only one that holds text."""
    field = file.field
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        where = f"{file}, line {number}"
        texts = _texts_by_field(line, where)
        if file.field is None:
            only = _only_field(file, texts)
            field = only if field is None else field
        if field not in texts:
            raise InputError(
                f"{where}: this JSONL has no text in the field {field!r}. "
                f"It has text in: {', '.join(texts) or 'no field'}."
            )
        yield texts[field]


def _texts_by_field(line: str, where: str) -> dict[str, str]:
    try:
        return dict(_texts(json.loads(line), ()))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: the file is JSONL, but this line is not JSON.") from error


def _texts(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Every string in a value, with the keys and positions that lead to it joined by dots."""
    if isinstance(value, str):
        yield ".".join(keys), value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*keys, str(key)))


def _only_field(file: InputFile, texts: dict[str, str]) -> str:
    fields = [field for field in texts if not _IDENTIFIER.fullmatch(field)]
    if not fields:
        raise InputError(f"{file} is JSONL, and has a line with no text in any field.")
    if len(fields) > 1:
        raise InputError(
            f"{file} is JSONL with text in the fields {', '.join(fields)}. "
            f"Name one as FILE:FIELD, such as {file}:{fields[-1]}."
        )
    return fields[0]


READER = TextReader(recognises, read, has_fields=True)
