"""Estimate how hard each source segment is to translate, from the source alone."""

from difficulty_metric.cli.common import add_options, new_parser, positive, print_result


def main(argv: list[str]) -> None:
    parser = new_parser("difficulty", __doc__)
    parser.add_argument("source", metavar="SRC", help="a segment a line; '-' is standard input")
    parser.add_argument("--hardest", type=positive, metavar="N", help="list only these, with text")
    add_options(parser, "pair", "estimator", "format", "encoding", "scheduler")
    args = parser.parse_args(argv)

    from difficulty_metric.commands.difficulty import difficulty
    from difficulty_metric.inputs.reading import iter_segments
    from difficulty_metric.parallel import scheduler

    with scheduler(args.scheduler):
        source = iter_segments(args.source, args.encoding)
        result = difficulty(source, args.pair, estimator=args.estimator, hardest=args.hardest)
    print_result(result, args.format)
