"""`difficulty-metric sacrebleu`. Without our flags, this only passes through to sacreBLEU."""

import sys

from .wrapping import our_flags, uses_our_flags


def main(argv: list[str]) -> None:
    """Run sacreBLEU; --source SRC --adjust adds adjusted scores."""
    from sacrebleu import sacrebleu as tool

    sys.argv = ["sacrebleu", *argv]
    if uses_our_flags(argv, with_source=True):
        from .sacrebleu_start import start

        start()
        return
    try:
        tool.main()
    finally:
        if {"-h", "--help"} & set(argv):
            print(f"\n{our_flags(with_source=True).format_help()}", file=sys.stderr)
