"""The runs of one language pair in an mt-metrics-eval folder."""

import os
from collections import Counter
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.editions import EditionPair, find_pair, read_edition
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import RunsRead, RunsReader, RunsRequest
from difficulty_metric.inputs.runs import Run
from difficulty_metric.languages import parse_pair


def recognises(file: InputFile) -> bool:
    return os.path.isdir(file.path)


def read(folder: InputFile, request: RunsRequest) -> RunsRead:
    every = read_edition(folder.path, folder.encoding)
    pairs = _wanted_pairs(folder, every, request)
    runs = [run for data in pairs for run in _runs_of(data, request)]
    if pairs and not runs:
        known = sorted({data.split_score_name(n)[0] for data in pairs for n in data.score_paths})
        raise InputError(
            f"{folder} has no outputs for {', '.join(data.code for data in pairs)}. "
            f"Choose one of its score files with -m: {', '.join(known) or 'it has none'}."
        )
    return RunsRead(runs, [Path(folder.path)], [data.code for data in every])


def _wanted_pairs(
    folder: InputFile, every: list[EditionPair], request: RunsRequest
) -> list[EditionPair]:
    at_hand = {data.pair for data in every}
    codes = [code for code in request.pairs if parse_pair(code) in at_hand]
    codes = codes if request.pairs else [data.code for data in every]
    if twice := [p for p, count in Counter(map(parse_pair, codes)).items() if count > 1]:
        variants = ", ".join(data.code for data in every if data.pair == twice[0])
        raise InputError(f"{folder} has {twice[0]} as {variants}. Choose one of them with -l.")
    return [find_pair(folder.path, code, folder.encoding) for code in codes]


def _runs_of(data: EditionPair, request: RunsRequest) -> list[Run]:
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
    return _by_domain(runs, data) if runs and request.by_domain else runs


def _by_domain(runs: list[Run], data: EditionPair) -> list[Run]:
    """The runs, with each domain as a test set of its own."""
    whole = runs[0].testset
    domains = {whole.part(name, lines): lines for name, lines in data.domains().items()}
    parts = [run.part(domain, lines) for run in runs for domain, lines in domains.items()]
    return [part for part in parts if part]


READER = RunsReader(recognises, read)
