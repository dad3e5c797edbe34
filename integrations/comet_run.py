"""A comet-score run with our flags: what it prints, from checked text and a cached model."""

import argparse
import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from difficulty_metric.cli.common import print_notes, processors
from difficulty_metric.commands.adjust import anchor_runs, equate_alone, report_alone
from difficulty_metric.commands.method import Method
from difficulty_metric.commands.probing import run_probes
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.outputs import run_notes
from difficulty_metric.inputs.runs import Run, outputs_on
from difficulty_metric.posteditese.audit import check_post_editing
from difficulty_metric.report.formats import render
from difficulty_metric.scoring.metric import MeanMetric
from difficulty_metric.storage import write_whole

from .comet import calibrated_name, samples_of
from .comet_cache import Record, cut_notes
from .comet_inputs import parse_arguments, read_runs
from .comet_scorer import Scorer
from .wrapping import our_flags

Records = dict[Run, list[Record]]


def run(argv: list[str]) -> None:
    """Print what comet-score does, and then the adjusted scores and indicators."""
    ours, rest = our_flags(with_source=False).parse_known_args(argv)
    if not (ours.adjust or ours.posteditese):
        raise InputError("Add --adjust or --posteditese to say what the other flags are for.")
    with processors(ours):
        _run(ours, parse_arguments(rest))


def _run(ours: argparse.Namespace, config: Any) -> None:
    method = Method.chosen(ours.estimator, ours.atlas, ours.relative_to)
    runs, anchor_outputs = read_runs(config, ours)
    testset = runs[0].testset
    anchors = anchor_runs(anchor_outputs, testset, method)
    probes = run_probes(ours.probe, None, [testset], method.atlas)

    scorer = _scorer(config)
    of_all = _score(scorer, [*runs, *anchors, *probes])
    records = {run: of_all[run] for run in runs}
    _print_scores(records, config)
    if config.to_json:
        _save_json(records, config.to_json)
    if config.print_cache_info:
        print(scorer.loaded().retrieve_sentence_embedding.cache_info())

    notes = [note for run in runs for note in cut_notes(records[run], run.system)]
    outputs = outputs_on(testset, runs)
    if ours.adjust:
        metric = calibrated_name(config.model)
        scored = partial(_with_scores, records=of_all, metric=metric)
        notes += _print_adjusted(scored(runs), scored(anchors), scored(probes), metric, method)
    notes += [*testset.notes, *run_notes(runs)]
    notes += [audit.message for audit in check_post_editing(testset, outputs)]
    if ours.posteditese:
        from difficulty_metric.posteditese.measure import measure_testset

        indicators = measure_testset(testset, outputs)
        print(f"\n{render(indicators)}", end="")
        notes += indicators.notes
    print_notes(notes)


def _scorer(config: Any) -> Scorer:
    return Scorer(
        model=config.model,
        storage=config.model_storage_path,
        uses_context=config.enable_context,
        caches_embeddings=not config.disable_cache,
        batch_size=config.batch_size,
        gpus=config.gpus,
        workers=config.num_workers,
        batches_by_length=not config.disable_length_batching,
        is_quiet=config.quiet,
    )


def _score(scorer: Scorer, runs: list[Run]) -> Records:
    """All systems go together, since several GPUs can be started only once."""
    samples = [sample for run in runs for sample in samples_of(run.testset, run.hypothesis or [])]
    together = scorer.records(samples)
    size = len(runs[0].testset)
    return {run: together[place * size : (place + 1) * size] for place, run in enumerate(runs)}


def _print_scores(records: Records, config: Any) -> None:
    if not config.only_system:
        for line, of_systems in enumerate(zip(*records.values(), strict=True)):
            for run, record in zip(records, of_systems, strict=True):
                print(f"{run.system}\tSegment {line}\tscore: {record['score']:.4f}")
    for run, own in records.items():
        mean = sum(record["score"] for record in own) / len(own)
        print(f"{run.system}\tscore: {mean:.4f}")


def _save_json(records: Records, path: str) -> None:
    content: dict[str, list[dict[str, Any]]] = {}
    for run, own in records.items():
        content[run.system] = []
        for sample, record in zip(samples_of(run.testset, run.hypothesis or []), own, strict=True):
            row = {**sample, "COMET": record["score"]}
            if errors := record["metadata"].get("error_spans"):
                row["errors"] = errors
            content[run.system].append(row)
    write_whole(path, json.dumps(content, ensure_ascii=False, indent=4))
    print(f"Predictions saved in: {path}.")


def _with_scores(runs: list[Run], records: Records, metric: str) -> list[Run]:
    """The runs, with their segment scores in place of their outputs."""
    scores = {run: [record["score"] for record in records[run]] for run in runs}
    return [Run(run.system, run.testset, metric=metric, scores=scores[run]) for run in runs]


def _print_adjusted(
    runs: list[Run], anchors: list[Run], probes: list[Run], metric: str, method: Method
) -> Iterator[str]:
    """Print a line for each system, and yield the notes."""
    for run in runs:
        result = report_alone(equate_alone(run, MeanMetric(metric), method, anchors, probes))
        print(
            f"{run.system}\tadjusted: {result.adjusted:.4f}"
            f"\t95% interval: {result.low:.4f} to {result.high:.4f}"
            f"\tshift: {result.shift:+z.4f} ± {result.shift_margin:.4f}\t{result.signature}"
        )
        yield from result.notes
