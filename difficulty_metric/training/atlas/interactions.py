"""How large the interaction is on each test set of each pair.

Its variance is a usual one, times a factor for the pair, times one for the test set's name over all
pairs. Systems disagree more on Japanese than on Spanish, and more on Tatoeba than on old news.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from difficulty_metric.languages import Pair
from difficulty_metric.training.atlas.effects import PanelFit, interaction_names
from difficulty_metric.training.atlas.series import Value

FACTOR_FREEDOM = 6
"""A factor is pulled towards its prior by so many degrees of freedom: about what one test set of
two pairs gives."""
_LIKE_WMT = ("wmt", "flores")
_ROUNDS = 8

Key = TypeVar("Key", bound=Hashable)


@dataclass
class Interactions:
    variance: float
    by_pair: dict[Pair, float] = field(default_factory=dict)
    by_name: dict[str, float] = field(default_factory=dict)

    def sd(self, pair: Pair, name: str) -> float:
        factors = self.by_pair.get(pair, 1.0) * self.by_name.get(name, 1.0)
        return float(np.sqrt(self.variance * factors))

    def fit(self, pair: Pair, values: Sequence[Value]) -> PanelFit:
        names = {name for value in values for name in interaction_names(value.testset)}
        return PanelFit(values, {name: self.sd(pair, name) for name in names})


def estimate_interactions(
    values: Mapping[Pair, Sequence[Value]], prior: Interactions
) -> Interactions:
    """By restricted maximum likelihood, a step at a time, with factors shrunk to the prior's."""
    current = Interactions(prior.variance, dict(prior.by_pair), dict(prior.by_name))
    for _ in range(_ROUNDS):
        sums = _surprises(values, current)
        observed, expected = np.sum(list(sums.values()), axis=0)
        current.variance *= observed / expected
        by_name = [(name, own) for (_, name), own in _surprises(values, current).items()]
        _update(current.by_name, _by_kind(current.by_name, by_name) | prior.by_name, by_name)
        by_pair = [(pair, own) for (pair, _), own in _surprises(values, current).items()]
        _update(current.by_pair, prior.by_pair, by_pair)
    return current


def _by_kind(
    factors: Mapping[str, float], surprises: Sequence[tuple[str, tuple[float, float]]]
) -> dict[str, float]:
    """For test sets unlike WMT's, their common factor. One family alone ran on some of them."""
    unlike = [(name, own) for name, own in surprises if not name.startswith(_LIKE_WMT)]
    measured = sum(factors.get(name, 1.0) * observed for name, (observed, _) in unlike)
    freedom = sum(expected for _, (_, expected) in unlike)
    common = (measured + FACTOR_FREEDOM) / (freedom + FACTOR_FREEDOM)
    return {name: common for name, _ in unlike}


def _surprises(
    values: Mapping[Pair, Sequence[Value]], interactions: Interactions
) -> dict[tuple[Pair, str], tuple[float, float]]:
    return {
        (pair, name): (surprise.observed, surprise.expected)
        for pair, own in values.items()
        for name, surprise in interactions.fit(pair, own).surprises().items()
    }


def _update(
    factors: dict[Key, float],
    priors: Mapping[Key, float],
    surprises: Sequence[tuple[Key, tuple[float, float]]],
) -> None:
    sums: dict[Key, list[tuple[float, float]]] = defaultdict(list)
    for key, surprise in surprises:
        sums[key].append(surprise)
    for key, own in sums.items():
        observed, expected = np.sum(own, axis=0)
        measured = factors.get(key, 1.0) * observed
        assumed = priors.get(key, 1.0) * FACTOR_FREEDOM
        factors[key] = float((measured + assumed) / (expected + FACTOR_FREEDOM))
