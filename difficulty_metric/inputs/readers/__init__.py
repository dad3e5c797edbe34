"""The registry of readers. Each module here reads one format, and defines a `READER`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.runs import Run
from difficulty_metric.inputs.scores import Scores
from difficulty_metric.inputs.units import Contents

READERS = [
    # Texts
    "difficulty_metric.inputs.readers.spreadsheet",
    "difficulty_metric.inputs.readers.xliff",
    "difficulty_metric.inputs.readers.tmx",
    "difficulty_metric.inputs.readers.wmt_xml",
    "difficulty_metric.inputs.readers.sgml",
    "difficulty_metric.inputs.readers.xml_document",
    "difficulty_metric.inputs.readers.fairseq",
    "difficulty_metric.inputs.readers.json_lines",
    "difficulty_metric.inputs.readers.json_document",
    "difficulty_metric.inputs.readers.text_table",
    "difficulty_metric.inputs.readers.plain_text",
    # Segment scores
    "difficulty_metric.inputs.readers.metricx_jsonl",
    "difficulty_metric.inputs.readers.comet_json",
    "difficulty_metric.inputs.readers.comet_printed",
    "difficulty_metric.inputs.readers.mqm_ratings",
    "difficulty_metric.inputs.readers.spaced_ratings",
    "difficulty_metric.inputs.readers.score_table",
    "difficulty_metric.inputs.readers.plain_scores",
    # Runs
    "difficulty_metric.inputs.readers.edition_folder",
    "difficulty_metric.inputs.readers.runs_table",
]
"""A file goes to the first reader of the wanted kind that recognises it. The last of each kind
takes any file."""


@dataclass(frozen=True)
class Reader:
    recognises: Callable[[InputFile], bool]


@dataclass(frozen=True)
class TextReader(Reader):
    read: Callable[[InputFile], Iterator[str] | Contents]
    """The file's segments, or its units if the format has fields, ids or documents."""


@dataclass(frozen=True)
class ScoreReader(Reader):
    read: Callable[[InputFile, int], Scores]
    """The file's scores, for a test set of so many segments."""


@dataclass(frozen=True)
class RunsRequest:
    """Which runs to read. All but `pairs` are for a folder, which holds more than is wanted."""

    pairs: Sequence[str]
    """As they were written. Without any, all are read; a file need not have them all."""
    by_domain: bool = False
    reference: str | None = None
    wants_scores: Callable[[str], bool] = lambda metric: True


@dataclass(frozen=True)
class RunsRead:
    """Runs, and the files or folders that they came from, which no output may overwrite."""

    runs: list[Run]
    paths: list[Path]
    pairs: list[str] = field(default_factory=list)
    """All that the files have, wanted or not."""


@dataclass(frozen=True)
class RunsReader(Reader):
    read: Callable[[InputFile, RunsRequest], RunsRead]


Kind = TypeVar("Kind", bound=Reader)


def any_file(file: InputFile) -> bool:
    """For the last reader of a kind."""
    return True


def not_plain_text(file: InputFile, format_name: str) -> InputError:
    """The error for a format that is recognised but not read."""
    return InputError(
        f"{file} is {format_name}, not plain text. Give a file with one segment a line, or XLIFF, "
        "TMX, XLSX, CSV, TSV, JSONL, or WMT's XML or SGML."
    )


def find_reader(kind: type[Kind], file: InputFile) -> Kind:
    """The reader of this kind for the file."""
    readers = (import_module(module).READER for module in READERS)
    return next(r for r in readers if isinstance(r, kind) and r.recognises(file))
