"""A sacreBLEU run with our flags, through its own metrics, paired test and printing."""

import argparse
import json
import logging
from collections import defaultdict
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from sacrebleu import utils

from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.cli.common import print_notes, processors
from difficulty_metric.inputs.checks.outputs import run_notes
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.runs import Run
from difficulty_metric.posteditese.audit import check_post_editing
from difficulty_metric.report.formats import render

from .sacrebleu import ADJUSTED, numbered_lines
from .sacrebleu_bulk import BULK
from .sacrebleu_inputs import Inputs, is_paired
from .sacrebleu_paired import clear_identical

if TYPE_CHECKING:
    from difficulty_metric.posteditese.result import PostEditese


def run(args: argparse.Namespace, whole: Inputs) -> None:
    """Check and score the inputs, and print what sacreBLEU would, with our results."""
    check_texts([whole.testset])
    inputs = whole.filtered(args)
    args.bleu_trg_lang = inputs.testset.pair.target
    if args.sentence_level:
        args.bleu_effective_order = True
    if args.detail and args.format == "json":
        args.format = "text"

    with processors(args):
        metrics = _Metrics(args, inputs)
        indicators = _posteditese(inputs) if args.posteditese else None
        notes = indicators.notes if indicators else []
        if args.sentence_level:
            _print_sentences(args, inputs, metrics)
        elif len(inputs.outputs) > 1:
            notes = _print_table(args, inputs, metrics, indicators) + notes
        else:
            _print_one_system(args, inputs, metrics, indicators)
            if args.detail:
                _print_detail(args, whole)
        runs = [Run(name, inputs.testset, output) for name, output in inputs.outputs.items()]
        audits = [audit.message for audit in check_post_editing(inputs.testset, inputs.outputs)]
    of_metrics = [note for metric in metrics.adjusted for note in metric.notes]
    print_notes([*inputs.testset.notes, *run_notes(runs), *audits, *of_metrics, *notes])


class _Metrics(dict[str, Any]):
    """The metrics that were asked for, by sacreBLEU's names. Each adjusted one follows its raw."""

    def __init__(self, args: argparse.Namespace, inputs: Inputs) -> None:
        self.adjusted: list[Any] = []
        testset = inputs.testset
        ours = {
            "estimator": load_calibration(args.estimator),
            "atlas": args.atlas,
            "relative_to": args.relative_to,
            "anchors": inputs.anchors,
            "probe": args.probe,
        }
        for name in map(str.upper, dict.fromkeys(args.metrics)):
            settings = utils.args_to_dict(args, name.lower(), strip_prefix=True)
            self[name] = BULK[name](references=testset.references, **settings)
            if args.adjust:
                self[f"{name}-ADJ"] = ADJUSTED[name].for_testset(testset, **ours, **settings)
                self.adjusted.append(self[f"{name}-ADJ"])

    def by_name(self) -> list[Any]:
        """In the order that sacreBLEU prints them, outside a paired test."""
        return [self[name] for name in sorted(self)]


def _posteditese(inputs: Inputs) -> "PostEditese":
    from difficulty_metric.posteditese.measure import measure_testset

    return measure_testset(inputs.testset, inputs.outputs)


def _print_sentences(args: argparse.Namespace, inputs: Inputs, metrics: _Metrics) -> None:
    """Raw and adjusted on one line for each segment."""
    (output,) = inputs.outputs.values()
    columns = []
    for metric in metrics.values():
        scores = metric.sentence_scores(output)
        signature = metric.get_signature().format(args.short)
        columns.append([score.format(args.width, args.score_only, signature) for score in scores])
    for cells in zip(*columns, strict=True):
        print("\t".join(cells))


def _print_one_system(
    args: argparse.Namespace, inputs: Inputs, metrics: _Metrics, indicators: "PostEditese | None"
) -> None:
    (output,) = inputs.outputs.values()
    is_json = args.format == "json"
    entries = []
    for metric in metrics.by_name():
        score = metric.corpus_score(output, None, args.confidence_n if args.confidence else 1)
        signature = metric.get_signature().format(args.short and not is_json)
        entries.append(score.format(args.width, args.score_only, signature, is_json))
    joins_json = is_json and not args.score_only
    if indicators and joins_json:
        entry = {"name": "posteditese", **indicators.to_dict()}
        entries.append(json.dumps(entry, indent=1, ensure_ascii=False))
    utils.print_single_results(entries, args)
    if indicators and not joins_json:
        print(f"\n{render(indicators)}", end="")


def _print_detail(args: argparse.Namespace, whole: Inputs) -> None:
    """sacreBLEU filters the texts itself here, so each reference segment carries its line."""
    (output,) = whole.outputs.values()
    references = [numbered_lines(reference) for reference in whole.testset.references]
    utils.print_subset_results(_Metrics(args, whole), output, references, args)


def _print_table(
    args: argparse.Namespace, inputs: Inputs, metrics: _Metrics, indicators: "PostEditese | None"
) -> list[str]:
    """Print several systems' scores, and return a note on each shift."""
    logging.getLogger("sacrebleu").info("Found %d systems.", len(inputs.outputs))
    make_table = _paired_table if is_paired(args) else _plain_table
    table, signatures = make_table(args, inputs, metrics)
    notes = []
    for metric in metrics.adjusted:
        first = metric.corpus_score(next(iter(inputs.outputs.values())))
        notes.append(
            f"{first.name}: the shift for {table['System'][0]} is "
            f"{first.shift:+z.{args.width}f} ± {first.shift_margin:.{args.width}f}. "
            "Its error is common to all these systems, so it does not affect their comparison."
        )
    if indicators and args.format == "json":
        table["posteditese"] = [SimpleNamespace(**text.to_dict()) for text in indicators.texts]
    utils.print_results_table(table, signatures, args)
    if indicators and args.format != "json":
        print(f"\n{render(indicators, args.format)}", end="")
    return notes


def _plain_table(
    args: argparse.Namespace, inputs: Inputs, metrics: _Metrics
) -> tuple[dict[str, list[Any]], dict[str, str]]:
    table = defaultdict(list, System=list(inputs.outputs))
    signatures = {}
    for output in inputs.outputs.values():
        for metric in metrics.by_name():
            score = metric.corpus_score(output, None)
            table[score.name].append(score.format(args.width, score_only=True))
            signatures[score.name] = metric.get_signature().format(args.short)
    return table, signatures


def _paired_table(
    args: argparse.Namespace, inputs: Inputs, metrics: _Metrics
) -> tuple[dict[str, list[Any]], dict[str, str]]:
    from sacrebleu.significance import PairedTest

    names = list(inputs.outputs)
    outputs = list(inputs.outputs.values())
    if args.input is not None:
        names[0] = f"Baseline: {names[0]}"
    test = PairedTest(
        list(zip(names, outputs, strict=True)),
        metrics,
        references=None,
        test_type="bs" if args.paired_bs else "ar",
        n_samples=args.paired_bs_n if args.paired_bs else args.paired_ar_n,
        n_jobs=args.paired_jobs,
    )
    signatures, table = test()
    for name in signatures:
        clear_identical(table[name], outputs)
    return table, {name: signature.format(args.short) for name, signature in signatures.items()}
