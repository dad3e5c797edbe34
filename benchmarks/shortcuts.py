"""How far the neural estimator's shift moves when it reads a sample, or runs as on a GPU."""

import os
import tempfile
from unittest.mock import patch

from difficulty_metric import adjust, devices
from difficulty_metric.evidence import sampled
from difficulty_metric.features import encoder, neural
from difficulty_metric.inputs.editions import find_pair

SAMPLED = (
    *(("wmt23", "en-cs"), ("wmt23", "zh-en"), ("wmt23", "en-de"), ("wmt23", "ru-en")),
    *(("wmt19", "en-de"), ("wmt19", "fi-en"), ("wmt20", "pl-en"), ("wmt21", "en-ja")),
    *(("wmt22", "en-zh"), ("wmt22", "ja-en"), ("wmt22", "uk-en"), ("wmt22", "en-ru")),
)
"""The last four were first measured once the sample's size was settled."""
ON_DEVICES = (("wmt23", "en-cs"), ("wmt23", "zh-en"))


def _shift(testset, step=1):
    """For a chrF of 55, from an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        encoder._cpu_encoder()
        with patch.dict(os.environ, DIFFICULTY_METRIC_CACHE=cache):
            source, reference = testset.source[::step], testset.references[0][::step]
            options = {"estimator": "neural", "atlas": "none", "score": 55.0}
            return adjust(source, testset.pair, references=[reference], **options).shift


def sample_rows(data):
    for edition, pair in SAMPLED:
        testset = find_pair(data / edition, pair).testset()
        with patch.object(sampled, "FEWEST_READ", len(testset)):
            of_whole = _shift(testset)
        yield [f"{edition} {pair}", len(testset), of_whole, _shift(testset)]


def device_rows(data):
    """torch runs on a GPU if there is one, and else on the CPU."""
    place = devices.chosen_gpu() or "cpu"
    for edition, pair in ON_DEVICES:
        testset = find_pair(data / edition, pair).testset()
        shifts = []
        for engine in (lambda gpu, cpu: cpu(), lambda gpu, cpu: gpu(place)):
            neural._recent.clear()
            with patch.object(encoder, "on_device", engine):
                shifts.append(_shift(testset, step=5))
        yield [f"{edition} {pair}", len(testset.source[::5]), *shifts]
