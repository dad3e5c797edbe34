"""Dataclasses as the JSON of a calibration file, where some fields have another key."""

import json
from dataclasses import Field, fields, is_dataclass
from typing import Any, TypeVar

from difficulty_metric.scoring.scales import Scale
from difficulty_metric.storage import digest

FORMAT = 2
_KEY = "key"
OPTIONAL = {"optional": True}
"""The metadata of a field that format 1 lacks. It is stored only where it has a value, so that a
file of format 1 keeps its checksum."""
_READABLE_DEPTH = 4

Record = TypeVar("Record")


def stored_as(key: str) -> dict[str, str]:
    """The metadata of a field that files hold under this key."""
    return {_KEY: key}


def to_content(value: Any) -> Any:
    """A value as JSON data."""
    if is_dataclass(value):
        kind = {"kind": value.kind} if isinstance(value, Scale) else {}
        held = [f for f in fields(value) if f.metadata != OPTIONAL or getattr(value, f.name)]
        return kind | {_key(f): to_content(getattr(value, f.name)) for f in held}
    if isinstance(value, dict):
        return {key: to_content(item) for key, item in value.items()}
    if isinstance(value, list):
        return [to_content(item) for item in value]
    return value


def from_content(kind: type[Record], content: dict[str, Any], **built: Any) -> Record:
    """A dataclass from its JSON data. `built` gives the fields that are records themselves."""
    own = fields(kind)  # type: ignore[arg-type]
    plain = {field.name: content[_key(field)] for field in own if _key(field) in content}
    return kind(**plain | built)


def checksum(content: dict[str, Any]) -> str:
    return digest(json.dumps(content, sort_keys=True, allow_nan=False))


def readable_json(value: Any, depth: int = _READABLE_DEPTH, indent: str = "\n") -> str:
    """JSON with a line for each weight, so that it can be read, and no deeper."""
    if not depth or not isinstance(value, dict) or not value:
        return json.dumps(value, separators=(",", ":"))
    inner = indent + " "
    lines = [
        f"{inner}{json.dumps(key)}: {readable_json(item, depth - 1, inner)}"
        for key, item in value.items()
    ]
    return "{" + ",".join(lines) + indent + "}"


def _key(field: Field[Any]) -> str:
    return str(field.metadata.get(_KEY, field.name))
