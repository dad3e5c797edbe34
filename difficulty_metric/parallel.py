"""The one seam through which work is spread over cores, or over a Dask cluster."""

import contextlib
import math
import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Executor, Future
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import numpy as np

from difficulty_metric import forks, process
from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError, missing_extra

Result = TypeVar("Result")

_WORTH_WORKERS = 1.5
"""Seconds of work below which starting processes costs more than it saves."""
_WORTH_FORKS = 0.06
"""The same for forks."""
_LONGEST_IN_FORKS = 3.0
"""Longer work goes to workers, which use every core and show their progress."""
PARENT_CHECK_SECONDS = 0.2
"""How often a worker looks for its parent: soon enough that nobody sees it stay, at no cost."""
_in_worker: ContextVar[bool] = ContextVar("in_worker", default=False)
_cluster: ContextVar[Any] = ContextVar("cluster", default=None)


@contextlib.contextmanager
def scheduler(address: str | None) -> Iterator[None]:
    """Within this block, work runs on the Dask cluster at `address`; with None, on this machine."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ImportError as error:
        raise missing_extra("dask", "--scheduler") from error
    try:
        client = Client(resolve_address(address), timeout=10, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    token = _cluster.set(client)
    try:
        yield
    finally:
        _cluster.reset(token)
        client.close()


def batches(sizes: Array, budget: float) -> list[slice]:
    """Consecutive runs of items whose sizes add up to about `budget`."""
    starts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // budget, prepend=-1)).tolist()
    return list(map(slice, starts, [*starts[1:], len(sizes)]))


def even_batches(sizes: Array, budget: float) -> list[slice]:
    """One small batch, or an even number of about equal ones, which keeps two cores busy.

    >>> even_batches(np.ones(12), 5)
    [slice(0, 3, None), slice(3, 6, None), slice(6, 9, None), slice(9, 12, None)]
    """
    total = sizes.sum()
    if total > budget / 3:
        budget = total / (2 * math.ceil(total / budget / 2))
    return batches(sizes, budget)


def run(
    function: Callable[..., Result],
    tasks: Iterable[tuple[Any, ...]],
    seconds: float,
    label: str,
    threaded: bool = False,
) -> Iterator[Result]:
    """`function(*task)` for each task, in order, with progress on stderr if it takes long.

    `seconds` is a rough guess at the whole cost on one core. `threaded` work uses all local cores
    by itself. Only a few tasks are read ahead, so `tasks` may be a stream of any length.
    """
    if _in_worker.get():
        return (function(*task) for task in tasks)
    if not threaded and isinstance(tasks, Sequence) and len(tasks) > 1 and suits_forks(seconds):
        return iter(forks.in_shares(function, tasks)())
    executor, workers = _executor(local=seconds > _WORTH_WORKERS and not threaded)
    results = (
        _in_order(executor, function, tasks, ahead=2 * workers + 2)
        if executor
        else (function(*task) for task in tasks)
    )
    if seconds <= _WORTH_WORKERS:
        return results
    return progress(results, label, len(tasks) if isinstance(tasks, Sized) else None)


def suits_forks(*seconds: float) -> bool:
    """Whether we can fork for some jobs that are each short, and together worth another core."""
    if sum(seconds) <= _WORTH_FORKS or max(seconds) > _LONGEST_IN_FORKS:
        return False
    return not _cluster.get() and forks.usable_cores() > 1


def progress(items: Iterable[Result], label: str, total: int | None) -> Iterator[Result]:
    """The items, with a progress line on stderr once they have taken three seconds."""
    from tqdm import tqdm

    return iter(tqdm(items, desc=label, total=total, delay=3, mininterval=1, leave=False))


def _executor(local: bool) -> tuple[Executor | None, int]:
    if client := _cluster.get():
        return client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
    if not local:
        return None, 1
    import multiprocessing

    import loky

    # Another tool's worker, such as sacreBLEU's with --paired-jobs, may not have children.
    if multiprocessing.current_process().daemon:
        return None, 1
    # loky takes a worker that loads a model for one that leaks, and says so as it restarts it.
    warnings.filterwarnings("ignore", "A worker (stopped|was restarted)")
    if (cores := loky.cpu_count()) == 1:
        return None, 1
    single = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    settings = {k: v for k, v in os.environ.items() if k.startswith("DIFFICULTY_METRIC_")}
    executor = loky.get_reusable_executor(
        cores, env=single | settings, initializer=_start_worker, initargs=(os.getpid(),)
    )
    return executor, cores


def _start_worker(parent: int) -> None:
    """Tune this worker, and make it end when its parent does, however that is killed."""
    process.claim()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(PARENT_CHECK_SECONDS)
        os._exit(1)

    # On Windows the parent can be a launcher, and its number stays after it has ended.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _work(task: Callable[[], Result]) -> Result:
    """Run a task in a worker, which does any work within it by itself."""
    _in_worker.set(True)
    return task()


def _in_order(
    executor: Executor, function: Callable[..., Result], tasks: Iterable[Any], ahead: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(executor.submit(_work, partial(function, *task)))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
