"""Read and measure all that the atlas is built from."""

from collections.abc import Sequence
from pathlib import Path

from difficulty_metric import parallel
from difficulty_metric.atlas.fingerprint import Fingerprint, segment_hashes
from difficulty_metric.atlas.panel import MODELS
from difficulty_metric.calibration.calibration import FLORES, Calibration
from difficulty_metric.evidence.model_translator import ModelTranslator
from difficulty_metric.evidence.translating import run_probe
from difficulty_metric.languages import Pair
from difficulty_metric.training.atlas.building import Material
from difficulty_metric.training.atlas.predictions import Predictions, predict_effects
from difficulty_metric.training.atlas.results import (
    Results,
    Scores,
    of_collections,
    of_editions,
    scores_of_outputs,
)
from difficulty_metric.training.collection import read_flores

COLLECTIONS = ("panel", "benchmarks")
EDITIONS = ("wmt17", "wmt18", "wmt19", "wmt20", "wmt21", "wmt22", "wmt23")
OWN_MODEL = "t5-small"
OWN_PAIRS = (Pair("en", "de"), Pair("en", "fr"), Pair("en", "ro"))
"""All that it translates."""
_SECONDS_A_TESTSET = 0.3


def read_material(data: Path, calibration: Calibration) -> Material:
    """`data` holds the collections, the editions and `flores200`."""
    panel = of_collections([data / name for name in COLLECTIONS])
    editions = of_editions([data / name for name in EDITIONS])
    return Material(
        panel,
        editions,
        calibration,
        predict_all(panel, editions, calibration),
        standard_texts(data / "flores200"),
        run_own_model(panel),
    )


def predict_all(
    panel: Sequence[Results], editions: Sequence[Sequence[Results]], calibration: Calibration
) -> dict[Results, Predictions]:
    wholes = [*panel, *(results for by_reference in editions for results in by_reference)]
    every = [results for whole in wholes for results in (whole, *whole.parts)]
    tasks = [(results.testset, calibration) for results in every]
    seconds = _SECONDS_A_TESTSET * len(tasks)
    return dict(zip(every, parallel.run(predict_effects, tasks, seconds, "texts"), strict=True))


def standard_texts(folder: Path) -> dict[str, list[Fingerprint]]:
    return {
        language: [Fingerprint.of(segment_hashes(text)) for text in texts.values()]
        for language, texts in read_flores(folder).items()
    }


def run_own_model(panel: Sequence[Results]) -> dict[Pair, Scores]:
    translator = ModelTranslator(MODELS[OWN_MODEL])
    scores = {}
    for results in panel:
        testset = results.testset
        if results.name == FLORES and testset.pair in OWN_PAIRS:
            output = run_probe(translator, testset).hypothesis or []
            scores[testset.pair] = scores_of_outputs(testset, {OWN_MODEL: output})
    return scores
