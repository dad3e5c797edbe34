"""Settings for a process that is ours alone: a command, or one of its workers.

A program that calls the library keeps its own settings.
"""

import atexit
import contextlib
import gc
import os
import sys
from collections.abc import Iterator

_LARGE_BLOCK = 30_000_000
"""Bytes. glibc's limit for blocks that it keeps is 32 MB."""
_is_ours = False


def claim(has_large_matrices: bool = False) -> None:
    """Tune this process, which saves a fifth of a short run. Call it before numpy is imported."""
    global _is_ours
    _is_ours = True

    # Imports make many objects and no garbage, and a process that ends need not look for any.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)

    # Once glibc has freed one large block, it reuses arrays' memory and does not map it afresh.
    bytes(_LARGE_BLOCK)

    # numpy's idle threads would spin on the cores that we use, and would rule out forks.
    if not has_large_matrices:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def is_ours() -> bool:
    """Whether `claim` was called."""
    return _is_ours


@contextlib.contextmanager
def without_importing(package: str) -> Iterator[None]:
    """Within this block, a library that imports the package just in case finds it missing."""
    if not _is_ours or package in sys.modules:
        yield
        return
    sys.modules[package] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[package]
