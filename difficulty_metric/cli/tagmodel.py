"""Fit a part-of-speech tag model for posteditese, on text that is not a translation."""

from difficulty_metric.cli.common import add_options, new_parser, positive, print_notes

_ENOUGH_TAGS = 50_000


def main(argv: list[str]) -> None:
    parser = new_parser("tagmodel", __doc__)
    add = parser.add_argument
    add("texts", nargs="+", metavar="TEXT", help="a file or FILE:FIELD")
    add("-l", "--language", required=True, help="such as es")
    add("-o", "--output", required=True, metavar="FILE", help="NAME.json or NAME.json.gz")
    add("--order", type=positive, help="tags in an n-gram (default: 3, as in the bundled models)")
    add_options(parser, "encoding", "scheduler")
    args = parser.parse_args(argv)

    from pathlib import Path

    from difficulty_metric.inputs.files import files_of
    from difficulty_metric.inputs.reading import read_lines
    from difficulty_metric.languages import parse_language
    from difficulty_metric.parallel import scheduler
    from difficulty_metric.posteditese.tag_model import ORDER, fit_tag_model
    from difficulty_metric.storage import check_writable, refuse_overwrite

    check_writable(args.output)
    refuse_overwrite([args.output], files_of(args.texts))
    language = parse_language(args.language)
    text = []
    for path in args.texts:
        text += read_lines(path, args.encoding, role="source", pair=language)
    names = ", ".join(Path(path).name for path in args.texts)
    with scheduler(args.scheduler):
        model = fit_tag_model(text, args.language, args.order or ORDER, names)
    model.save(args.output)
    tags = model.counts.sum()
    print(f"Wrote {args.output}: '{model.language}', order {model.order}, {tags:,} n-grams.")
    if tags < _ENOUGH_TAGS:
        print_notes([f"A model of fewer than {_ENOUGH_TAGS:,} words is rough. Add more text."])
