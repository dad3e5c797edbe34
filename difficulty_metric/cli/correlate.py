"""Correlate length, polysemy and structural complexity of sources with segments' mean scores."""

import argparse
from typing import TYPE_CHECKING

from difficulty_metric.cli.common import add_options, new_parser, print_result
from difficulty_metric.errors import InputError

if TYPE_CHECKING:
    from difficulty_metric.inputs.aligned import Texts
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
    add("--keep-outliers", action="store_true", help="keep the editions' outlier systems")
    add = parser.add_argument_group("your own files, instead of editions").add_argument
    add("-s", "--source", metavar="SRC", help="a file or FILE:FIELD")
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
        keep_outliers=args.keep_outliers,
        encoding=args.encoding,
    )


def _of_files(args: argparse.Namespace) -> "Study":
    from difficulty_metric.commands.correlate import correlate
    from difficulty_metric.inputs.aligned import read_texts

    if args.editions or len(args.pairs) > 1:
        raise InputError("With --source, give one pair, such as -l en-de, and no edition.")
    texts = read_texts(
        args.source,
        pair=args.pairs[0] if args.pairs else None,
        documents=args.documents,
        labels=[args.original_languages] if args.original_languages else [],
        encoding=args.encoding,
    )
    systems, are_errors = _read_systems(args.scores, texts, args.encoding)
    study = correlate(
        texts.source,
        systems,
        texts.pair,
        name=texts.names[0],
        documents=texts.documents,
        original_languages=texts.labels[0] if texts.labels else None,
        original_only=args.original_only,
        single_sentences=not args.keep_paragraphs,
        higher_is_better=not (args.lower_is_better or are_errors),
    )
    study.notes += texts.notes
    return study


def _read_systems(paths: list[str], texts: "Texts", encoding: str) -> tuple["Scores", bool]:
    """Each system's scores, and whether their format shows that lower is better."""
    from difficulty_metric.inputs.reading import read_scores
    from difficulty_metric.inputs.scores import ErrorScores

    systems: Scores = {}
    files: dict[str, str] = {}
    are_errors = True
    for path in paths:
        scores = read_scores(path, texts.total, texts.names[0], encoding)
        are_errors = are_errors and isinstance(scores, ErrorScores)
        scores = {name: v for name, v in scores.items() if any(score is not None for score in v)}
        if not scores:
            raise InputError(f"{path} holds no scores.")
        for name, values in scores.items():
            if (system := name or f"the system of {path}") in files:
                raise InputError(f"{files[system]} and {path} both have scores for {system}.")
            systems[system], files[system] = texts.kept(values), path
    return systems, are_errors
