"""Fit a calibration, and report its error with each part of the data left out."""

import os

from difficulty_metric.cli.common import add_options, new_parser, print_result, processors


def main(argv: list[str]) -> None:
    parser = new_parser("fit", __doc__)
    parser.add_argument(
        "data", nargs="+", metavar="DATA", help="mt-metrics-eval folder, collection, runs table"
    )
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the calibration")
    parser.add_argument(
        "-l", "--language-pair", dest="pair", help="of a runs table whose files do not state it"
    )
    parser.add_argument("-m", "--metrics", nargs="+", help="default: all that the data has")
    parser.add_argument(
        "--estimator", default="surface", choices=["surface", "linguistic", "neural"]
    )
    parser.add_argument(
        "--flores", metavar="FOLDER", help="FLORES-200 devtest, to be the standard test set"
    )
    parser.add_argument(
        "--labels", metavar="FOLDER", help="a model's scores of the editions, for ranking segments"
    )
    parser.add_argument("--probe", metavar="MODEL", help="fit this probe's slope and error too")
    add_options(parser, "lower", "higher", "format", "encoding", "device", "scheduler")
    args = parser.parse_args(argv)

    from difficulty_metric.commands.fit import fit
    from difficulty_metric.commands.read_runs import read_runs_and_paths
    from difficulty_metric.storage import check_writable, refuse_overwrite

    check_writable(args.output)
    refuse_overwrite([args.output], [*args.data, *filter(None, [args.flores, args.labels])])
    for path in args.data:
        if os.path.isfile(path) and os.path.exists(args.output):
            listed = read_runs_and_paths(path, args.pair, encoding=args.encoding).paths
            refuse_overwrite([args.output], listed)
    with processors(args):
        result = fit(
            args.data,
            args.pair,
            args.metrics,
            estimator=args.estimator,
            flores=args.flores,
            labels=args.labels,
            probe=args.probe,
            lower_is_better=args.lower_is_better,
            higher_is_better=args.higher_is_better,
            encoding=args.encoding,
        )
    result.calibration.save(args.output)
    print_result(result, args.format)
