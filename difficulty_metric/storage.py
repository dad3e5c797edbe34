"""Files written whole or not at all, and the cache built on them."""

import contextlib
import hashlib
import io
import os
import secrets
import shutil
import zipfile
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from difficulty_metric import __version__
from difficulty_metric.arrays import Array, lengths
from difficulty_metric.cache_space import ENTRY_SUFFIX, KEPT_SHARE, prune_sometimes, size_limit
from difficulty_metric.errors import InputError

DATA = Path(__file__).parent / "data"
StrPath = str | os.PathLike[str]


def write_whole(path: StrPath, content: str | bytes) -> None:
    """Write a file so that a reader, a crash or a second writer never sees a part of it."""
    check_writable(path)
    encoded = content.encode() if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device must stay what it is.
            Path(path).write_bytes(encoded)
        else:
            _replace(Path(os.path.realpath(path)), encoded)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _replace(path: Path, content: bytes) -> None:
    """Put a finished draft in the file's place, with the file's mode."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.touch()
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def check_writable(path: StrPath) -> None:
    """Stop if no file can be written here. Call it before long work, so that none is lost."""
    target = Path(os.path.realpath(path))
    if os.path.isdir(target) or os.fspath(path).endswith(("/", os.sep)):
        raise InputError(f"Cannot write {path}: it is a folder. Give a file's name.")
    folder = next(parent for parent in target.parents if os.path.exists(parent))
    if not os.path.isdir(folder):
        raise InputError(f"Cannot write {path}: {folder} is not a folder.")
    needed: list[StrPath] = [path] if os.path.exists(path) else [folder]
    if os.path.isfile(path):
        needed.append(folder)
    if not all(os.access(place, os.W_OK) for place in needed):
        raise InputError(f"Cannot write {path}: Permission denied.")


def refuse_overwrite(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath]) -> None:
    """Stop if an output is an input file under any name, or lies in an input folder."""
    existing = [Path(path) for path in inputs if os.path.exists(path)]
    for output in (Path(path) for path in outputs if path and os.path.isfile(path)):
        for path in existing:
            if output.samefile(path) or path.resolve() in output.resolve().parents:
                raise InputError(f"{output} is an input. Choose another name for the output.")


def digest(*parts: str | Sequence[str]) -> str:
    """A key that differs whenever any part, or the division into parts and lines, differs."""
    state = hashlib.sha256()
    for part in parts:
        lines = [part] if isinstance(part, str) else part
        state.update(b"%d:" % len(lines) + lengths(lines).tobytes())
        state.update("".join(lines).encode("utf-8", "surrogatepass"))
    return state.hexdigest()[:32]


def cache_folder() -> Path:
    """Where computed and downloaded things are kept. Any of it may be deleted."""
    if chosen := os.environ.get("DIFFICULTY_METRIC_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("difficulty-metric")


@cache
def code_version(folder: Path = Path(__file__).parent) -> str:
    """A key that changes with any code in the folder, released or not, or its data's size."""
    sources, sizes = [], []
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if path.suffix == ".py":
                sources.append(path.read_bytes().decode())
            else:
                sizes.append(str(path.stat().st_size))
    return digest(__version__, sources, sizes)


def _entry_path(kind: str, key: str) -> Path:
    """Every entry belongs to the code that computed it."""
    return cache_folder() / kind / f"{digest(code_version(), key)}{ENTRY_SUFFIX}"


def load_cached(kind: str, key: str) -> Array | None:
    """A cached array; None if it is absent or fails its checksum."""
    path = _entry_path(kind, key)
    try:
        with zipfile.ZipFile(path) as entry:
            array: Array = np.load(io.BytesIO(entry.read("arr_0.npy")), max_header_size=1 << 20)
    except Exception:  # Damage shows as any of a dozen errors, and all mean "compute it again".
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # Pruning goes by the time of last use.
    return array


def save_cached(kind: str, key: str, array: Array) -> None:
    """Cache an array. A full or read-only disk only costs the time to compute it again."""
    content = io.BytesIO()
    np.savez(content, array)
    entry = content.getvalue()
    limit = size_limit()
    path = _entry_path(kind, key)
    if len(entry) < KEPT_SHARE * limit:
        with contextlib.suppress(InputError):
            write_whole(path, entry)
        prune_sometimes(cache_folder(), path, len(entry), limit)


def cached(kind: str, key: str, compute: Callable[[], Array]) -> Array:
    """The cached array, computed and stored if need be."""
    array = load_cached(kind, key)
    if array is None:
        array = compute()
        save_cached(kind, key, array)
    return array
