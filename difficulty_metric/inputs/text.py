"""Text with one segment a line, from files or from Python."""

import contextlib
import gzip
import io
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import islice
from typing import IO, Any

from difficulty_metric.errors import InputError
from difficulty_metric.storage import StrPath

MAX_CHARACTERS = 200_000
MAX_SEGMENTS = 1_000_000
STDIN = "-"


def display_name(path: StrPath) -> str:
    """What messages call a file."""
    return "standard input" if path == STDIN else str(path)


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


def iter_lines(
    path: StrPath, encoding: str = "utf-8", limit: int = MAX_CHARACTERS
) -> Iterator[str]:
    """The lines of a file, a .gz file or '-', one at a time. Only LF ends a line."""
    name, number = display_name(path), 0
    try:
        with _opened(path, encoding) as file:
            while line := file.readline(limit + 3):
                number += 1
                line = line.removesuffix("\n").removesuffix("\r")
                line = line.removeprefix("\ufeff") if number == 1 else line
                if "\0" in line:
                    raise InputError(
                        f"{name}, line {number}: binary data, not text. "
                        "If the file is UTF-16, add --encoding utf-16."
                    )
                if len(line) > limit:
                    raise _too_long(f"{name}, line {number}", limit)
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
        raise InputError(
            f"Cannot read {name}: {getattr(error, 'strerror', 0) or error}."
        ) from error
    if not number:
        raise InputError(f"{name} is empty.")


def read_lines(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """All segments of a file."""
    lines = list(islice(iter_lines(path, encoding), MAX_SEGMENTS + 1))
    _check_count(lines, display_name(path))
    return lines


def read_parallel(paths: Iterable[StrPath], encoding: str = "utf-8") -> list[list[str]]:
    """The segments of files that must have the same number of lines."""
    paths = list(paths)
    texts = {path: read_lines(path, encoding) for path in dict.fromkeys(paths)}
    check_same_length({display_name(path): lines for path, lines in texts.items()})
    return [texts[path] for path in paths]


def normalized(segment: str) -> str:
    """The segment with composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", segment).split())


def check_same_length(texts: Mapping[str, Sized]) -> None:
    """Stop unless all the named texts have as many segments as the first."""
    (first, expected), *others = ((name, len(text)) for name, text in texts.items())
    for name, count in others:
        if count != expected:
            raise InputError(
                f"{name} has {count} lines but {first} has {expected}. "
                "They must hold the same segments, one a line, with LF or CRLF line ends."
            )


def checked_segments(text: Any, name: str) -> Iterator[str]:
    """A Python caller's text, segment by segment, checked as a file's lines are."""
    shape, number = f"{name} must be a list of strings, one for each segment", 0
    if isinstance(text, str | bytes | Mapping) or not isinstance(text, Iterable):
        raise InputError(f"{shape}, not {type(text).__name__}.")
    for number, segment in enumerate(text, 1):
        if not isinstance(segment, str):
            raise InputError(f"{shape}; item {number} is {type(segment).__name__}.")
        if len(segment) > MAX_CHARACTERS:
            raise _too_long(f"{name}, segment {number}", MAX_CHARACTERS)
        yield segment
    if not number:
        raise InputError(f"{name} is empty.")


def as_segments(text: Any, name: str) -> list[str]:
    """`checked_segments` as a list."""
    segments = list(islice(checked_segments(text, name), MAX_SEGMENTS + 1))
    _check_count(segments, name)
    return segments


def as_references(references: Any, count: int) -> list[list[str]]:
    """A Python caller's references, in sacreBLEU's shape: a list of whole translations."""
    shape = (
        f"references must be a list of translations, each a list of {count} strings: "
        "[[segment 1, segment 2, ...]] for one reference"
    )
    if isinstance(references, str) or not isinstance(references, Iterable):
        raise InputError(f"{shape}.")
    texts = list(references)
    for text in texts:
        if isinstance(text, str) or not isinstance(text, Sized):
            raise InputError(f"{shape}. Got a flat list.")
        if len(text) != count:
            raise InputError(f"{shape}. Got {len(texts)} list(s), one of them of {len(text)}.")
    return [as_segments(text, "A reference") for text in texts]


def _check_count(segments: Sized, name: str) -> None:
    if len(segments) > MAX_SEGMENTS:
        raise InputError(f"{name} is past the limit of {MAX_SEGMENTS:,} segments. Split it.")


def _too_long(where: str, limit: int) -> InputError:
    return InputError(f"{where}: past the limit of {limit:,} characters a line. Split it.")
