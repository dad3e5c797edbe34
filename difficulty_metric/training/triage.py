"""The head that ranks source segments as judges would, and how errors grow with its prediction."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.heads import Head, summed
from difficulty_metric.training.data import LinkedGroup, MeasuredTestSet, Response, TrainingData
from difficulty_metric.training.heads import FeatureFilter, make_head, make_regression
from difficulty_metric.training.regression import Regression
from difficulty_metric.training.rounding import rounded

LENGTH_MODELS = 2
"""Length alone counts as so many of the models that rank segments, as it holds in every domain."""

_LOG_LENGTHS = ("length.source_log", "length.log_length")
"""Each feature set has one of these."""


def make_triage_head(
    training: TrainingData, testsets: Sequence[MeasuredTestSet], only: FeatureFilter
) -> Head:
    """The mean of several models, which carries over to a new edition better than any one.

    There is a model for each human scale, for chrF, for each metric that gave labels, and of
    length alone. Their predictions are scaled to one spread, whatever their amount of data.
    """
    judged = training.judged
    of_chrf = [group for group in training.groups if group.metric == "chrf" and not group.is_public]
    groups = [*judged, *of_chrf, *training.labels]
    regressions = []
    for metric in sorted({group.metric for group in groups}):
        ranked = [_ranked(group) for group in groups if group.metric == metric]
        regressions.append(make_regression(ranked, False, only, ranks_segments=True))
    regression = regressions[0]
    models = [own.coefficients() for own in regressions]
    models += [_length_alone(regression, testsets[0])] * LENGTH_MODELS

    responses = [response for group in map(_ranked, judged) for response in group.responses]
    predictions = np.concatenate([_predictions(regression, r, models) for r in responses])
    ratings = np.concatenate([_ratings(response) for response in responses])
    shares = 1 / np.maximum(predictions.std(axis=0), 1e-12)
    combined = predictions @ shares
    # Least squares puts the mean back into standard deviations of the ratings.
    slope = max(combined @ ratings / max(combined @ combined, 1e-12), 1e-12)
    return make_head(regression, slope * shares @ np.array(models), False, testsets)


def error_growth(head: Head, judged: Sequence[LinkedGroup]) -> float:
    """The b of: a segment's expected error = its test set's usual one * exp(b * difficulty).

    For normal difficulties, b is the slope of error / mean error on difficulty. The human scale
    with the largest b counts. That is one that counts errors, as MQM does, and it promises least
    of a pick of short segments.
    """
    slopes = []
    for metric in sorted({group.metric for group in judged}):
        products = squares = 0.0
        for group in (group for group in judged if group.metric == metric):
            for response in group.responses:
                measured = response.measured
                ease = summed(head.predict(measured.features, measured.testset.pair))
                ease = ease - response.weights @ ease
                products += response.weights @ (ease * _relative_quality(group, response))
                squares += response.weights @ ease**2
        slopes.append(products / max(squares, 1e-12))
    growth: float = rounded(max(*slopes, 0.0))
    return growth


def _relative_quality(group: LinkedGroup, response: Response) -> Array:
    """1 less each segment's distance from the best score over the mean distance."""
    scale = group.definition.scale
    typical = np.array(response.typical_score)
    mean_error = (scale.high or 0.0) - typical
    quality: Array = (response.values - response.effect) / scale.slope(typical)
    return quality / max(float(mean_error), 1e-12)


def _length_alone(regression: Regression, example: MeasuredTestSet) -> Array:
    """The coefficients by which a longer segment is harder, and nothing else counts."""
    sizes = [example.features[name].values[0].size for name in regression.names]
    return np.repeat([-float(name in _LOG_LENGTHS) for name in regression.names], sizes)


def _predictions(regression: Regression, response: Response, models: Sequence[Array]) -> Array:
    """The rated segments by the models, less each model's mean."""
    measured = response.measured
    features = regression.matrix(measured.features, measured.testset.pair)[response.weights > 0]
    predictions: Array = features @ np.transpose(models)
    return predictions - predictions.mean(axis=0)


def _ratings(response: Response) -> Array:
    """Of the rated segments, in standard deviations."""
    values: Array = response.values[response.weights > 0]
    return (values - values.mean()) / max(values.std(), 1e-12)


def _ranked(group: LinkedGroup) -> LinkedGroup:
    """The group with ranks for values, so that a few very poor segments count less."""
    from scipy.stats import rankdata

    values = np.concatenate([np.where(r.weights > 0, r.values, np.nan) for r in group.responses])
    ranks = np.nan_to_num(rankdata(values, nan_policy="omit") / np.isfinite(values).sum())
    responses = []
    for response in group.responses:
        own, ranks = np.split(ranks, [len(response.values)])
        responses.append(replace(response, values=own, effect=response.weights @ own))
    return replace(group, responses=responses)
