"""The arguments and texts of a comet-score run with our flags, read and checked."""

import argparse
import sys
from typing import Any

from comet.cli import score as tool
from sacrebleu.utils import get_reference_files, get_source_file

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.aligned import read_texts
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.files import files_of
from difficulty_metric.inputs.runs import Run
from difficulty_metric.inputs.segments import Text
from difficulty_metric.inputs.stated_languages import no_pair
from difficulty_metric.storage import check_writable, refuse_overwrite

from .wrapping import anchor_files, hook_gone, replaced

_TEXT_FLAGS = {"--sources", "--translations", "--references"}


class _Parsed(Exception):
    """Stops comet-score as soon as it has parsed its arguments."""


def parse_arguments(argv: list[str]) -> Any:
    """comet-score's arguments, by its own parser."""

    class Parser(tool.ArgumentParser):
        def add_argument(self, *flags: str, **settings: Any) -> Any:
            # Its own type wants a file of just that name, which FILE:FIELD is not.
            if not _TEXT_FLAGS.isdisjoint(flags):
                settings["type"] = str
            return super().add_argument(*flags, **settings)

        def parse_args(self, *arguments: Any, **settings: Any) -> Any:
            raise _Parsed(super().parse_args(argv))

    try:
        # With several GPUs, Lightning runs `sys.argv` again, so that must be put back.
        with (
            replaced(sys, "argv", ["comet-score", *argv]),
            replaced(tool, "ArgumentParser", Parser),
        ):
            tool.score_command()
    except _Parsed as parsed:
        return parsed.args[0]
    raise hook_gone(tool, "ArgumentParser")


def read_runs(config: Any, ours: argparse.Namespace) -> tuple[list[Run], dict[str, Text]]:
    """A run for each output file, named as on the command line, and the anchors' outputs."""
    pair = ours.pair
    name = "the test set"
    source = config.sources
    references = [config.references] if config.references else []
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
    if not (source and config.translations):
        raise InputError("Give the source with -s and outputs with -t.")

    outputs, anchors = config.translations, anchor_files(ours)
    paths = [*outputs, *anchors.values()]
    if config.to_json:
        check_writable(config.to_json)
    inputs = [source, *references, *paths, ours.documents, config.model, ours.estimator, ours.atlas]
    refuse_overwrite([config.to_json], files_of(inputs))
    texts = read_texts(
        source, references, paths, pair=pair, documents=ours.documents, encoding=ours.encoding
    )
    if texts.languages.pair is None:
        raise no_pair()
    testset = texts.testset(name)
    check_texts([testset])
    by_path = dict(zip(paths, texts.outputs, strict=True))
    runs = [Run(path, testset, by_path[path]) for path in outputs]
    return runs, {system: by_path[path] for system, path in anchors.items()}
