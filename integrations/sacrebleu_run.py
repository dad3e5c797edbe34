"""A sacreBLEU run with our flags: its own `main()`, given checked text and further metrics."""

import argparse
import json
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from sacrebleu import sacrebleu as tool
from sacrebleu import utils

from difficulty_metric.cli.common import print_notes
from difficulty_metric.errors import InputError
from difficulty_metric.estimators.calibration import load_calibration
from difficulty_metric.inputs.checks import output_notes
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.text import STDIN, check_same_length, display_name, read_lines
from difficulty_metric.languages import parse_pair
from difficulty_metric.parallel import scheduler
from difficulty_metric.posteditese.audit import audit_reference
from difficulty_metric.report.formats import render

from . import sacrebleu as adapter
from .wrapping import our_flags, replaced


def _parse_arguments() -> argparse.Namespace:
    class Parser(argparse.ArgumentParser):
        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings, parents=[our_flags(with_source=True)])

    with replaced(tool, argparse=SimpleNamespace(**vars(argparse) | {"ArgumentParser": Parser})):
        args: argparse.Namespace = tool.parse_args()
    if not (args.adjust or args.posteditese):
        raise InputError("Add --adjust or --posteditese to say what the other flags are for.")
    if not args.langpair:
        raise InputError("Name the language pair with -l, such as -l en-de.")
    if bool(args.test_set) == bool(args.source):
        raise InputError("Give the source with --source, or a test set with -t, but not both.")
    if not args.test_set and not args.refs:
        raise InputError("Give a reference file, before -i and -m, or a test set with -t.")
    if not args.test_set and (args.origlang or args.subset):
        raise InputError("--origlang and --subset need a test set, given with -t.")
    if args.sentence_level and (args.posteditese or len(args.metrics) > 1):
        raise InputError("--sentence-level takes one metric, and no --posteditese.")
    return args


def run() -> None:
    """Run sacreBLEU on `sys.argv`."""
    args = _parse_arguments()
    evaluation = _Evaluation(args)
    hooks = {
        "parse_args": lambda: args,
        "smart_open": lambda path, encoding: evaluation.files[path],
        "filter_subset": evaluation.filter_subset,
        "print_single_results": evaluation.print_single,
        "print_results_table": evaluation.print_table,
        "METRICS": evaluation.metric_makers(),
    }
    try:
        with scheduler(args.scheduler), replaced(tool, **hooks):
            tool.main()
    except SystemExit as stop:
        if stop.code:
            raise SystemExit(2) from stop
    print_notes(evaluation.all_notes())


