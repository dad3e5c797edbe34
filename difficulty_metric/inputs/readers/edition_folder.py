"""The runs of one language pair in an mt-metrics-eval folder."""

import os
from collections import Counter
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.edition_runs import system_runs
from difficulty_metric.inputs.edition_selection import select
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
        raise _no_runs(folder, pairs)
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
    selection = select(data, request.reference, request.wants_scores)
    return system_runs(selection, request.by_domain)


def _no_runs(folder: InputFile, pairs: list[EditionPair]) -> InputError:
    files = [data.score_file(name) for data in pairs for name in data.score_paths]
    metrics = sorted({file.metric for file in files})
    references = sorted({".".join(file.references) for file in files if file.references})
    message = (
        f"{folder} has no outputs for {', '.join(data.code for data in pairs)}. "
        f"Choose one of its score files with -m: {', '.join(metrics) or 'it has none'}."
    )
    if references:
        message += f" Choose their reference with --reference: {', '.join(references)}."
    return InputError(message)


READER = RunsReader(recognises, read)
