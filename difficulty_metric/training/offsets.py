"""How far a head mispredicts FLORES in each pair, from systems that ran on it and on others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import Fit
from difficulty_metric.training.data import LinkedGroup
from difficulty_metric.training.predicting import Predictor
from difficulty_metric.training.public import FLORES_FOLDER
from difficulty_metric.training.rounding import rounded

COLLECTION_CORRELATION = 0.3
"""Between the errors of one pair's test sets in one collection. WMT's years share their kind of
text and often their translators, so ten of them tell less than ten others would."""


class _Residual(NamedTuple):
    """A test set's effect against FLORES, less its prediction."""

    value: float
    precision: float


def with_offsets(
    fit: Fit, groups: Sequence[LinkedGroup], predictor: Predictor, coefficients: Array
) -> Fit:
    """The fit with each measured pair's offset. `coefficients` include its slope.

    A residual is u_t - u_F, for the errors u of a test set and of FLORES. With the prior
    u_F ~ N(0, s^2), the offset -u_F is sum(w r) / (sum(w) + 1 / s^2), for precisions w.
    """
    by_pair: dict[str, list[_Residual]] = defaultdict(list)
    for group in groups:
        pair = group.responses[0].measured.testset.pair.in_flores
        by_pair[str(pair)] += _residuals(group, fit, predictor, coefficients)
    sums = {
        pair: (sum(r.value * r.precision for r in own), sum(r.precision for r in own))
        for pair, own in sorted(by_pair.items())
        if own
    }
    if not sums:
        return fit
    weighted, precisions = np.array(list(sums.values())).T
    # s^2 is what pairs' mean residuals have beyond their own noise, and at least a usual error.
    beyond_noise = np.average((weighted / precisions) ** 2 - 1 / precisions, weights=precisions)
    prior_variance = max(float(beyond_noise), fit.error**2)
    variances = 1 / (precisions + 1 / prior_variance)
    offsets = rounded(np.column_stack([weighted * variances, np.sqrt(variances)]))
    measured = dict(zip(sums, offsets, strict=True))
    return replace(fit, offsets=measured, standard_error=rounded(np.sqrt(prior_variance)))


def _residuals(
    group: LinkedGroup, fit: Fit, predictor: Predictor, coefficients: Array
) -> Iterator[_Residual]:
    responses = [r for r in group.responses if predictor.can_predict(r)]
    standard = next((r for r in responses if r.measured.testset.name == FLORES_FOLDER), None)
    if standard is None or not group.is_public:
        return
    others = [response for response in responses if response is not standard]
    design_effect = 1 + COLLECTION_CORRELATION * (len(others) - 1)
    for response in others:
        prediction = predictor.predict(response, coefficients, group.by_length)
        variance = fit.error_at(prediction.distance, prediction.effect) ** 2
        residual = response.effect - standard.effect - prediction.effect
        yield _Residual(residual, 1 / (variance * design_effect))