class _Evaluation:
    """The texts of one run, and what is added to sacreBLEU's output."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.files = args, dict[str, list[str]]()
        self.pair, self.notes = str(parse_pair(args.langpair)), list[str]()
        self.calibration = load_calibration(args.estimator)
        self.adjusted: list[Any] = []
        if args.test_set:
            source_name, self.source, self.reference_names = self._read_test_sets()
        else:
            args.langpair, source_name = self.pair, display_name(args.source)
            self.source, self.reference_names = self._read(args.source), args.refs
            for path in args.refs:
                check_same_length({source_name: self.source, path: self._read(path)})
        self._from_stdin = args.input is None
        if self._from_stdin:
            self._read_stdin()
        if not args.input:
            raise InputError("-i needs at least one file.")
        for path in args.input + [args.documents] * bool(args.documents):
            name = "standard input" if self._from_stdin and path in args.input else path
            check_same_length({source_name: self.source, name: self._read(path)})
        self.documents = self.files.get(args.documents)

    def _read(self, path: str) -> list[str]:
        if path not in self.files:
            self.files[path] = read_lines(path, self.args.encoding)
        return self.files[path]

    def _read_test_sets(self) -> tuple[str, list[str], list[str]]:
        source, names, pair = list[str](), list[str](), self.args.langpair
        for name in self.args.test_set.split(","):
            if pair not in utils.get_langpairs_for_testset(name):
                raise InputError(f"sacreBLEU has no test set {name} for {pair}. See its --list.")
            try:
                path, references = (
                    utils.get_source_file(name, pair),
                    utils.get_reference_files(name, pair),
                )
            except OSError as error:
                raise InputError(f"sacreBLEU could not fetch {name}: {error}.") from error
            lines = read_lines(path)
            for reference in references:
                self.files[reference] = read_lines(reference)
                check_same_length({path: lines, reference: self.files[reference]})
            if names and len(references) != len(names):
                raise InputError(
                    f"The test sets {self.args.test_set} differ in number of references."
                )
            source, names = source + lines, references
        return f"the source of {self.args.test_set}", source, names

    def _read_stdin(self) -> None:
        """As in sacreBLEU, tabs divide systems, but only if every line has as many."""
        lines = read_lines(STDIN, self.args.encoding)
        rows = [line.split("\t") for line in lines]
        even = len(set(map(len, rows))) == 1
        outputs = [list(column) for column in zip(*rows, strict=True)] if even else [lines]
        outputs = [output for output in outputs if any(output)] or [lines]
        paired = self.args.paired_bs or self.args.paired_ar
        names = ["Baseline"] * paired + [f"System {n + 1}" for n in range(len(outputs) - paired)]
        self.files.update(zip(names, outputs, strict=True))
        self.args.input = names

    def filter_subset(self, texts: list[list[str]], *criteria: Any) -> list[list[str]]:
        """sacreBLEU's filter. Before it, each reference segment is told its line, in place."""
        count = len(texts) - self.args.num_refs
        self.references = [list(reference) for reference in texts[count:]]
        for reference in texts[count:]:
            reference[:] = adapter.numbered_lines(reference)
        *kept, lines = utils.filter_subset([*texts, range(len(self.source))], *criteria)
        if not lines:
            raise InputError("No segment of the test set has this --origlang and --subset.")
        names = self.reference_names if len(self.reference_names) == len(self.references) else ()
        whole = TestSet("the test set", self.source, self.references, self.documents, names)
        self.testset = whole.part(whole.name, lines)
        self.outputs = dict(zip(dict.fromkeys(self.args.input), kept[:count], strict=True))
        found: list[list[str]] = kept
        return found

    def metric_makers(self) -> dict[str, Any]:
        """What sacreBLEU calls to make each metric. It sorts by key, so adjusted follows raw."""
        makers: dict[str, Any] = {
            "BLEU": adapter.BulkBLEU,
            "CHRF": adapter.BulkCHRF,
            "TER": adapter.BulkTER,
        }

        def adjusted(name: str) -> Any:
            def make(references: list[list[str]], **_: Any) -> Any:
                settings = utils.args_to_dict(self.args, name.lower(), strip_prefix=True)
                options = {"documents": self.documents, "estimator": self.calibration}
                metric = adapter.ADJUSTED[name](
                    self.source, self.pair, references=self.references, **options, **settings
                )
                metric._references = references
                self.adjusted.append(metric)
                if self.args.sentence_level:
                    return _Beside(makers[name](references=references, **settings), metric)
                return metric

            return make

        if self.args.adjust:
            extra = {f"{name}-ADJ": adjusted(name) for name in map(str.upper, self.args.metrics)}
            self.args.metrics = [
                key
                for name in dict.fromkeys(self.args.metrics)
                for key in [name] * (not self.args.sentence_level) + [f"{name}-adj"]
            ]
            makers |= extra
        return makers

    def _posteditese(self) -> Any:
        from difficulty_metric.posteditese.measure import measure_testset

        result = measure_testset(self.testset, self.outputs, self.pair)
        self.notes += result.notes
        return result

    def print_single(self, results: list[str], args: argparse.Namespace) -> None:
        indicators = self._posteditese() if args.posteditese else None
        inside = args.format == "json" and not args.score_only
        if indicators and inside:
            entry = {"name": "posteditese", **indicators.to_dict()}
            results = [*results, json.dumps(entry, indent=1, ensure_ascii=False)]
        utils.print_single_results(results, args)
        if indicators and not inside:
            print(f"\n{render(indicators)}", end="")

    def print_table(
        self, table: dict[str, list[Any]], signatures: Any, args: argparse.Namespace
    ) -> None:
        outputs = list(self.outputs.values())
        if self._from_stdin:
            table["System"] = list(self.outputs)
        for metric in self.adjusted:
            scores = [metric.corpus_score(output) for output in outputs]
            for cell, score in zip(table[scores[0].name], scores, strict=True):
                if getattr(cell, "ci", None) is not None:
                    cell.ci = score.margin
            self.notes.append(
                f"{scores[0].name}: the shift for {table['System'][0]} is "
                f"{scores[0].shift:+z.{args.width}f} ± {scores[0].shift_margin:.{args.width}f}. "
                "Its error is common to all these systems, so it does not affect their comparison."
            )
        for column in table.values():
            for cell, output in zip(column[1:], outputs[1:], strict=True):
                if hasattr(cell, "p_value") and output == outputs[0]:
                    cell.p_value = 1.0
        indicators = self._posteditese() if args.posteditese else None
        if indicators and args.format == "json":
            table["posteditese"] = [SimpleNamespace(**text.to_dict()) for text in indicators.texts]
        utils.print_results_table(table, signatures, args)
        if indicators and args.format != "json":
            print(f"\n{render(indicators, args.format)}", end="")

    def all_notes(self) -> Iterator[str]:
        if not hasattr(self, "testset"):
            return
        yield from output_notes(
            [Run(name, self.testset, out) for name, out in self.outputs.items()]
        )
        yield from (suspect.message for suspect in audit_reference(self.testset, self.outputs))
        for metric in self.adjusted:
            yield from metric.notes
        yield from self.notes


class _Beside:
    """Stands in for a metric and its score, to print raw and adjusted on one line per segment."""

    def __init__(self, *metrics: Any) -> None:
        self._metrics, self._scores = metrics, list[Any]()

    def sentence_score(self, hypothesis: str, references: Sequence[str]) -> Any:
        self._scores = [metric.sentence_score(hypothesis, references) for metric in self._metrics]
        return SimpleNamespace(format=self._format)

    def get_signature(self) -> Any:
        signatures = [metric.get_signature() for metric in self._metrics]
        return SimpleNamespace(format=lambda short: [s.format(short) for s in signatures])

    def _format(self, width: int, score_only: bool, signatures: list[str]) -> str:
        pairs = zip(self._scores, signatures, strict=True)
        return "\t".join(score.format(width, score_only, signature) for score, signature in pairs)
