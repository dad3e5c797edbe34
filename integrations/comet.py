"""COMET as a leaderboard metric, and a wrapper for a loaded model. Light to import."""

import hashlib
import os
import re
from collections.abc import Sequence
from functools import cached_property, partial
from importlib.util import find_spec
from typing import Any

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.atlas import AtlasChoice
from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.commands.adjust import adjust
from difficulty_metric.errors import InputError, missing_extra
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import as_segments
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.metric import MeanMetric, mean_statistics
from difficulty_metric.storage import StrPath, digest

from .comet_cache import (
    Sample,
    as_prediction,
    cached_records,
    cut_notes,
    predict_records,
    settings_key,
)
from .comet_scorer import Scorer

DEFAULT_MODEL = "Unbabel/wmt22-comet-da"


def require_comet() -> None:
    if find_spec("comet") is None:
        raise missing_extra("comet", "Computing COMET")


def calibrated_name(model: str) -> str:
    """The calibration's name for a model. A local checkpoint has none, whatever it is called."""
    if hub := re.search(r"models--(Unbabel)--([^/\\]+)", model):
        return find_definition(hub[2]).name
    if model.lower().startswith("unbabel/") and not os.path.exists(model):
        return find_definition(model).name
    return f"comet:{model}".lower()


def samples_of(testset: TestSet, output: Sequence[str]) -> list[Sample]:
    """An output as comet-score gives it to a model, with the first reference if there is one."""
    texts = zip(testset.source, output, *testset.references[:1], strict=True)
    return [dict(zip(("src", "mt", "ref"), map(str.strip, row), strict=False)) for row in texts]


class CometMetric(MeanMetric):
    """A COMET model by hub name or checkpoint, run as comet-score would, on any GPU."""

    def __init__(self, model: str | None = None) -> None:
        super().__init__(f"comet:{model}" if model else "comet")
        self.model, self._notes = model or DEFAULT_MODEL, list[str]()

    @property
    def defined_as(self) -> str:
        return calibrated_name(self.model)

    def signature(self, testset: TestSet) -> str:
        return f"comet|model:{self.model}|nrefs:{len(testset.references[:1])}"

    def notes(self) -> list[str]:
        return self._notes

    def statistics(self, testset: TestSet, outputs: Sequence[Sequence[str]]) -> list[Array]:
        require_comet()
        if len(testset.references) > 1:
            self._notes.append(f"COMET uses only the first reference of {testset.name}.")
        samples = [sample for output in outputs for sample in samples_of(testset, output)]
        records = Scorer(self.model, workers=0).records(samples)
        self._notes += cut_notes(records, f"the outputs on {testset.name}")
        table = mean_statistics([record["score"] for record in records])
        return list(table.reshape(len(outputs), len(testset), 2))


def make_metric(pair: Pair, argument: str | None) -> CometMetric:
    """The entry point behind `-m comet` and `-m comet:MODEL`."""
    return CometMetric(argument)


class AdjustedComet:
    """A loaded COMET model whose predictions also hold the adjusted system score.

    A loaded model does not know its own name, and a calibration belongs to one model. So give
    `name`, such as 'Unbabel/wmt22-comet-da'. Without it there is no shift.
    """

    def __init__(
        self,
        model: Any,
        pair: str,
        name: str | None = None,
        estimator: StrPath | Calibration = "surface",
        *,
        atlas: AtlasChoice = "bundled",
        relative_to: str | None = None,
    ) -> None:
        self.model, self.pair = model, str(parse_pair(pair))
        self.atlas, self.relative_to = atlas, relative_to
        self.name, self.calibration = name, load_calibration(estimator)

    @cached_property
    def _weights(self) -> str:
        import torch

        state = hashlib.sha256(repr(self.model.hparams).encode())
        for tensor in self.model.state_dict().values():
            state.update(tensor.detach().cpu().contiguous().flatten().view(torch.uint8).numpy())
        return state.hexdigest()

    def predict(
        self, samples: Sequence[Sample], documents: Sequence[str] | None = None, **options: Any
    ) -> Any:
        """COMET's prediction, with `adjusted_system_score` and the whole `adjustment` added."""
        if isinstance(samples, dict) or not all(isinstance(sample, dict) for sample in samples):
            raise InputError("samples must be a list of dictionaries with 'src', 'mt' and 'ref'.")
        sides = ["src", "mt"] + ["ref"] * any("ref" in sample for sample in samples)
        if self.model.requires_references() and "ref" not in sides:
            raise InputError("This COMET model needs a 'ref' in each sample.")
        source, _, *references = (as_segments([s.get(k) for s in samples], repr(k)) for k in sides)
        compute = partial(predict_records, self.model, self.model.predict, options)
        texts = [{side: sample[side] for side in sides} for sample in samples]
        if options.get("mc_dropout") or self.model.mc_dropout:
            records = compute(texts)
        else:
            key = digest(self._weights, settings_key(self.model))
            records = cached_records(key, texts, compute)
        prediction = as_prediction(records)
        adjustment = adjust(
            source,
            self.pair,
            references=references,
            metric=MeanMetric(self.name or "an unnamed COMET model"),
            scores=prediction.scores,
            documents=documents,
            estimator=self.calibration,
            atlas=self.atlas,
            relative_to=self.relative_to,
        )
        adjustment.notes += cut_notes(records, "the output")
        prediction["adjusted_system_score"] = adjustment.adjusted
        prediction["adjustment"] = adjustment
        return prediction
