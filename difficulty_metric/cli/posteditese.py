"""Check whether a text was post-edited from MT, and measure the post-editese of translations."""

import argparse

from difficulty_metric.cli.common import add_options, new_parser, positive, print_result
from difficulty_metric.errors import InputError


def main(argv: list[str]) -> None:
    args = _parse(argv)

    from difficulty_metric.inputs.aligned import read_texts
    from difficulty_metric.inputs.files import STDIN, display_name
    from difficulty_metric.parallel import scheduler
    from difficulty_metric.posteditese.measure import measure_posteditese
    from difficulty_metric.posteditese.tag_model import load_tag_model

    texts = read_texts(
        args.source,
        [] if args.reference is None else [args.reference],
        args.texts,
        pair=args.pair,
        documents=args.documents,
        encoding=args.encoding,
    )
    if args.job is not None and texts.names[0] == texts.names[1]:
        raise InputError(
            f"{texts.names[0]} cannot be both the source and the delivery. "
            "Name a file for each text with -s, -t and -r."
        )
    # A result calls standard input '-', as the command line does.
    as_given = {display_name(STDIN): STDIN}
    names = [as_given.get(name, name) for name in texts.output_names]
    reference_name = as_given.get(texts.names[-1], texts.names[-1])
    with scheduler(args.scheduler):
        result = measure_posteditese(
            texts.source,
            dict(zip(names, texts.outputs, strict=True)),
            texts.pair,
            next(iter(texts.references), None),
            reference_name=reference_name,
            documents=texts.documents,
            sample_size=args.sample_size,
            source_model=load_tag_model(args.source_model) if args.source_model else None,
            target_model=load_tag_model(args.target_model) if args.target_model else None,
        )
    result.notes[:0] = texts.notes
    print_result(result, args.format)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("posteditese", __doc__)
    add = parser.add_argument
    add("job", nargs="?", metavar="JOB", help="a file with source, MT and delivery, such as XLIFF")
    add("-s", "--source", metavar="SRC")
    add("-t", "--texts", nargs="+", action="extend", default=[], metavar="TEXT")
    add("-r", "--reference", metavar="REF", help="a delivery or human translation, to be audited")
    add("--documents", metavar="FILE", help="a document id a line, for the intervals")
    add(
        "--sample-size",
        type=positive,
        metavar="TOKENS",
        help="the text size of the type-token ratio (default: the shortest text's)",
    )
    for side in ("source", "target"):
        add(f"--{side}-model", metavar="FILE", help=f"the {side} language's model, from tagmodel")
    add_options(parser, "pair or stated", "format", "encoding", "scheduler")
    args = parser.parse_args(argv)

    if args.job is not None:
        args.source = args.source or args.job
        args.reference = args.reference or args.job
        args.texts = args.texts or [args.job]
    if args.source is None or not args.texts:
        parser.error("give -s and -t, or one JOB file that has the source, the MT and the delivery")
    return args
