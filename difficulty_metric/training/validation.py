"""Nested cross-validation of a head: neither its weights nor its slope see the fold they face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from difficulty_metric.arrays import Array
from difficulty_metric.scoring.definition import Kind
from difficulty_metric.training import slopes
from difficulty_metric.training.data import LinkedGroup
from difficulty_metric.training.folds import Fold, folds_of
from difficulty_metric.training.held_out import Contrast, contrasts_of
from difficulty_metric.training.regression import Regression

MOST_OUTER_ROUNDS = 10
"""More folds than this are left out several at a time, as each round repeats all the others."""

_LeftOut = frozenset[Fold]


@dataclass
class Validation:
    """How a head did for one metric."""

    contrasts: list[Contrast]
    """As predicted by weights that were fitted without their fold."""
    nested: list[Contrast]
    """The same, with each prediction times a slope that was chosen without its fold too."""
    fold_slopes: dict[Fold, float]
    """Those slopes."""
    slope: float
    """The slope that all the folds choose."""


class CrossValidation:
    """One head's predictions for the folds of each of its metrics."""

    def __init__(self, regression: Regression, groups: Sequence[LinkedGroup]) -> None:
        self._regression = regression
        self._groups = {m: [g for g in groups if g.metric == m] for m in sorted(regression.units)}
        self._folds = {metric: folds_of(own) for metric, own in self._groups.items()}
        self._all_overlap = all(group.definition.kind is Kind.OVERLAP for group in groups)
        self._coefficients: dict[_LeftOut, Array] = {}
        self._contrasts: dict[_LeftOut, dict[str, list[Contrast]]] = {}

    def validate(self, metric: str) -> Validation:
        folds = self._folds[metric]
        fold_slopes: dict[Fold, float] = {}
        for start in range(min(len(folds), MOST_OUTER_ROUNDS)):
            left_out = folds[start::MOST_OUTER_ROUNDS]
            fold_slopes |= dict.fromkeys(left_out, self._slope(metric, frozenset(left_out)))
        contrasts = self._contrasts_without(frozenset())[metric]
        nested = [contrast.times(fold_slopes[contrast.fold]) for contrast in contrasts]
        return Validation(contrasts, nested, fold_slopes, self._slope(metric, frozenset()))

    def _slope(self, metric: str, left_out: _LeftOut) -> float:
        by_metric = self._contrasts_without(left_out)
        expected = slopes.prior_mean(by_metric, self._all_overlap)
        return slopes.cautious_slope(by_metric[metric], expected)

    def _contrasts_without(self, left_out: _LeftOut) -> dict[str, list[Contrast]]:
        """Each metric's contrasts, as they would be if the data lacked these folds."""
        if left_out not in self._contrasts:
            self._contrasts[left_out] = {
                metric: [c for fold in folds for c in self._of_fold(metric, fold, left_out)]
                for metric, folds in self._folds.items()
            }
        return self._contrasts[left_out]

    def _of_fold(self, metric: str, fold: Fold, left_out: _LeftOut) -> list[Contrast]:
        contrasts: list[Contrast] = []
        for whole in self._groups[metric]:
            group = _without(whole, left_out)
            testsets = [response.measured for response in group.real_responses]
            if any(map(fold.holds, testsets)):
                unit = self._regression.units[metric]
                coefficients = self._coefficients_without(left_out | {fold}) * unit
                predictions = [self._regression.matrix(m) @ coefficients for m in testsets]
                contrasts += contrasts_of(group, fold, predictions)
        return contrasts

    def _coefficients_without(self, left_out: _LeftOut) -> Array:
        if left_out not in self._coefficients:
            self._coefficients[left_out] = self._regression.coefficients(*left_out)
        return self._coefficients[left_out]


def _without(group: LinkedGroup, left_out: _LeftOut) -> LinkedGroup:
    kept = [r for r in group.responses if not any(fold.holds(r.measured) for fold in left_out)]
    return replace(group, responses=kept)
