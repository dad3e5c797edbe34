"""Calibrations that are fitted as the bundled ones are, with some of the data left out."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from difficulty_metric.inputs.editions import read_edition
from difficulty_metric.scoring.definition import Kind
from difficulty_metric.training.collection import read_collection
from difficulty_metric.training.data import TrainingData
from difficulty_metric.training.fitting import fit_calibration
from difficulty_metric.training.labels import read_labels
from difficulty_metric.training.measuring import measure_collection, measure_editions
from difficulty_metric.training.standard import measure_standard, readable_texts

COLLECTIONS = ("panel", "benchmarks")
BASELINES = {"length": ("length",), "the paper's three": ("length", "polysemy", "structure")}
"""The aspects of `linguistic` that each keeps."""


class Calibrations:
    def __init__(self, data: Path):
        self.data = data
        self._measured = {}
        self._standards = {}
        self._fitted = {}

    @cached_property
    def pairs(self):
        folders = sorted(path for path in self.data.glob("wmt*") if path.is_dir())
        return [pair for folder in folders for pair in read_edition(folder)]

    @cached_property
    def collections(self):
        return {name: read_collection(self.data / name) for name in COLLECTIONS}

    def measured(self, features):
        if features not in self._measured:
            training = measure_editions(self.pairs, None, features)
            training.labels = read_labels(self.data / "remedy", self.pairs, training.testsets)
            for name, collection in self.collections.items():
                training.extend(measure_collection(name, collection, None, features))
            self._measured[features] = training
        return self._measured[features]

    def standard(self, features):
        if features not in self._standards:
            flores = readable_texts(self.data / "flores200")
            fitted = self.measured(features).pairs
            self._standards[features] = measure_standard(flores, features, fitted)
        return self._standards[features]

    def without(self, estimator, overlap, editions, source=None):
        """Of the overlap metrics, or of the others. With a `source`, only its pairs are out."""
        key = (estimator, overlap, editions, source)
        if key not in self._fitted:
            self._fitted[key] = self._fit(*key)
        return self._fitted[key]

    def _fit(self, estimator, overlap, editions, source):
        features = "linguistic" if estimator in BASELINES else estimator
        training = self.measured(features)

        def kept(measured):
            is_of_source = source in (None, measured.testset.pair.source)
            return not (measured.edition in editions and is_of_source)

        def used(feature):
            return estimator not in BASELINES or feature.aspect in BASELINES[estimator]

        groups = [
            replace(group, responses=responses)
            for group in training.groups
            if overlap == (group.definition.kind is Kind.OVERLAP)
            and (responses := [r for r in group.responses if kept(r.measured)])
        ]
        # The labels teach only the triage head, which benchmarks/triage.py fits by itself.
        rest = TrainingData(list(filter(kept, training.testsets)), groups)
        return fit_calibration(rest, features, used, self.standard(features)).calibration
