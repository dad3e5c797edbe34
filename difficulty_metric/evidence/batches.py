"""One batch of a series under one metric: its documents, and the scores on each."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.forecast import Documents
from difficulty_metric.evidence.content import Content
from difficulty_metric.evidence.repeats import Translations
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.scales import Scale
from difficulty_metric.scoring.scored import ScoredRun

BLOCK_SEGMENTS = 10
"""Without document ids, so many lines in a row stand in for a document. WMT's have about this."""


@dataclass(frozen=True)
class Batch:
    """Values and scores are on the metric's scale, where higher is better."""

    name: str
    value: float
    """Of the raw score."""
    documents: Documents
    scores: Array
    """The engine's, for each document. A published number is a single one."""
    segment_variance: float
    """0 if only the whole batch has a score."""
    anchors: Mapping[str, Array] = field(default_factory=dict)
    """Each anchor's scores for the same documents."""
    translations: Translations = field(default_factory=Translations)
    fault: str | None = None
    """What is wrong with the output, as the rest of a sentence."""
    are_anchors_fair: bool = True
    """False if the anchors were scored against references that may derive from the engine."""

    @property
    def paired_value(self) -> float:
        """Of the lines whose source and reference are a pair, which the documents hold."""
        return float((self.documents.shares * self.scores).sum())

    def documents_with(self, anchors: Collection[str]) -> Documents:
        """The documents, with these anchors' mean score as a further predictor."""
        if not anchors:
            return self.documents
        mean = np.mean([self.anchors[name] for name in anchors], axis=0)
        predictors = np.column_stack([self.documents.predictors, mean])
        return replace(self.documents, predictors=predictors, is_anchored=True)


class Scoring(NamedTuple):
    metric: Metric
    scale: Scale


def make_batch(
    name: str, content: Content, engine: ScoredRun, anchors: Mapping[str, ScoredRun], on: Scoring
) -> Batch:
    """Each document's weighted means over the segments that the engine has a score for."""
    is_scored = np.ones(len(content.weights), dtype=bool)
    if engine.table is not None:
        is_scored = on.metric.scored(engine.table)
    is_used = is_scored & content.is_paired
    lines = np.flatnonzero(is_used if is_used.any() else is_scored)
    weights = content.weights[lines]

    units = lines // BLOCK_SEGMENTS if content.documents is None else content.documents[lines]
    _, units = np.unique(units, return_inverse=True)
    unit_weights = np.bincount(units, weights)

    def means(values: Array) -> Array:
        unit_means: Array = np.bincount(units, weights * values) / unit_weights
        return unit_means

    documents = Documents(
        unit_weights,
        segments=len(lines),
        text=np.column_stack([means(column) for column in content.text[lines].T]),
        predictors=means(content.prediction[lines])[:, None],
        are_blocks=content.documents is None,
    )
    values = _segment_values(engine, lines, weights, on)
    deviations = values - np.average(values, weights=weights)
    return Batch(
        name,
        value=float(on.scale.link(on.metric.sign * engine.raw)),
        documents=documents,
        scores=values[:1] if engine.table is None else means(values),
        segment_variance=float(np.average(deviations**2, weights=weights)),
        anchors={n: means(_segment_values(run, lines, weights, on)) for n, run in anchors.items()},
    )


def _segment_values(run: ScoredRun, lines: Array, weights: Array, on: Scoring) -> Array:
    """g(score) + g'(score) * influence / share, so that their weighted mean is g(score).

    A segment that has no score of its own gets the run's.
    """
    metric, scale = on
    if run.table is None or not metric.scored(run.table[lines]).any():
        return np.full(len(lines), scale.link(metric.sign * run.raw))
    table = run.table[lines]
    signed = metric.sign * metric.score(table.sum(axis=0))
    shares = weights / weights[metric.scored(table)].sum()
    deviations = metric.sign * influence(metric, table) / shares
    values: Array = scale.link(signed) + scale.slope(signed) * deviations
    return values
