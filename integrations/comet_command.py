"""`difficulty-metric comet`. Without our flags, this only passes through to comet-score."""

import runpy
import sys
from importlib.util import find_spec

from difficulty_metric.errors import missing_extra

from .comet_gathering import gathering_allowed
from .wrapping import our_flags, uses_our_flags


def main(argv: list[str]) -> None:
    """Run comet-score; -l PAIR --adjust adds adjusted scores."""
    flags = our_flags(with_source=False)
    if {"-h", "--help"} & set(argv):
        print(f"Takes comet-score's arguments.\n\n{flags.format_help()}", file=sys.stderr)
    if find_spec("comet") is None:
        raise missing_extra("comet", "difficulty-metric comet")
    if uses_our_flags(argv, with_source=False):
        from .comet_run import run

        run(argv)
        return
    # As the main module, it is what Lightning starts again for each further GPU.
    sys.argv = ["comet-score", *argv]
    with gathering_allowed():
        runpy.run_module("comet.cli.score", run_name="__main__", alter_sys=True)
