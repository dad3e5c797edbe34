"""Settings for a process that runs one of our commands and then ends. A library may make none."""

import atexit
import gc
import os

from difficulty_metric import forks

_LARGE_BLOCK = 30_000_000
"""Bytes. glibc's limit for blocks that it keeps is 32 MB."""


def tune_for(command: str) -> None:
    """Together these save a fifth of a short run. Call this before numpy is imported."""
    # Imports make many objects and no garbage, and a process that ends need not look for any.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)

    # Once glibc has freed one large block, it reuses arrays' memory and does not map it afresh.
    bytes(_LARGE_BLOCK)

    # Only `fit` has matrices large enough for threads. Idle ones spin on the cores that we use.
    if command != "fit":
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    forks.allow()
