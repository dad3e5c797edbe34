"""Estimate how hard each source segment is to translate, and pick those for a translator."""

from difficulty_metric.cli.common import add_options, new_parser, positive, print_result, processors


def main(argv: list[str]) -> None:
    parser = new_parser("difficulty", __doc__)
    parser.add_argument("source", metavar="SRC", help="a text file or FILE:FIELD; '-' is stdin")
    picks = parser.add_mutually_exclusive_group()
    picks.add_argument("--hardest", type=positive, metavar="N", help="list only these, with text")
    picks.add_argument(
        "--budget", metavar="WORDS", help="pick the most expected error for 20%% or 5000 words"
    )
    parser.add_argument("--sheet", metavar="FILE.xlsx", help="write the picks for Excel too")
    add_options(parser, "pair or stated", "estimator", "format", "encoding", "device", "scheduler")
    args = parser.parse_args(argv)

    from difficulty_metric.commands.difficulty import difficulty
    from difficulty_metric.inputs.files import files_of
    from difficulty_metric.inputs.reading import stream_segments
    from difficulty_metric.report.sheet import check_sheet_name
    from difficulty_metric.storage import refuse_overwrite

    if args.sheet:
        if args.hardest is None and args.budget is None:
            parser.error("--sheet lists the picked segments, so it needs --budget or --hardest")
        check_sheet_name(args.sheet)
        refuse_overwrite([args.sheet], files_of([args.source]))
    with processors(args):
        source = stream_segments(args.source, "source", args.pair, args.encoding)
        result = difficulty(
            source, args.pair, estimator=args.estimator, hardest=args.hardest, budget=args.budget
        )
    if args.sheet:
        result.save_sheet(args.sheet)
    print_result(result, args.format)
