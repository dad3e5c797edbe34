"""What the two wrappers share: their flags, and a way to their tool's parser."""

import argparse
import contextlib
from collections.abc import Iterator
from typing import Any

from difficulty_metric.cli.common import add_options
from difficulty_metric.errors import InputError


def our_flags(with_source: bool) -> argparse.ArgumentParser:
    """The flags as a parser. sacreBLEU lacks a source; comet-score a pair and an encoding."""
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, add_help=False, allow_abbrev=False)
    group = parser.add_argument_group("added by difficulty-metric")
    group.add_argument("--adjust", action="store_true", help="add difficulty-adjusted scores")
    group.add_argument("--posteditese", action="store_true", help="add post-editese indicators")
    if with_source:
        group.add_argument(
            "--source", metavar="SRC", help="the source, as FILE or FILE:FIELD, unless -t gives it"
        )
    else:
        add_options(group, "pair or stated", "encoding")
    group.add_argument(
        "--documents", metavar="FILE", help="a document id a line, for the intervals"
    )
    group.add_argument(
        "--anchor",
        action="append",
        default=[],
        type=_system_and_file,
        metavar="SYSTEM=FILE",
        help="a panel system's output on this test set, such as nllb=out.txt; may be repeated",
    )
    add_options(group, "probe", "relative", "estimator", "atlas", "device", "scheduler")
    return parser


def _system_and_file(text: str) -> tuple[str, str]:
    system, _, file = text.partition("=")
    if not (system and file):
        raise argparse.ArgumentTypeError(f"{text!r} is not SYSTEM=FILE, such as nllb=out.txt")
    return system, file


def anchor_files(args: argparse.Namespace) -> dict[str, str]:
    """The files of --anchor, by system."""
    files = dict(args.anchor)
    if len(files) < len(args.anchor):
        raise InputError("--anchor names one system twice.")
    return files


def uses_our_flags(argv: list[str], with_source: bool) -> bool:
    """Whether the command line asks for anything that the tool alone would not do."""
    ours = {"--adjust", "--posteditese", "--documents", "--estimator", "--scheduler"}
    ours |= {"--anchor", "--atlas", "--device", "--probe", "--relative-to"}
    ours |= {"--source"} if with_source else set()
    return any(argument.partition("=")[0] in ours for argument in argv)


@contextlib.contextmanager
def replaced(module: Any, name: str, replacement: Any) -> Iterator[None]:
    """Swap one name in a tool's module for the length of a block.

    Both tools build their parser inside a function, so this is the only way to it.
    """
    if name not in vars(module):
        raise hook_gone(module, name)
    original = getattr(module, name)
    setattr(module, name, replacement)
    try:
        yield
    finally:
        setattr(module, name, original)


def hook_gone(module: Any, name: str) -> InputError:
    """The error for a release of a tool that no longer works as the wrapper needs."""
    return InputError(
        f"This release of {module.__name__} no longer uses '{name}', which difficulty-metric "
        "needs. Reinstall difficulty-metric to get a release that it supports."
    )
