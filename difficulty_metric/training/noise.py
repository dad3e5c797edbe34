"""A metric's noise, and the error that a head leaves, by the method of moments."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from difficulty_metric.calibration.noise import Noise, cautious_noise
from difficulty_metric.evidence.estimator import SLOPE_ERROR
from difficulty_metric.training.data import LinkedGroup, Response
from difficulty_metric.training.held_out import Contrast

LEAST_UNEXPLAINED_SHARE = 0.25
"""However much sampling seems to explain of a mean square, this share of it is kept."""
POOLING_FREEDOM = 20
"""Each edition's variance is pulled towards all editions' by so many degrees of freedom, so that
a small edition is not the worst by chance."""
SHARED_SAMPLING_RANGE = (0.05, 0.95)
"""Keeps both the shared and the own part of sampling noise above 0."""
INTERACTION_FALLBACK_SHARE = 0.5
"""Of the cautious interaction, as the one assumed degree of freedom beside measured ones."""
INFLATION_A_SOURCE = 1.25
"""An interaction from n source texts is multiplied by 1 + 1.25 / n, about Student's t over z."""


class _Square(NamedTuple):
    """A squared deviation, and how much of it is expected from sampling alone."""

    edition: str
    freedom: float
    observed: float
    from_sampling: float


def estimate_noise(groups: Sequence[LinkedGroup], contrasts: Sequence[Contrast]) -> Noise:
    """What the data cannot show keeps its cautious value."""
    responses = [response for group in groups for response in group.real_responses]
    segment_sd = float(np.sqrt(np.median([r.segment_variance for r in responses])))
    noise = cautious_noise(segment_sd, float(np.median([r.typical_score for r in responses])))
    if shared := [r.shared_sampling for r in responses if np.isfinite(r.shared_sampling)]:
        noise.shared_sampling = float(np.clip(np.median(shared), *SHARED_SAMPLING_RANGE))
    with_documents = [r for r in responses if r.measured.documents.max() + 1 < len(r.weights)]
    if with_documents:
        noise.design_effect = max(float(np.median(list(map(_design_effect, with_documents)))), 1.0)
    linked = [group for group in groups if group.residual_freedom and len(group.real_responses) > 1]
    if linked:
        fallback = INTERACTION_FALLBACK_SHARE * noise.interaction_sd
        noise.interaction_sd = _worst_edition(list(map(_interaction_square, linked)), fallback)
        noise.interaction_inflation = 1 + INFLATION_A_SOURCE / _source_count(linked)
    noise.effect_sd = unexplained_sd(contrasts, 0, noise.effect_sd)
    return noise


def unexplained_sd(contrasts: Sequence[Contrast], slope: float, fallback: float) -> float:
    """The deviation of a test set's effect from its prediction, less what intervals add anyway."""
    to_residual = np.array([1, -slope])
    squares = []
    for contrast in contrasts:
        predicted = slope * contrast.predicted
        sampling = to_residual @ contrast.sampling_covariance @ to_residual
        square = _Square(
            contrast.edition,
            contrast.freedom,
            observed=(contrast.observed - predicted) ** 2,
            from_sampling=sampling + (SLOPE_ERROR * predicted) ** 2,
        )
        squares.append(square)
    return _worst_edition(squares, fallback)


def _source_count(groups: Sequence[LinkedGroup]) -> int:
    """Pairs of an edition that share a source have the same texts and systems, so count as one."""
    testsets = [group.responses[0].measured for group in groups]
    return len({(measured.edition, measured.testset.pair.source) for measured in testsets})


def _interaction_square(group: LinkedGroup) -> _Square:
    residual_squares = sum(r.residuals @ r.residuals for r in group.responses)
    own_sampling = [
        r.sampling_variances.mean() * (1 - np.nan_to_num(r.shared_sampling))
        for r in group.responses
    ]
    return _Square(
        group.corpus,
        freedom=len(group.real_responses) - 1.0,
        observed=residual_squares / group.residual_freedom,
        from_sampling=float(np.mean(own_sampling)),
    )


def _worst_edition(squares: Sequence[_Square], fallback: float) -> float:
    """A standard deviation. The next test set may be like any edition's, so the worst counts.

    One degree of freedom goes to `fallback`, so that little data cannot give a narrow interval.
    """
    if not squares:
        return fallback
    by_edition = defaultdict(list)
    for square in squares:
        by_edition[square.edition].append(square)
    freedoms = np.array([sum(square.freedom for square in own) for own in by_edition.values()])
    variances = np.array([_beyond_sampling(own) for own in by_edition.values()])
    pooled = np.average(variances, weights=freedoms)
    steadied = (freedoms * variances + POOLING_FREEDOM * pooled) / (freedoms + POOLING_FREEDOM)
    freedom = freedoms.sum()
    return float(np.sqrt((freedom * steadied.max() + fallback**2) / (freedom + 1)))


def _beyond_sampling(squares: Sequence[_Square]) -> float:
    freedoms = [square.freedom for square in squares]
    observed = np.average([square.observed for square in squares], weights=freedoms)
    from_sampling = np.average([square.from_sampling for square in squares], weights=freedoms)
    return float(max(observed - from_sampling, LEAST_UNEXPLAINED_SHARE * observed))


def _design_effect(response: Response) -> float:
    influences = (response.values - response.effect) * response.weights
    by_document = np.bincount(response.measured.documents, influences)
    return float(by_document @ by_document / (influences @ influences + 1e-300))
