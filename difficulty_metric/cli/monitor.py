"""Tell, for each of a series of batches, whether the engine or the content changed."""

import argparse

from difficulty_metric.cli.common import add_options, new_parser, print_result, processors


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("monitor", __doc__)
    parser.add_argument(
        "batches", metavar="BATCHES", help="a runs table with a test set a batch, oldest first"
    )
    add_options(parser, "pair or stated")
    parser.add_argument(
        "-m",
        "--metrics",
        nargs="+",
        help="as for leaderboard (default: bleu and chrf for outputs, and the table's metrics)",
    )
    parser.add_argument(
        "--system", metavar="NAME", help="the engine; others are anchors (default: the first)"
    )
    parser.add_argument(
        "--independent-references",
        action="store_true",
        help="state that no reference is a post-edit, so that their wording may explain a score",
    )
    add_options(parser, "probe")
    parser.add_argument("--probe-command", metavar="CMD", help="a program that translates lines")
    parser.add_argument("--plot", metavar="FILE", help="save the chart; ends in .svg, .pdf or .png")
    add_options(parser, "estimator", "lower", "higher", "format", "encoding", "device", "scheduler")
    return parser


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)

    from difficulty_metric.commands.monitor import monitor
    from difficulty_metric.commands.read_runs import read_runs_and_paths
    from difficulty_metric.report.files import check_paths, save
    from difficulty_metric.storage import refuse_overwrite

    check_paths(None, args.plot, None)
    read = read_runs_and_paths(
        args.batches, args.pair, encoding=args.encoding, metrics=args.metrics or []
    )
    refuse_overwrite([args.plot], [*read.paths, args.estimator])
    with processors(args):
        series = monitor(
            read.runs,
            args.pair,
            args.metrics,
            system=args.system,
            independent_references=args.independent_references,
            estimator=args.estimator,
            probe=args.probe,
            probe_command=args.probe_command,
            lower_is_better=args.lower_is_better,
            higher_is_better=args.higher_is_better,
        )
    save(series, plot=args.plot)
    print_result(series, args.format)
