"""A comet-score run with our flags: what it prints, from checked text and a cached model."""

import json
import logging
from collections.abc import Iterator
from functools import partial
from typing import Any

from pytorch_lightning import seed_everything

from difficulty_metric.cli.common import print_notes
from difficulty_metric.commands.adjust import anchor_runs, equate_alone, report_alone
from difficulty_metric.commands.method import Method
from difficulty_metric.commands.probing import run_probes
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.outputs import run_notes
from difficulty_metric.inputs.runs import Run, outputs_on
from difficulty_metric.parallel import scheduler
from difficulty_metric.posteditese.audit import check_post_editing
from difficulty_metric.report.formats import render
from difficulty_metric.scoring.metric import MeanMetric
from difficulty_metric.storage import write_whole

from .comet import calibrated_name, checkpoint_key, find_checkpoint, load_checkpoint, samples_of
from .comet_cache import Record, cached_records, cut_notes, predict_records
from .comet_inputs import parse_arguments, read_runs
from .wrapping import our_flags

Records = dict[Run, list[Record]]


def run(argv: list[str]) -> None:
    """Print what comet-score does, and then the adjusted scores and indicators."""
    ours, rest = our_flags(with_source=False).parse_known_args(argv)
    if not (ours.adjust or ours.posteditese):
        raise InputError("Add --adjust or --posteditese to say what the other flags are for.")
    method = Method.chosen(ours.estimator, ours.atlas, ours.relative_to)
    config = parse_arguments(rest)
    runs, anchor_outputs = read_runs(config, ours)
    testset = runs[0].testset
    anchors = anchor_runs(anchor_outputs, testset, method)
    probes = run_probes(ours.probe, None, [testset], method.atlas)

    checkpoint = find_checkpoint(config.model, config.model_storage_path)
    model = _load(checkpoint, config)
    if model.requires_references() and not testset.references:
        raise InputError(f"{config.model} needs a reference, given with -r or -d.")
    key = checkpoint_key(checkpoint, config.enable_context)
    of_all = _score(model, key, [*runs, *anchors, *probes], config)
    records = {run: of_all[run] for run in runs}
    _print_scores(records, config)
    if config.to_json:
        _save_json(records, config.to_json)
    if config.print_cache_info:
        print(model.retrieve_sentence_embedding.cache_info())

    notes = [note for run in runs for note in cut_notes(records[run], run.system)]
    outputs = outputs_on(testset, runs)
    with scheduler(ours.scheduler):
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


def _load(checkpoint: str, config: Any) -> Any:
    """The model, set up as comet-score sets it up."""
    if config.quiet:
        for name in list(logging.root.manager.loggerDict):
            logging.getLogger(name).setLevel(logging.ERROR)
    seed_everything(1)
    model = load_checkpoint(checkpoint).eval().half()
    if config.enable_context:
        model.enable_context()
    if not config.disable_cache:
        model.set_embedding_cache()
    return model


def _score(model: Any, key: str, runs: list[Run], config: Any) -> Records:
    options = {
        "batch_size": config.batch_size,
        "gpus": config.gpus,
        "progress_bar": not config.quiet,
        "accelerator": "auto" if config.gpus else "cpu",
        "num_workers": config.num_workers,
        "length_batching": not config.disable_length_batching,
    }
    compute = partial(predict_records, model, model.predict, options)
    samples = {run: samples_of(run.testset, run.hypothesis or []) for run in runs}
    if config.gpus <= 1:
        return {run: cached_records(key, samples[run], compute) for run in runs}
    # Several GPUs can be started only once, so all systems go together.
    together = cached_records(key, [sample for run in runs for sample in samples[run]], compute)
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
