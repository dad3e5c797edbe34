"""The text files of an mt-metrics-eval folder, which are plain or JSONL."""

import json
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import plain_text
from difficulty_metric.inputs.reading import read_verbatim
from difficulty_metric.inputs.segments import within_limit

NO_TRANSLATION = "[No translation supplied]"
"""A plain file's line for a segment that it lacks. JSONL has null."""

TextWithGaps = list[str | None]


def visible_files(folder: Path, pattern: str) -> list[Path]:
    """The files that match, in order of name and without hidden ones."""
    return sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))


def text_files(folder: Path, prefix: str = "") -> dict[str, Path]:
    """The files PREFIXNAME.txt and PREFIXNAME.jsonl, by NAME."""
    paths: dict[str, Path] = {}
    for path in visible_files(folder, f"{prefix}*.*"):
        if path.suffix not in (".txt", ".jsonl") or not path.stem.startswith(prefix):
            continue
        name = path.stem.removeprefix(prefix)
        if name in paths:
            raise InputError(f"{paths[name]} and {path} are both {name}. Remove one of them.")
        paths[name] = path
    return paths


def source_files(folder: Path) -> dict[str, Path]:
    """Each pair's source. Where it is there in both formats, the plain one counts."""
    paths = [*visible_files(folder, "*.jsonl"), *visible_files(folder, "*.txt")]
    by_code = {path.stem: path for path in paths}
    return {path.stem: path for path in sorted(by_code.values())}


def read_text(path: Path, field: str, encoding: str) -> TextWithGaps:
    """The segments, with None for each that the file lacks. JSONL has them in `field`."""
    if path.suffix == ".jsonl":
        lines = enumerate(read_verbatim(path, encoding), 1)
        return [_segment(line, field, f"{path}, line {number}") for number, line in lines]
    # The format is never guessed: a system may have put out lines of JSON or XML.
    plain = within_limit(plain_text.read(InputFile(path, encoding)), str(path))
    return [None if line.rstrip() == NO_TRANSLATION else line for line in plain]


def with_blanks(text: TextWithGaps) -> list[str]:
    """The text with an empty segment for each that it lacks."""
    return [segment or "" for segment in text]


def _segment(line: str, field: str, where: str) -> str | None:
    expected = f'{where}: expected a JSON object whose "{field}" is text or null.'
    try:
        segment = json.loads(line)[field]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(expected) from error
    if segment is not None and not isinstance(segment, str):
        raise InputError(expected)
    return segment
