"""Short work on other cores, in copies of this process, which start in a hundredth of a second.

Only a command on Linux forks. A program that calls us may hold much memory or a GPU, and on macOS
the system's libraries do not survive a fork.
"""

import contextlib
import os
import signal
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from difficulty_metric import process

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")

_MOST_PROCESSES = 4
"""Work of a second or so gains nothing from more."""


def usable_cores() -> int:
    """How many processes may share some work now, this one included."""
    # A copy has only the thread that made it, so a lock that another holds would never open.
    # Only Linux has this list, which shows libraries' threads too.
    if not process.is_ours() or len(list(Path("/proc/self/task").glob("*"))) != 1:
        return 1
    import multiprocessing

    if multiprocessing.parent_process():
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)


def meanwhile(work: Callable[[], Result]) -> Callable[[], Result]:
    """Start some work in a fork. Call what this returns, once, to get the result.

    Without a fork, or if it fails, that call does the work itself. So an error is raised there.
    """
    if usable_cores() == 1:
        return work
    import multiprocessing

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    fork = context.Process(target=_send_result, args=(work, receiver, sender), daemon=True)
    with sender, contextlib.suppress(OSError):
        fork.start()

    def result() -> Result:
        with receiver, contextlib.suppress(EOFError, OSError):
            received: Result = receiver.recv()
            return received
        return work()

    return result


def in_shares(
    function: Callable[..., Result],
    tasks: Sequence[tuple[object, ...]],
    fork_count: int | None = None,
) -> Callable[[], list[Result]]:
    """Start `function(*task)` for each task. Each of a few processes does every nth one.

    Call what this returns, once, for the results. That call does one of the shares itself, unless
    `fork_count` gives them all to so many forks.
    """
    count = min(fork_count or usable_cores(), len(tasks))

    def share(first: int) -> list[Result]:
        return [function(*task) for task in tasks[first::count]]

    work = [partial(share, first) for first in range(count)]
    started = [meanwhile(own) if first or fork_count else own for first, own in enumerate(work)]

    def results() -> list[Result]:
        shares = [result() for result in started]
        return [shares[number % count][number // count] for number in range(len(tasks))]

    return results


def _send_result(work: Callable[[], object], receiver: "Connection", sender: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    receiver.close()  # If the command is killed, sending then fails and does not wait for ever.
    with contextlib.suppress(Exception):
        sender.send(work())
