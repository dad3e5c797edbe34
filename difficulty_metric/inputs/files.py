"""An input file as lines, whatever its format. Readers start from here."""

import contextlib
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import PurePath
from typing import IO, Any

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.segments import MAX_CHARACTERS, too_long
from difficulty_metric.storage import StrPath

STDIN = "-"
_HEAD_LINES = 200
_LONGEST_TABLE_LINE = 500_000_000
"""A whole JSON file, or a table with CR line ends, is one line."""


def display_name(path: StrPath) -> str:
    """What messages call a file."""
    return "standard input" if path == STDIN else str(path)


def split_field(path: StrPath) -> tuple[StrPath, str | None]:
    """FILE:FIELD as a file and a field. The name of a file that exists stays whole."""
    file, _, field = str(path).rpartition(":")
    if field and not os.path.exists(path) and (file == STDIN or os.path.exists(file)):
        return file, field
    return path, None


@dataclass
class InputFile:
    """A file, a .gz file or '-'. It is read once, so standard input works as any file does."""

    path: StrPath
    encoding: str = "utf-8"
    field: str | None = None
    """Which text is wanted, of a format that holds several."""
    may_have_columns: bool = False
    """Whether tabs may divide several texts, which the caller takes apart."""

    def __str__(self) -> str:
        return display_name(self.path)

    @property
    def suffix(self) -> str:
        """The name's suffix before any .gz, in lower case."""
        return PurePath(str(self.path).lower().removesuffix(".gz")).suffix

    @cached_property
    def head(self) -> list[str]:
        """The first lines, for a reader to recognise its format by."""
        return list(islice(self._stream, _HEAD_LINES))

    def lines(self) -> Iterator[str]:
        """Every line, one at a time. Only LF ends a line."""
        return chain(self.head, self._stream)

    @cached_property
    def table_lines(self) -> list[str]:
        """Every line of a file that holds no segments, so that a lone CR can end one too."""
        lines = iter_lines(self.path, self.encoding, _LONGEST_TABLE_LINE)
        return [part for line in lines for part in line.split("\r")]

    @cached_property
    def _stream(self) -> Iterator[str]:
        return iter_lines(self.path, self.encoding)


def iter_lines(
    path: StrPath, encoding: str = "utf-8", limit: int = MAX_CHARACTERS
) -> Iterator[str]:
    """The lines of a file, without their line ends or a byte-order mark."""
    name = display_name(path)
    number = 0
    try:
        with _opened(path, encoding) as file:
            while line := file.readline(limit + len("\ufeff\r\n")):
                number += 1
                line = line.removesuffix("\n").removesuffix("\r")
                if number == 1:
                    line = line.removeprefix("\ufeff")
                if "\0" in line:
                    raise InputError(
                        f"{name}, line {number}: binary data, not text. "
                        "If the file is UTF-16, add --encoding utf-16."
                    )
                if len(line) > limit:
                    raise too_long(f"{name}, line {number}", limit)
                yield line
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object[: error.start].count(b"\n")
        raise InputError(
            f"{name}, line {number + 1}: not {encoding} text. "
            "Name the file's encoding with --encoding, such as --encoding cp1252."
        ) from error
    except LookupError as error:
        raise InputError(f"--encoding {encoding}: there is no such text encoding.") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name}: {cause}.") from error
    if not number:
        raise InputError(f"{name} is empty.")


@contextlib.contextmanager
def _opened(path: StrPath, encoding: str) -> Iterator[IO[str]]:
    if path == STDIN:
        stream = io.TextIOWrapper(sys.stdin.buffer, encoding=encoding, newline="\n")
        try:
            yield stream
        finally:
            stream.detach()
    else:
        opener: Any = gzip.open if str(path).lower().endswith(".gz") else open
        with opener(path, "rt", encoding=encoding, newline="\n") as file:
            yield file
