"""Rank systems that were run on different test sets, with 95% intervals."""

import argparse

from difficulty_metric.cli.common import add_options, new_parser, print_result


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("leaderboard", __doc__)
    parser.add_argument(
        "runs", metavar="RUNS", help="a CSV or TSV table, or mt-metrics-eval folder"
    )
    add_options(parser, "pair")
    parser.add_argument(
        "-m",
        "--metrics",
        nargs="+",
        help="bleu, chrf, ter, comet, comet:MODEL, or a name in the metric column "
        "(default: bleu and chrf for outputs, and every metric in a table)",
    )
    add_options(parser, "relative", "atlas")
    parser.add_argument("--by", choices=["domain"], help="split a folder's test set")
    parser.add_argument("--reference", metavar="NAME", help="of a folder (default: its first)")
    add_options(parser, "probe")
    parser.add_argument("--probe-command", metavar="CMD", help="a program that translates lines")
    parser.add_argument("--posteditese", action="store_true", help="add post-editese indicators")
    parser.add_argument("--html", metavar="FILE", help="write a self-contained page")
    parser.add_argument("--plot", metavar="FILE", help="save the plots; ends in .svg, .pdf or .png")
    parser.add_argument("--export", metavar="FOLDER", help="write mt-metrics-eval score files")
    add_options(parser, "estimator", "lower", "higher", "format", "encoding", "scheduler")
    return parser


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)

    from difficulty_metric.commands.leaderboard import leaderboard
    from difficulty_metric.commands.read_runs import read_runs_and_paths
    from difficulty_metric.parallel import scheduler
    from difficulty_metric.report.files import board_files, check_paths
    from difficulty_metric.storage import refuse_overwrite, write_whole

    check_paths(args.html, args.plot, args.export)
    read = read_runs_and_paths(
        args.runs,
        args.pair,
        by=args.by,
        reference=args.reference,
        encoding=args.encoding,
        metrics=args.metrics or [],
    )
    with scheduler(args.scheduler):
        board = leaderboard(
            read.runs,
            args.pair,
            args.metrics,
            estimator=args.estimator,
            atlas=args.atlas,
            relative_to=args.relative_to,
            probe=args.probe,
            probe_command=args.probe_command,
            posteditese=args.posteditese,
            lower_is_better=args.lower_is_better,
            higher_is_better=args.higher_is_better,
        )
    files = board_files(board, args.html, args.plot, args.export)
    refuse_overwrite(files, [*read.paths, args.estimator, args.atlas])
    for path, content in files.items():
        write_whole(path, content)
    print_result(board, args.format)
