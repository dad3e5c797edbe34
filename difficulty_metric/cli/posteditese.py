"""Check whether a text was post-edited from MT, and measure the post-editese of translations."""

import argparse
from typing import TYPE_CHECKING

from difficulty_metric.cli.common import add_options, new_parser, positive, print_result
from difficulty_metric.errors import InputError

if TYPE_CHECKING:
    from difficulty_metric.inputs.aligned import Texts


def main(argv: list[str]) -> None:
    args = _parse(argv)

    from difficulty_metric.inputs.aligned import read_texts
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
    if args.job is not None and args.job == args.source == args.reference and not texts.fields[0]:
        raise InputError(
            f"{args.job} is plain text, so it cannot give both the source and the delivery. "
            "Name a file for each text with -s, -t and -r."
        )
    names, reference_name = _names(args, texts)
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


def _names(args: argparse.Namespace, texts: "Texts") -> tuple[list[str], str]:
    """Of the texts and the reference: as they were given, with the field if a file gave both."""
    if args.reference is None:
        return args.texts, "reference"
    paths = [args.reference, *args.texts]
    fields = {field for path, field in zip(paths, texts.fields, strict=True) if path == paths[0]}
    if len(fields) > 1:
        paths = [
            f"{path}:{field}" if path == args.reference else path
            for path, field in zip(paths, texts.fields, strict=True)
        ]
    return paths[1:], paths[0]
