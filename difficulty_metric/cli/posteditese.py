"""Measure lexical variety, lexical density, length ratio and tag perplexity of translations."""

from difficulty_metric.cli.common import add_options, new_parser, positive, print_result


def main(argv: list[str]) -> None:
    parser = new_parser("posteditese", __doc__)
    add = parser.add_argument
    add("-s", "--source", required=True, metavar="SRC")
    add("-t", "--texts", required=True, nargs="+", action="extend", metavar="TEXT")
    add("-r", "--reference", metavar="REF", help="a human translation, to test against and audit")
    add("--documents", metavar="FILE", help="a document id a line, for the intervals")
    add(
        "--sample-size",
        type=positive,
        metavar="TOKENS",
        help="the text size of the type-token ratio (default: the shortest text's)",
    )
    for side in ("source", "target"):
        add(f"--{side}-model", metavar="FILE", help=f"the {side} language's model, from tagmodel")
    add_options(parser, "pair", "format", "encoding", "scheduler")
    args = parser.parse_args(argv)

    from difficulty_metric.inputs.files import display_name
    from difficulty_metric.inputs.reading import read_parallel, read_verbatim
    from difficulty_metric.inputs.segments import check_same_length
    from difficulty_metric.parallel import scheduler
    from difficulty_metric.posteditese.measure import measure_posteditese
    from difficulty_metric.posteditese.tag_model import load_tag_model

    paths = [args.source, *args.texts, args.reference]
    paths = [path for path in paths if path is not None]
    lines = dict(zip(paths, read_parallel(paths, args.encoding), strict=True))
    documents = None
    if args.documents is not None:
        documents = read_verbatim(args.documents, args.encoding)
        check_same_length(
            {display_name(args.source): lines[args.source], display_name(args.documents): documents}
        )
    with scheduler(args.scheduler):
        result = measure_posteditese(
            lines[args.source],
            {path: lines[path] for path in args.texts},
            args.pair,
            lines.get(args.reference),
            reference_name=args.reference or "reference",
            documents=documents,
            sample_size=args.sample_size,
            source_model=load_tag_model(args.source_model) if args.source_model else None,
            target_model=load_tag_model(args.target_model) if args.target_model else None,
        )
    print_result(result, args.format)
