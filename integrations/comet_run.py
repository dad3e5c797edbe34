"""A comet-score run with our flags: its own command, given checked text and a cached model."""

import contextlib
import io
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

from comet.cli import score as tool

from difficulty_metric.adjusting import adjust
from difficulty_metric.cli.common import print_notes
from difficulty_metric.errors import InputError
from difficulty_metric.estimators.calibration import load_calibration
from difficulty_metric.inputs.checks import output_notes
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.text import read_parallel
from difficulty_metric.languages import parse_pair
from difficulty_metric.parallel import scheduler
from difficulty_metric.posteditese.audit import audit_reference
from difficulty_metric.report.formats import render
from difficulty_metric.scoring.metric import MeanMetric
from difficulty_metric.storage import refuse_overwrite, write_whole

from .comet import checkpoint_key, find_checkpoint, load_checkpoint, model_family
from .comet_cache import Record, as_prediction, cached_records, cut_notes, predict_records
from .wrapping import our_flags, replaced


def run(argv: list[str]) -> None:
    """Run comet-score, and then print the adjusted scores and indicators."""
    ours, rest = our_flags(with_source=False).parse_known_args(argv)
    if not (ours.adjust or ours.posteditese):
        raise InputError("Add --adjust or --posteditese to say what the other flags are for.")
    evaluation = _Evaluation(ours)

    class Parser(tool.ArgumentParser):
        def parse_args(self, *arguments: Any, **settings: Any) -> Any:
            evaluation.read(config := super().parse_args(rest))
            return config

    hooks = {
        "ArgumentParser": Parser,
        "download_model": find_checkpoint,
        "load_from_checkpoint": evaluation.load,
        "open": evaluation.open,
    }
    sys.argv = ["comet-score", *rest]
    with replaced(tool, **hooks):
        tool.score_command()
    with scheduler(ours.scheduler):
        print_notes(list(evaluation.report()))


class _Evaluation:
    """The texts and scores of one run."""

    def __init__(self, ours: Any) -> None:
        self.ours, self.calibration = ours, load_calibration(ours.estimator)
        self.records: list[Record] = []

    def read(self, config: Any) -> None:
        """Read and check every file before the model is loaded."""
        self.config, pair = config, self.ours.pair
        if config.sacrebleu_dataset and not (config.sources or config.references):
            name, _, own = config.sacrebleu_dataset.rpartition(":")
            try:
                config.sources = tool.Path_fr(tool.get_source_file(name, own))
                config.references = tool.Path_fr(tool.get_reference_files(name, own)[0])
            except Exception as error:  # sacreBLEU raises plain Exception.
                raise InputError(
                    f"-d takes TESTSET:PAIR, as sacreBLEU lists them: {error}"
                ) from error
            config.sacrebleu_dataset, pair = None, pair or own
        if not (config.sources and config.translations and pair):
            raise InputError("Give the source with -s, outputs with -t, and the pair with -l.")
        self.pair = str(parse_pair(pair))
        files = [config.sources, *config.translations, *filter(None, [config.references])]
        names = [file.rel_path for file in files] + [self.ours.documents] * bool(
            self.ours.documents
        )
        refuse_overwrite([config.to_json], [*names, config.model, self.ours.estimator])
        texts = dict(zip(names, read_parallel(names, self.ours.encoding), strict=True))
        self.texts = {file(): texts[file.rel_path] for file in files}
        self.outputs = [(file.rel_path, texts[file.rel_path]) for file in config.translations]
        references = [config.references.rel_path] if config.references else []
        self.testset = TestSet(
            "the test set",
            texts[config.sources.rel_path],
            [texts[name] for name in references],
            texts.get(self.ours.documents),
            references,
        )

    @contextlib.contextmanager
    def open(self, path: str, mode: str = "r", encoding: str = "") -> Iterator[io.StringIO]:
        """Give clean text for a file that is read, and write a file whole or not at all."""
        lines = self.texts[path] if mode == "r" else []
        yield (file := io.StringIO("".join(f"{line}\n" for line in lines), newline="\n"))
        if mode != "r":
            write_whole(path, file.getvalue())

    def load(self, path: str) -> Any:
        model, key = load_checkpoint(path), checkpoint_key(path, self.config.enable_context)
        original = model.predict

        def predict(samples: list[dict[str, str]], **options: Any) -> Any:
            records = cached_records(
                key, samples, partial(predict_records, model, original, options)
            )
            self.records += records
            return as_prediction(records)

        model.predict = predict
        return model

    def report(self) -> Iterator[str]:
        """Print our lines, and yield the notes."""
        size, outputs = len(self.testset), dict(self.outputs)
        for number, (name, _) in enumerate(self.outputs):
            records = self.records[number * size :][:size]
            yield from cut_notes(records, name)
            if self.ours.adjust:
                found = adjust(
                    self.testset.source,
                    self.pair,
                    references=self.testset.references,
                    metric=MeanMetric(model_family(self.config.model)),
                    scores=[record["score"] for record in records],
                    documents=self.testset.documents,
                    estimator=self.calibration,
                )
                print(
                    f"{name}\tadjusted: {found.adjusted:.4f}"
                    f"\t95% interval: {found.low:.4f} to {found.high:.4f}"
                    f"\tshift: {found.shift:+z.4f} ± {found.shift_margin:.4f}\t{found.signature}"
                )
                yield from found.notes
        yield from output_notes([Run(name, self.testset, text) for name, text in outputs.items()])
        yield from (suspect.message for suspect in audit_reference(self.testset, outputs))
        if self.ours.posteditese:
            from difficulty_metric.posteditese.measure import measure_testset

            indicators = measure_testset(self.testset, outputs, self.pair)
            print(f"\n{render(indicators)}", end="")
            yield from indicators.notes
