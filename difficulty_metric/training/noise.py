"""A metric's noise, and the error that a head leaves, by the method of moments."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from difficulty_metric.calibration.calibration import SLOPE_ERROR
from difficulty_metric.calibration.noise import CAUTIOUS_EFFECT, Noise, cautious_noise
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
INFLATION_A_SOURCE = 1.6
"""An interaction from n source texts is multiplied by 1 + 1.6 / n, which is Student's t over z for
five of them."""
LEAST_DOMAIN_SHARE = 0.85
"""Public test sets are mostly news, on which systems agree, so however many there are they leave
this share of the interaction that domains show."""


class _Square(NamedTuple):
    """A squared deviation, and how much of it is expected from sampling alone."""

    edition: str
    freedom: float
    observed: float
    from_sampling: float


def estimate_noise(groups: Sequence[LinkedGroup], contrasts: Sequence[Contrast]) -> Noise:
    """What the data cannot show keeps its cautious value."""
    with_segments = [group for group in groups if not group.is_public]
    responses = [response for group in with_segments for response in group.real_responses]
    segment_sd = guessed_segment_sd(groups)
    if responses:
        segment_sd = float(np.sqrt(np.median([r.segment_variance for r in responses])))
    scores = [r.typical_score for group in with_segments or groups for r in group.real_responses]
    noise = cautious_noise(segment_sd, float(np.median(scores)))
    if shared := [r.shared_sampling for r in responses if np.isfinite(r.shared_sampling)]:
        noise.shared_sampling = float(np.clip(np.median(shared), *SHARED_SAMPLING_RANGE))
    with_documents = [r for r in responses if r.measured.documents.max() + 1 < len(r.weights)]
    if with_documents:
        noise.design_effect = max(float(np.median(list(map(_design_effect, with_documents)))), 1.0)
    linked = [group for group in groups if group.residual_freedom and len(group.real_responses) > 1]
    if linked:
        fallback = INTERACTION_FALLBACK_SHARE * noise.interaction_sd
        of_all = _worst_edition(list(map(_interaction_square, linked)), fallback)
        of_domains = [_interaction_square(group) for group in linked if not group.is_public]
        least = LEAST_DOMAIN_SHARE * _worst_edition(of_domains, fallback) if of_domains else 0
        noise.interaction_sd = max(of_all, least)
        noise.interaction_inflation = 1 + INFLATION_A_SOURCE / _source_count(linked)
    # Many public test sets of one kind must not narrow what a few domains show.
    kinds = [[c for c in contrasts if c.is_public == is_public] for is_public in (False, True)]
    by_kind = [unexplained_sd(own, 0, noise.effect_sd) for own in kinds if own]
    noise.effect_sd = max(by_kind, default=noise.effect_sd)
    return noise


def public_interaction(groups: Sequence[LinkedGroup]) -> float:
    """The interaction's deviation on the public test sets, pooled; 0 without any."""
    squares = [_interaction_square(g) for g in groups if g.is_public and g.residual_freedom]
    return float(np.sqrt(_beyond_sampling(squares))) if squares else 0.0


def guessed_segment_sd(groups: Sequence[LinkedGroup]) -> float:
    """From the spread of test sets' effects, for a metric that has only corpus scores."""
    variances = [np.var([r.effect for r in group.responses]) for group in groups]
    return float(np.sqrt(np.mean(variances)) / CAUTIOUS_EFFECT)


def unexplained_sd(contrasts: Sequence[Contrast], slope: float, fallback: float) -> float:
    """The deviation of a test set's effect from its prediction, less what intervals add anyway."""
    squares = [
        _Square(
            contrast.corpus,
            contrast.freedom,
            observed=(contrast.observed - contrast.predicted) ** 2,
            from_sampling=contrast.residual_sampling + (SLOPE_ERROR * contrast.predicted) ** 2,
        )
        for contrast in (unscaled.times(slope) for unscaled in contrasts)
    ]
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
        from_sampling=float(np.nan_to_num(np.mean(own_sampling))),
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
