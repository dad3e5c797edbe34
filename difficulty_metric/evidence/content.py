"""What a batch's texts say of each of its segments. No output is seen here."""

from dataclasses import dataclass

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import Array, lengths, numbered
from difficulty_metric.calibration.calibration import QUALITY, Calibration, Fit, head_name
from difficulty_metric.calibration.heads import summed
from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.evidence.prediction import predict
from difficulty_metric.evidence.source import Context
from difficulty_metric.features.sets import FEATURE_SETS, text_batches
from difficulty_metric.features.subwords import split
from difficulty_metric.features.surface import meaning, style
from difficulty_metric.inputs.checks.alignment import unpaired_lines
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text

STYLE_WEIGHT = 0.25
"""Of each of the ten measures of style, in segment deviations. With 0.15 or 0.4, fewer drops were
caught."""
TOPIC_WEIGHT = 2.0
"""Of the source's mean vector, whose length is at most 1. Topic then counts somewhat more than
style does."""


@dataclass(frozen=True)
class Content:
    """An item or a row for each segment."""

    weights: Array
    text: Array
    """The source's style and topic."""
    prediction: Array
    """The estimator's."""
    is_paired: Array
    """False where source and reference are not a pair, so that the score is not the engine's."""
    documents: Array | None
    """Each segment's document as a number, if the documents are known."""


def choose_fit(context: Context, may_read_references: bool) -> Fit | None:
    """The metric's own head, or else a general one, with no slope until the batches show one."""
    heads = context.calibration.heads
    reads_reference = may_read_references and context.scored.have_references
    general = [head_name("chrf", reads_reference=True), QUALITY]
    fits = [*context.calibrated.fits, *(Fit(name, 0.0, 0.0) for name in general if name in heads)]
    return next(
        (fit for fit in fits if reads_reference or not heads[fit.head].reads_reference), None
    )


def measure_content(testset: TestSet, context: Context, fit: Fit | None, text: Array) -> Content:
    """`text` is the source's `measure_text`, which all metrics share."""
    prediction = np.zeros(len(testset))
    if fit:
        prediction = summed(predict(context.calibration, fit.head, testset))
    is_paired = np.ones(len(testset), dtype=bool)
    is_paired[unpaired_lines(testset)] = False
    documents = numbered(testset.documents) if testset.documents else None
    return Content(context.scored.metric.weights(testset), text, prediction, is_paired, documents)


def measure_text(testset: TestSet, calibration: Calibration) -> Array:
    """The style and topic of each source segment, weighted so that their distances compare."""
    # A calibration that was fitted without FLORES records no deviations of style.
    fitted_texts = calibration.texts or load_calibration("surface").texts
    assert fitted_texts is not None
    tasks = [(source, fitted_texts.scales) for source, _ in text_batches(testset.source, None)]
    seconds = lengths(testset.source).sum() * FEATURE_SETS["surface"].seconds_a_character
    return np.vstack(list(parallel.run(_measure_piece, tasks, seconds, testset.name)))


def _measure_piece(source: Text, style_scales: list[float]) -> Array:
    subwords = split(source)
    (topic,) = meaning("topic", subwords.pool(subwords.vectors), subwords).values()
    styles = style(subwords) / style_scales
    return np.hstack([STYLE_WEIGHT * styles, TOPIC_WEIGHT * topic.values], dtype=np.float32)
