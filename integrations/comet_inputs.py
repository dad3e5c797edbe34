"""The arguments and texts of a comet-score run with our flags, read and checked."""

import argparse
import sys
from typing import Any

from comet.cli import score as tool
from sacrebleu.utils import get_reference_files, get_source_file

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.files import display_name
from difficulty_metric.inputs.reading import read_parallel, read_verbatim
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.segments import Text, check_same_length
from difficulty_metric.storage import check_writable, refuse_overwrite

from .wrapping import anchor_files, hook_gone, replaced


class _Parsed(Exception):
    """Stops comet-score as soon as it has parsed its arguments."""


def parse_arguments(argv: list[str]) -> Any:
    """comet-score's arguments, by its own parser."""

    class Parser(tool.ArgumentParser):
        def parse_args(self, *arguments: Any, **settings: Any) -> Any:
            raise _Parsed(super().parse_args(argv))

    sys.argv = ["comet-score", *argv]
    try:
        with replaced(tool, "ArgumentParser", Parser):
            tool.score_command()
    except _Parsed as parsed:
        return parsed.args[0]
    raise hook_gone(tool, "ArgumentParser")


def read_runs(config: Any, ours: argparse.Namespace) -> tuple[list[Run], dict[str, Text]]:
    """A run for each output file, named as on the command line, and the anchors' outputs."""
    pair = ours.pair
    name = "the test set"
    source = config.sources and config.sources.rel_path
    references = [config.references.rel_path] if config.references else []
    if config.sacrebleu_dataset:
        if source or references:
            raise InputError("Give a test set with -d, or files with -s and -r, but not both.")
        name, _, own_pair = config.sacrebleu_dataset.rpartition(":")
        try:
            source = get_source_file(name, own_pair)
            references = get_reference_files(name, own_pair)[:1]
        except Exception as error:  # sacreBLEU raises plain Exception.
            raise InputError(f"-d takes TESTSET:PAIR, as sacreBLEU lists them: {error}") from error
        pair = pair or own_pair
    if not (source and config.translations and pair):
        raise InputError("Give the source with -s, outputs with -t, and the pair with -l.")

    outputs = [file.rel_path for file in config.translations]
    anchors = anchor_files(ours)
    paths = [source, *outputs, *references, *anchors.values()]
    if config.to_json:
        check_writable(config.to_json)
    inputs = [*paths, ours.documents, config.model, ours.estimator, ours.atlas]
    refuse_overwrite([config.to_json], filter(None, inputs))
    texts = dict(zip(paths, read_parallel(paths, ours.encoding), strict=True))
    source_name, documents = display_name(source), None
    if ours.documents:
        documents = read_verbatim(ours.documents, ours.encoding)
        check_same_length({source_name: texts[source], display_name(ours.documents): documents})
    testset = TestSet(
        name,
        texts[source],
        [texts[path] for path in references],
        documents,
        references,
        pair,
        source_name=source_name,
    )
    check_texts([testset])
    runs = [Run(path, testset, texts[path]) for path in outputs]
    return runs, {system: texts[path] for system, path in anchors.items()}
