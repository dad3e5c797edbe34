"""Correlate length, polysemy and structural complexity of sources with segments' mean scores."""

import argparse
from typing import TYPE_CHECKING

from difficulty_metric.cli.common import add_options, new_parser, print_result
from difficulty_metric.errors import InputError

if TYPE_CHECKING:
    from difficulty_metric.inputs.scores import Scores
    from difficulty_metric.report.study import Study


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("correlate", __doc__)
    add = parser.add_argument
    add("editions", nargs="*", metavar="EDITION", help="an mt-metrics-eval folder")
    add(
        "--scores",
        required=True,
        nargs="+",
        action="extend",
        help="the editions' scores, such as wmt-raw or mqm; with --source, score files",
    )
    add(
        "-l",
        "--language-pair",
        dest="pairs",
        action="append",
        default=[],
        metavar="PAIR",
        help="such as en-de; repeat it for several pairs of the editions (default: all)",
    )
    add("--original-only", action="store_true", help="leave out sources that are translations")
    add("--keep-paragraphs", action="store_true", help="keep segments of several sentences")
    add = parser.add_argument_group("your own files, instead of editions").add_argument
    add("-s", "--source", metavar="SRC")
    add("--documents", metavar="FILE", help="a document id a line, for the intervals")
    add("--original-languages", metavar="FILE", help="a language code a line")
    add("--lower-is-better", action="store_true", help="as for TER or error counts")
    add_options(parser, "format", "encoding", "scheduler")
    return parser


def main(argv: list[str]) -> None:
    args = _parser().parse_intermixed_args(argv)

    from difficulty_metric.parallel import scheduler

    with scheduler(args.scheduler):
        study = _of_editions(args) if args.source is None else _of_files(args)
    print_result(study, args.format)


def _of_editions(args: argparse.Namespace) -> "Study":
    from difficulty_metric.commands.correlate_editions import correlate_editions

    scores, *folders = args.scores  # Folders may follow the name: --scores mqm wmt23
    if not (editions := args.editions + folders):
        raise InputError("Give an mt-metrics-eval folder, or your own source with --source.")
    if args.documents or args.original_languages or args.lower_is_better:
        raise InputError("--documents, --original-languages and --lower-is-better need --source.")
    return correlate_editions(
        editions,
        scores,
        pairs=args.pairs,
        original_only=args.original_only,
        single_sentences=not args.keep_paragraphs,
        encoding=args.encoding,
    )


def _of_files(args: argparse.Namespace) -> "Study":
    from difficulty_metric.commands.correlate import correlate
    from difficulty_metric.inputs.files import display_name
    from difficulty_metric.inputs.reading import read_lines, read_verbatim
    from difficulty_metric.inputs.segments import check_same_length

    if args.editions or len(args.pairs) != 1:
        raise InputError("With --source, give one pair, such as -l en-de, and no edition.")
    source, name = read_lines(args.source, args.encoding), display_name(args.source)
    paths = [path for path in (args.documents, args.original_languages) if path is not None]
    labels = {path: read_verbatim(path, args.encoding) for path in dict.fromkeys(paths)}
    check_same_length({name: source} | {display_name(path): labels[path] for path in labels})
    return correlate(
        source,
        _read_systems(args.scores, len(source), name, args.encoding),
        args.pairs[0],
        name=name,
        documents=labels.get(args.documents),
        original_languages=labels.get(args.original_languages),
        original_only=args.original_only,
        single_sentences=not args.keep_paragraphs,
        higher_is_better=not args.lower_is_better,
    )


def _read_systems(paths: list[str], segments: int, source: str, encoding: str) -> "Scores":
    from difficulty_metric.inputs.reading import read_scores

    systems: Scores = {}
    files: dict[str, str] = {}
    for path in paths:
        scores = read_scores(path, segments, source, encoding)
        scores = {name: v for name, v in scores.items() if any(score is not None for score in v)}
        if not scores:
            raise InputError(f"{path} holds no scores.")
        for name, values in scores.items():
            if (system := name or f"the system of {path}") in files:
                raise InputError(f"{files[system]} and {path} both have scores for {system}.")
            systems[system], files[system] = values, path
    return systems
