"""The arguments and texts of a sacreBLEU run with our flags."""

import argparse
from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from sacrebleu import sacrebleu as tool
from sacrebleu import utils

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.aligned import read_texts
from difficulty_metric.inputs.files import STDIN
from difficulty_metric.inputs.reading import read_lines, read_verbatim
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text, check_same_length, pick
from difficulty_metric.inputs.sides import Lines, TextFiles

from .wrapping import anchor_files, hook_gone, our_flags, replaced


@dataclass
class Inputs:
    """A test set, and each system's output under the name that sacreBLEU gives it."""

    testset: TestSet
    outputs: dict[str, Text]
    anchors: dict[str, Text]
    """Panel systems' outputs, by their names in the atlas."""

    def filtered(self, args: argparse.Namespace) -> "Inputs":
        """Only the segments that --origlang and --subset keep."""
        if args.origlang is None and args.subset is None:
            return self
        every_line = range(len(self.testset))
        (lines,) = utils.filter_subset(
            [every_line], args.test_set, args.langpair, args.origlang, args.subset
        )
        if not lines:
            raise InputError("No segment of the test set has this --origlang and --subset.")
        outputs: dict[str, Text] = {n: pick(output, lines) for n, output in self.outputs.items()}
        anchors: dict[str, Text] = {n: pick(output, lines) for n, output in self.anchors.items()}
        return Inputs(self.testset.part(self.testset.name, lines), outputs, anchors)


def parse_arguments() -> argparse.Namespace:
    """`sys.argv`, by sacreBLEU's own parser with our flags added."""

    class Parser(argparse.ArgumentParser):
        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings, parents=[our_flags(with_source=True)])

    with replaced(tool, "argparse", SimpleNamespace(**vars(argparse) | {"ArgumentParser": Parser})):
        args: argparse.Namespace = tool.parse_args()
    if "adjust" not in args:
        raise hook_gone(tool, "argparse")
    _check_arguments(args)
    return args


def _check_arguments(args: argparse.Namespace) -> None:
    if not (args.adjust or args.posteditese):
        raise InputError("Add --adjust or --posteditese to say what the other flags are for.")
    if args.list or args.echo or args.download or args.citation:
        raise InputError("--list, --echo, --download and --citation score nothing. Run them alone.")
    if args.test_set and not args.langpair:
        raise InputError("Name the language pair with -l, such as -l en-de.")
    if bool(args.test_set) == bool(args.source):
        raise InputError("Give the source with --source, or a test set with -t, but not both.")
    if bool(args.test_set) == bool(args.refs):
        raise InputError("Give a reference file, before -i and -m, or a test set with -t.")
    if not args.test_set and (args.origlang or args.subset):
        raise InputError("--origlang and --subset need a test set, given with -t.")
    if args.num_refs != 1 and len(args.refs) != 1:
        raise InputError("--num-refs is for one file that holds the references between tabs.")
    if args.sentence_level and (args.posteditese or len(args.metrics) > 1):
        raise InputError("--sentence-level takes one metric, and no --posteditese.")
    if args.input == []:
        raise InputError("-i needs at least one file.")


def is_paired(args: argparse.Namespace) -> bool:
    return bool(args.paired_bs or args.paired_ar)


def read_inputs(args: argparse.Namespace) -> Inputs:
    """Every text, with the white space at the end of each segment taken off, as sacreBLEU does."""
    if args.test_set:
        source, references = _read_test_sets(args)
    else:
        source, references = args.source, args.refs if args.num_refs == 1 else _columns(args)
    paths, anchor_paths = _output_paths(args), anchor_files(args)
    texts = read_texts(
        source,
        references,
        [*paths, *anchor_paths.values()],
        pair=args.langpair,
        documents=args.documents,
        files=TextFiles(args.encoding, stdin_has_columns=args.input is None),
    )
    args.langpair = args.langpair or texts.pair
    outputs: dict[str, Text] = dict(zip(paths, map(_stripped, texts.outputs), strict=False))
    if args.input is None:
        outputs = _piped_systems(texts.outputs[0], args)
    of_anchors = map(_stripped, texts.outputs[len(paths) :])
    anchors: dict[str, Text] = dict(zip(anchor_paths, of_anchors, strict=True))
    _check_systems(args, len(outputs))
    texts.references = list(map(_stripped, texts.references))
    testset = texts.testset(args.test_set or "the test set")
    return Inputs(testset, outputs, anchors)


def _check_systems(args: argparse.Namespace, count: int) -> None:
    if args.sentence_level and (count > 1 or args.confidence or is_paired(args)):
        raise InputError("--sentence-level takes one system, and no statistical test.")
    if is_paired(args) and count == 1:
        raise InputError("A paired test needs several systems, given with -i.")
    if args.confidence and count > 1:
        raise InputError("--confidence is for one system. For several, use --paired-bs.")


def _stripped(text: Text) -> list[str]:
    return [segment.rstrip() for segment in text]


def _columns(args: argparse.Namespace) -> list[Lines]:
    """The references of --num-refs."""
    (path,) = args.refs
    lines = _stripped(read_verbatim(path, args.encoding))
    rows = [line.split("\t", args.num_refs - 1) for line in lines]
    for number, row in enumerate(rows, 1):
        if len(row) != args.num_refs:
            raise InputError(f"{path}, line {number}: {len(row)} references, not {args.num_refs}.")
    columns = zip(*rows, strict=True)
    return [Lines(f"column {number} of {path}", column) for number, column in enumerate(columns, 1)]


def _read_test_sets(args: argparse.Namespace) -> tuple[Lines, list[Lines]]:
    """The source and references of sacreBLEU's test sets, one after another."""
    source: list[str] = []
    references: list[list[str]] = []
    for name in args.test_set.split(","):
        if args.langpair not in utils.get_langpairs_for_testset(name):
            raise InputError(
                f"sacreBLEU has no test set {name} for {args.langpair}. See its --list."
            )
        try:
            source_path = utils.get_source_file(name, args.langpair)
            paths = utils.get_reference_files(name, args.langpair)
        except OSError as error:
            raise InputError(f"sacreBLEU could not fetch {name}: {error}.") from error
        references = references or [[] for _ in paths]
        if len(paths) != len(references):
            raise InputError(f"The test sets {args.test_set} differ in number of references.")
        own_source = read_lines(source_path)
        source += own_source
        for reference, path in zip(references, paths, strict=True):
            text = read_lines(path)
            check_same_length({source_path: own_source, path: text})
            reference += _stripped(text)
    return Lines(f"the source of {args.test_set}", source), list(map(Lines, paths, references))


def _output_paths(args: argparse.Namespace) -> list[str]:
    if args.input is None:
        return [STDIN]
    for path, count in Counter(args.input).items():
        # A paired test's baseline is often given again by a wildcard.
        is_baseline = is_paired(args) and path == args.input[0]
        if count > 1 and not is_baseline:
            raise InputError(f"-i names {path} twice.")
    return list(dict.fromkeys(args.input))


def _piped_systems(lines: Text, args: argparse.Namespace) -> dict[str, Text]:
    """As in sacreBLEU, tabs divide systems, but only if every line has as many."""
    rows = [line.split("\t") for line in lines]
    columns: list[Text] = []
    if len({len(row) for row in rows}) == 1:
        columns = [column for column in zip(*rows, strict=True) if any(column)]
    outputs = columns or [lines]
    names = [f"System {number}" for number in range(1, len(outputs) + 1)]
    if is_paired(args):
        names = ["Baseline", *names[:-1]]
    return {name: _stripped(output) for name, output in zip(names, outputs, strict=True)}
