"""Predict a test set's effect under one metric from what is known of it under others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

FEWEST_EXAMPLES = 20
"""A relation from fewer test sets is too rough to use."""


@dataclass(frozen=True)
class Example:
    """One test set's known quantities by name, such as its effect under each metric."""

    known: Mapping[str, float]
    spread: float = 1.0
    """How far it is expected to lie from any relation, as a multiple of the usual."""


@dataclass(frozen=True)
class Relation:
    coefficients: Mapping[str, float]
    error: float
    """The residuals' deviation where `spread` is 1."""

    def predict(self, known: Mapping[str, float]) -> float:
        return sum(coefficient * known[name] for name, coefficient in self.coefficients.items())


class Relations:
    """Weighted least squares through 0, since the standard test set has no effect in any metric."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._fitted: dict[tuple[str, ...], Relation | None] = {}

    def of(self, wanted: str, given: Sequence[str]) -> Relation | None:
        """From the given quantities, less the last ones if too few examples have them all."""
        key = wanted, *given
        if key not in self._fitted:
            self._fitted[key] = self._fit(wanted, given) if given else None
        return self._fitted[key]

    def _fit(self, wanted: str, given: Sequence[str]) -> Relation | None:
        names = [wanted, *given]
        complete = [e for e in self._examples if all(name in e.known for name in names)]
        if len(complete) < FEWEST_EXAMPLES:
            return self.of(wanted, given[:-1])
        rows = np.array([[e.known[name] / e.spread for name in names] for e in complete])
        y, x = rows[:, 0], rows[:, 1:]
        coefficients = np.linalg.lstsq(x, y, rcond=None)[0]
        variance = ((y - x @ coefficients) ** 2).sum() / (len(y) - len(given))
        return Relation(dict(zip(given, coefficients.tolist(), strict=True)), float(variance**0.5))
