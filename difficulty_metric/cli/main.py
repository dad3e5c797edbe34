"""Pick the command and turn bad input into one message. Nothing heavy is imported here."""

import argparse
import contextlib
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module

from difficulty_metric import __version__, process
from difficulty_metric.errors import InputError

Command = Callable[[list[str]], None]

_COMMANDS = {
    "demo": "Run a small example, offline.",
    "leaderboard": "Rank systems that were run on different test sets.",
    "monitor": "Tell, for each of a series of batches, whether the engine or the content changed.",
    "testsets": "List the public test sets that the atlas knows, and how hard each is.",
    "difficulty": "Find the hard segments, and pick those for a translator.",
    "posteditese": "Check a delivery for post-editing, and measure post-editese.",
    "correlate": "Correlate source features with segment scores.",
    "tagmodel": "Fit a part-of-speech tag model for posteditese.",
    "fit": "Fit a calibration on editions or on a runs table.",
    "cache": "Show what the cache holds, or clear it.",
}
_PLUGINS = "difficulty_metric.commands"


def find_command(name: str) -> Command | None:
    """A built-in command, or one that a package adds through an entry point."""
    if name in _COMMANDS:
        command: Command = import_module(f"difficulty_metric.cli.{name}").main
        return command
    from importlib.metadata import entry_points

    return next((point.load() for point in entry_points(group=_PLUGINS, name=name)), None)


def _overview(arguments: list[str]) -> None:
    from importlib.metadata import entry_points

    added = {p.name: (p.load().__doc__ or "").split("\n")[0] for p in entry_points(group=_PLUGINS)}
    parser = argparse.ArgumentParser(
        prog="difficulty-metric",
        description="Machine-translation scores adjusted for test-set difficulty.",
        epilog="Run 'difficulty-metric COMMAND --help' for a command's options.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in (added | _COMMANDS).items():
        commands.add_parser(name, help=summary)
    parser.parse_args(arguments or ["--help"])


def _terminate(number: int, frame: object) -> None:
    """End the workers, and unwind, so that drafts are removed and other programs stopped."""
    from multiprocessing import active_children

    for worker in active_children():
        worker.terminate()
    raise SystemExit(128 + number)


def _hold_sigterm() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])


def _release_sigterm() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])


def _release_sigterm_in_worker() -> None:
    if signal.getsignal(signal.SIGTERM) is _terminate:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _release_sigterm()


# A forked worker that kept our handler could miss the signal with which its pool ends it, and the
# pool would wait for ever. The signal is held back until the worker has the default action again.
if os.name == "posix":
    os.register_at_fork(
        before=_hold_sigterm,
        after_in_parent=_release_sigterm,
        after_in_child=_release_sigterm_in_worker,
    )


@contextlib.contextmanager
def _ending_cleanly() -> Iterator[None]:
    """Within this block, SIGTERM cleans up as Ctrl-C does. Only the main thread gets signals."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGTERM, _terminate)
            stack.callback(signal.signal, signal.SIGTERM, previous or signal.SIG_DFL)
        yield


def _run(arguments: list[str]) -> None:
    try:
        if arguments and arguments[0][:1] != "-" and (command := find_command(arguments[0])):
            command(arguments[1:])
        else:
            _overview(arguments)
    finally:
        sys.stdout.flush()


def _drop_unwritten_output() -> None:
    """Python would otherwise try to write it again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        process.claim(has_large_matrices=arguments[:1] == ["fit"])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with _ending_cleanly():
            _run(arguments)
    except InputError as error:
        print(f"difficulty-metric: error: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        _drop_unwritten_output()
        return 141
    except OSError as error:
        _drop_unwritten_output()
        place = f"{error.filename}: " if error.filename else ""
        print(f"difficulty-metric: error: {place}{error.strerror or error}.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
