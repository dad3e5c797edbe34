"""What of ours lies in the cache folder, and how it is kept within a limit.

The folder may be shared with other programs, so a file is ours only if its name says so.
"""

import contextlib
import math
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from difficulty_metric.errors import InputError

ENTRY_SUFFIX = ".difficulty-metric.npz"
MEGABYTE = 1_000_000
DEFAULT_LIMIT = 2000
"""Megabytes: some millions of scored segments."""
CHECKED_SHARE = 0.02
"""The folder is measured once for about this share of the limit that is written."""
KEPT_SHARE = 0.9
"""Pruning leaves this share of the limit, so that the next check comes before the limit does."""

_LIMIT_VARIABLE = "DIFFICULTY_METRIC_CACHE_LIMIT"
_ENTRY = re.compile(r"[0-9a-f]{32}" + re.escape(ENTRY_SUFFIX))
_MODEL = re.compile(r"[0-9a-f]{32}")
_PIPELINE = re.compile(r"[a-z]{2,3}_core_(web|news)_sm-[\d.]+|conda-index")


class Item(NamedTuple):
    path: Path
    size: int
    last_used: float

    @property
    def kind(self) -> str:
        return self.path.parent.name


def size_limit() -> int:
    """For computed entries, in bytes."""
    stated = os.environ.get(_LIMIT_VARIABLE) or DEFAULT_LIMIT
    with contextlib.suppress(ValueError):
        if 0 <= float(stated) * MEGABYTE < math.inf:
            return int(float(stated) * MEGABYTE)
    raise InputError(f"{_LIMIT_VARIABLE} is a number of megabytes, such as 500, not {stated!r}.")


def computed_entries(folder: Path) -> list[Item]:
    """The arrays that were computed here, by any release."""
    return [
        Item(path, status.st_size, status.st_mtime)
        for kind in _children(folder)
        for path, status in _named(kind, _ENTRY)
        if path.is_file()
    ]


def downloads(folder: Path) -> list[Item]:
    """The folders of converted models and of spaCy pipelines."""
    models = [m for m in _named(folder / "models", _MODEL) if (m[0] / "original").is_dir()]
    return [
        Item(path, _folder_size(path), status.st_mtime)
        for path, status in [*models, *_named(folder / "pipelines", _PIPELINE)]
        if path.is_dir()
    ]


def remove(items: Iterable[Item]) -> None:
    """One that another run has just removed is no error."""
    for item in items:
        with contextlib.suppress(FileNotFoundError):
            if item.path.is_dir():
                shutil.rmtree(item.path)
            else:
                item.path.unlink()


def prune_sometimes(folder: Path, written: Path, size: int, limit: int) -> None:
    """After an entry is written, prune with a chance in proportion to its size.

    The entry's name is a hash, and serves as the random number. So runs share no count, and nearly
    all of them never list the folder.
    """
    draw = int(written.name[:8], 16) / 16**8
    if draw * CHECKED_SHARE * limit < size:
        with contextlib.suppress(OSError):
            remove(_least_used(computed_entries(folder), kept_bytes=KEPT_SHARE * limit))


def _least_used(entries: list[Item], kept_bytes: float) -> Iterator[Item]:
    total = 0
    for entry in sorted(entries, key=lambda entry: entry.last_used, reverse=True):
        total += entry.size
        if total > kept_bytes:
            yield entry


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _named(folder: Path, name: re.Pattern[str]) -> Iterator[tuple[Path, os.stat_result]]:
    """A link is never ours, whatever its name."""
    for path in _children(folder):
        with contextlib.suppress(OSError):
            if name.fullmatch(path.name) and not path.is_symlink():
                yield path, path.stat()


def _folder_size(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file())
