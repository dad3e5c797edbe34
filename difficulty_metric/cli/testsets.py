"""List the public test sets that the atlas knows, and how hard each is."""

from difficulty_metric.cli.common import add_options, new_parser, print_result


def main(argv: list[str]) -> None:
    parser = new_parser("testsets", __doc__)
    parser.add_argument("-l", "--language-pair", dest="pair", help="such as en-de (default: all)")
    parser.add_argument(
        "-m", "--metrics", nargs="+", help="bleu, chrf, chrf++, ter or comet (default: all)"
    )
    add_options(parser, "atlas", "format")
    args = parser.parse_args(argv)

    from difficulty_metric.commands.testsets import known_testsets

    print_result(known_testsets(args.pair, args.metrics, atlas=args.atlas), args.format)
