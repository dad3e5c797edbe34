"""The runs of one language pair in an mt-metrics-eval folder."""

import os
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.editions import EditionPair, find_pair
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import RunsRead, RunsReader, RunsRequest
from difficulty_metric.inputs.runs import Run


def recognises(file: InputFile) -> bool:
    return os.path.isdir(file.path)


def read(folder: InputFile, request: RunsRequest) -> RunsRead:
    data = find_pair(folder.path, request.pair, folder.encoding)
    reference = request.reference or next(iter(data.reference_paths), None)
    testset = data.testset(reference)
    runs = [Run(system, testset, output) for system, output in data.outputs().items()]
    for name in data.score_paths:
        model, against = data.split_score_name(name)
        written, _ = data.split_as_written(name)
        metric = next(filter(request.wants_scores, (model, written)), None)
        if metric and against in (None, reference):
            signature = None if metric == model else model
            for system, scores in data.scores(name).items():
                runs.append(Run(system, testset, None, metric, scores, signature=signature))
    if not runs:
        known = sorted({data.split_score_name(name)[0] for name in data.score_paths})
        raise InputError(
            f"{folder} has no outputs for {data.code}. "
            f"Choose one of its score files with -m: {', '.join(known) or 'it has none'}."
        )
    return RunsRead(_by_domain(runs, data) if request.by_domain else runs, [Path(folder.path)])


def _by_domain(runs: list[Run], data: EditionPair) -> list[Run]:
    """The runs, with each domain as a test set of its own."""
    whole = runs[0].testset
    domains = {whole.part(name, lines): lines for name, lines in data.domains().items()}
    parts = [run.part(domain, lines) for run in runs for domain, lines in domains.items()]
    return [part for part in parts if part]


READER = RunsReader(recognises, read)
