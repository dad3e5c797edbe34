"""Rank systems that were run on different test sets, with 95% intervals."""

import argparse
import re

from difficulty_metric.cli.common import add_options, new_parser, print_result, processors

_PAIR = re.compile(r"[A-Za-z]{2,3}(_\w+)?-[A-Za-z]{2,3}(_\w+)?")


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("leaderboard", __doc__)
    parser.add_argument(
        "runs", nargs="*", metavar="RUNS", help="CSV or TSV tables, and mt-metrics-eval folders"
    )
    parser.add_argument(
        "-l",
        "--language-pair",
        dest="pairs",
        nargs="+",
        action="extend",
        default=[],
        metavar="PAIR",
        help="such as en-de (default: every pair that the folders, tables and files state)",
    )
    parser.add_argument(
        "-m",
        "--metrics",
        nargs="+",
        help="bleu, spbleu, chrf, chrf++, ter, comet, comet:MODEL, a name with sacreBLEU's "
        "settings such as bleu:tok=intl,case=lc, or a name in the metric column "
        "(default: bleu and chrf for outputs, and every metric in a table)",
    )
    add_options(parser, "relative", "atlas")
    parser.add_argument("--by", choices=["domain"], help="split a folder's test set")
    parser.add_argument(
        "--reference",
        metavar="NAME",
        help="of a folder, such as refB, refA.refB or all (default: its standard one)",
    )
    add_options(parser, "probe")
    parser.add_argument("--probe-command", metavar="CMD", help="a program that translates lines")
    parser.add_argument(
        "--correction",
        choices=["holm", "none"],
        default="holm",
        help="of rank ranges and marks, for multiple comparisons (default: holm)",
    )
    parser.add_argument(
        "--columns",
        choices=["pairs", "testsets"],
        help="of the LaTeX and Markdown tables (default: pairs if there are several)",
    )
    parser.add_argument("--posteditese", action="store_true", help="add post-editese indicators")
    parser.add_argument("--html", metavar="FILE", help="write a self-contained page")
    parser.add_argument("--title", metavar="TEXT", help="of the page")
    parser.add_argument("--date", metavar="TEXT", help="on the page (default: today)")
    parser.add_argument("--plot", metavar="FILE", help="save the plots; ends in .svg, .pdf or .png")
    parser.add_argument("--freeze", metavar="FILE", help="keep the board's scale, for --atlas FILE")
    parser.add_argument("--export", metavar="FOLDER", help="write mt-metrics-eval score files")
    add_options(parser, "estimator", "lower", "higher", "format", "encoding", "device", "scheduler")
    return parser


def _arguments(argv: list[str]) -> argparse.Namespace:
    """RUNS may follow the pairs, as in `-l en-de runs.csv`."""
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    paths = [word for word in args.pairs[1:] if not _PAIR.fullmatch(word)]
    args.pairs = [word for word in args.pairs if word not in paths]
    args.runs += paths
    if not args.runs and len(args.pairs) > 1:
        args.runs = [args.pairs.pop()]
    if not args.runs:
        parser.error("the following arguments are required: RUNS")
    return args


def main(argv: list[str]) -> None:
    args = _arguments(argv)

    from difficulty_metric.calibration.loading import load_calibration
    from difficulty_metric.commands.read_runs import read_runs_and_paths
    from difficulty_metric.evidence.prediction import start_predicting
    from difficulty_metric.inputs.runs import testsets_of
    from difficulty_metric.report.files import board_files, check_paths, protect_inputs
    from difficulty_metric.storage import refuse_overwrite, write_whole

    check_paths(args.html, args.plot, args.export)
    read = read_runs_and_paths(
        args.runs,
        args.pairs,
        by=args.by,
        reference=args.reference,
        encoding=args.encoding,
        metrics=args.metrics or [],
    )
    inputs = [*read.paths, args.estimator, args.atlas]
    refuse_overwrite([args.freeze, args.html, args.plot], inputs)
    with processors(args):
        calibration = load_calibration(args.estimator)
        start_predicting(calibration, testsets_of(read.runs), kept_cores=1)

        from difficulty_metric.commands.leaderboard import leaderboard  # Imported meanwhile.

        board = leaderboard(
            read.runs,
            args.pairs,
            args.metrics,
            estimator=calibration,
            atlas=args.atlas,
            relative_to=args.relative_to,
            probe=args.probe,
            probe_command=args.probe_command,
            posteditese=args.posteditese,
            lower_is_better=args.lower_is_better,
            higher_is_better=args.higher_is_better,
            correction=args.correction,
            freeze=args.freeze,
        )
    files = board_files(board, args.html, args.plot, args.export, title=args.title, date=args.date)
    protect_inputs(files, [*inputs, args.freeze] if args.freeze else inputs)
    for path, content in files.items():
        write_whole(path, content)
    board.columns = args.columns
    print_result(board, args.format)
