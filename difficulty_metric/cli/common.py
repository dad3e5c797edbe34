"""Options and output that commands share. Light to import, so that --help is quick."""

import argparse
import contextlib
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from difficulty_metric.results import Result

_OPTIONS: dict[str, tuple[list[str], dict[str, Any]]] = {
    "pair": (
        ["-l", "--language-pair"],
        {"dest": "pair", "required": True, "help": "source and target language, such as en-de"},
    ),
    "pair or stated": (
        ["-l", "--language-pair"],
        {"dest": "pair", "help": "such as en-de (default: the pair that the files state)"},
    ),
    "estimator": (
        ["--estimator"],
        {
            "default": "surface",
            "help": "surface (default), linguistic, neural, or a calibration file from fit",
        },
    ),
    "atlas": (
        ["--atlas"],
        {"default": "bundled", "help": "of known test sets: bundled (default), none, or a file"},
    ),
    "relative": (
        ["--relative-to"],
        {"metavar": "TESTSET", "help": "put scores on its scale (default: flores200-devtest)"},
    ),
    "probe": (
        ["--probe"],
        {"metavar": "MODEL", "help": "a T5, Marian or NLLB model to run as an anchor, or auto"},
    ),
    "encoding": (["--encoding"], {"default": "utf-8", "help": "of the input (default: utf-8)"}),
    "format": (
        ["-f", "--format"],
        {"choices": ["text", "json", "tsv", "markdown", "latex"], "default": "text"},
    ),
    "lower": (
        ["--lower-is-better"],
        {"nargs": "+", "default": [], "metavar": "METRIC", "help": "for a metric of your own"},
    ),
    "higher": (
        ["--higher-is-better"],
        {"nargs": "+", "default": [], "metavar": "METRIC", "help": "such as MQM on 0-100"},
    ),
    "device": (
        ["--device"],
        {"help": "for models: auto (default, a GPU if there is one), cpu, cuda, cuda:N or mps"},
    ),
    "scheduler": (
        ["--scheduler"],
        {"metavar": "ADDRESS", "help": "run on this Dask cluster instead of the local cores"},
    ),
}


def new_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    """A parser for one command."""
    return argparse.ArgumentParser(prog=f"difficulty-metric {command}", description=description)


def add_options(parser: argparse._ActionsContainer, *names: str) -> None:
    """Add shared options, by their keys in `_OPTIONS`."""
    for name in names:
        flags, settings = _OPTIONS[name]
        parser.add_argument(*flags, **settings)


@contextlib.contextmanager
def processors(args: argparse.Namespace) -> Iterator[None]:
    """Within this block, work runs where the options 'device' and 'scheduler' say."""
    from difficulty_metric.devices import device
    from difficulty_metric.parallel import scheduler

    with device(args.device), scheduler(args.scheduler):
        yield


def positive(text: str) -> int:
    """An argument type for counts."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def print_notes(notes: Iterable[str]) -> None:
    """Print each note once, on stderr."""
    from difficulty_metric.report.formats import shown

    for note in dict.fromkeys(notes):
        print(f"Note: {shown(note, 0)}", file=sys.stderr)


def print_result(result: "Result", format: str) -> None:
    """Print a result on stdout, and its notes on stderr."""
    from difficulty_metric.report.formats import FORMATS

    sys.stdout.writelines(FORMATS[format](result))
    sys.stdout.flush()
    print_notes(result.notes)
