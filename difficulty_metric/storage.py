"""Files written whole or not at all, and the cache built on them."""

import contextlib
import hashlib
import io
import os
import secrets
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from difficulty_metric.arrays import Array, lengths
from difficulty_metric.errors import InputError

DATA = Path(__file__).parent / "data"
StrPath = str | os.PathLike[str]


def write_whole(path: StrPath, content: str | bytes) -> None:
    """Write a file so that a reader, a crash or a second writer never sees a part of it."""
    path = Path(path)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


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


def load_cached(kind: str, key: str) -> Array | None:
    """A cached array; None if it is absent or fails its checksum."""
    try:
        with zipfile.ZipFile(cache_folder() / kind / f"{key}.npz") as entry:
            array: Array = np.load(io.BytesIO(entry.read("arr_0.npy")), max_header_size=1 << 20)
    except Exception:  # Damage shows as any of a dozen errors, and all mean "compute it again".
        return None
    return array


def save_cached(kind: str, key: str, array: Array) -> None:
    """Cache an array. A full or read-only disk only costs the time to compute it again."""
    content = io.BytesIO()
    np.savez(content, array)
    with contextlib.suppress(InputError):
        write_whole(cache_folder() / kind / f"{key}.npz", content.getvalue())


def cached(kind: str, key: str, compute: Callable[[], Array]) -> Array:
    """The cached array, computed and stored if need be."""
    array = load_cached(kind, key)
    if array is None:
        array = compute()
        save_cached(kind, key, array)
    return array
