"""Estimate how hard each source segment is to translate, from the source alone."""

from difficulty_metric.cli.common import add_options, new_parser, positive, print_result


def main(argv: list[str]) -> None:
    parser = new_parser("difficulty", __doc__)
    parser.add_argument("source", metavar="SRC", help="a text file or FILE:FIELD; '-' is stdin")
    parser.add_argument("--hardest", type=positive, metavar="N", help="list only these, with text")
    add_options(parser, "pair or stated", "estimator", "format", "encoding", "scheduler")
    args = parser.parse_args(argv)

    from difficulty_metric.commands.difficulty import difficulty
    from difficulty_metric.inputs.reading import stream_segments
    from difficulty_metric.parallel import scheduler

    with scheduler(args.scheduler):
        stream = stream_segments(args.source, "source", args.pair, args.encoding)
        source = (segment.text for segment in stream)
        pair = stream.known_pair()
        result = difficulty(source, pair, estimator=args.estimator, hardest=args.hardest)
    result.notes += stream.notes
    print_result(result, args.format)
