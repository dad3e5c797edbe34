"""An input file as lines or bytes, whatever its format. Readers start from here."""

import contextlib
import gzip
import io
import os
import sys
import weakref
import zlib
from collections.abc import Iterable, Iterator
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
_START_BYTES = 1 << 16
_LONGEST_LINE = 10 * MAX_CHARACTERS
"""A row or a JSON object holds several segments."""
_LONGEST_TABLE_LINE = 500_000_000
"""A whole JSON file, or a table with CR line ends, is one line."""


def display_name(path: StrPath) -> str:
    """What messages call a file."""
    return "standard input" if path == STDIN else str(path)


def split_field(path: StrPath) -> tuple[StrPath, str | None]:
    """FILE:FIELD as a file and a field. The name of a file that exists stays whole."""
    name = str(path)
    if ":" not in name or os.path.exists(path):
        return path, None
    colons = [place for place, character in enumerate(name[:-1]) if character == ":"]
    for place in reversed(colons):
        if name[:place] == STDIN or os.path.exists(name[:place]):
            return name[:place], name[place + 1 :]
    return path, None


def files_of(paths: Iterable[StrPath | None]) -> list[StrPath]:
    """The files behind these FILE or FILE:FIELD, which no output may overwrite."""
    return [split_field(path)[0] for path in paths if path]


@dataclass
class InputFile:
    """A file, a .gz file or '-'. It is read once, so standard input works as any file does."""

    path: StrPath
    encoding: str = "utf-8"
    field: str | None = None
    """Which text is wanted, of a format that holds several."""
    may_have_columns: bool = False
    """Whether tabs may divide several texts, which the caller takes apart."""
    sheet: str | None = None
    """Which sheet is wanted, of a workbook."""

    @classmethod
    def named(cls, path: StrPath, encoding: str = "utf-8") -> "InputFile":
        """From FILE, FILE:FIELD or FILE:SHEET!FIELD."""
        path, field = split_field(path)
        file = cls(path, encoding, field)
        if field and "!" in field and file.is_zip:
            file.sheet, _, file.field = field.rpartition("!")
        return file

    def __str__(self) -> str:
        return display_name(self.path)

    @property
    def suffix(self) -> str:
        """The name's suffix before any .gz, in lower case."""
        return PurePath(str(self.path).lower().removesuffix(".gz")).suffix

    @property
    def is_zip(self) -> bool:
        return self.start.startswith(b"PK\x03\x04")

    @cached_property
    def start(self) -> bytes:
        """The first bytes, for a format that has no lines or states its own encoding."""
        with self._plain_errors():
            return self._binary.peek(_START_BYTES)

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
        return [part for line in self.lines_up_to(_LONGEST_TABLE_LINE) for part in line.split("\r")]

    def content(self) -> bytes:
        """The whole file."""
        with self._plain_errors(), self._binary as binary:
            return binary.read()

    @contextlib.contextmanager
    def text(self, encoding: str) -> Iterator[IO[str]]:
        """The file as a stream of characters."""
        if not self.start:
            raise InputError(f"{self} is empty.")
        with self._plain_errors(), self._binary as binary:
            try:
                stream = io.TextIOWrapper(binary, encoding=encoding, newline="\n")
            except LookupError as error:
                who = "--encoding" if encoding == self.encoding else f"{self} is declared as"
                raise InputError(f"{who} {encoding}: there is no such text encoding.") from error
            with stream:
                yield stream

    def undecodable(self, error: UnicodeError, lines_read: int, encoding: str) -> InputError:
        """The error for bytes that are not text, some way after so many lines."""
        if isinstance(error, UnicodeDecodeError):
            lines_read += error.object[: error.start].count(b"\n")
        return InputError(
            f"{self}, line {lines_read + 1}: not {encoding} text. "
            "Name the file's encoding with --encoding, such as --encoding cp1252."
        )

    @cached_property
    def _stream(self) -> Iterator[str]:
        return self.lines_up_to(_LONGEST_LINE)

    def lines_up_to(self, limit: int) -> Iterator[str]:
        """The lines, of at most so many characters, without line ends or a byte-order mark."""
        number = 0
        try:
            with self.text(self.encoding) as file:
                while line := file.readline(limit + len("\ufeff\r\n")):
                    number += 1
                    line = line.removesuffix("\n").removesuffix("\r")
                    if number == 1:
                        line = line.removeprefix("\ufeff")
                    if "\0" in line:
                        raise InputError(
                            f"{self}, line {number}: binary data, not text. "
                            "If the file is UTF-16, add --encoding utf-16."
                        )
                    if len(line) > limit:
                        raise too_long(f"{self}, line {number}", limit)
                    yield line
        except UnicodeError as error:
            raise self.undecodable(error, number, self.encoding) from error
        if not number:
            raise InputError(f"{self} is empty.")

    @cached_property
    def _binary(self) -> io.BufferedReader:
        raw: Any
        if self.path == STDIN:
            raw = _StandardInput()
        elif str(self.path).lower().endswith(".gz"):
            raw = gzip.GzipFile(self.path)
        else:
            raw = io.FileIO(self.path)
        binary = io.BufferedReader(raw, _START_BYTES)
        weakref.finalize(self, binary.close)
        return binary

    @contextlib.contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot read {self}: {cause}.") from error


class _StandardInput(io.RawIOBase):
    """It fills each buffer, however a pipe delivers, and closing it leaves the real one open."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = sys.stdin.buffer.read(len(buffer))
        buffer[: len(content)] = content
        return len(content)
