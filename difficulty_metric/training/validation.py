"""Nested cross-validation of a head: neither its weights nor its slope see the fold they face."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from difficulty_metric.arrays import Array
from difficulty_metric.scoring.definition import Kind
from difficulty_metric.training import slopes
from difficulty_metric.training.data import LinkedGroup
from difficulty_metric.training.folds import Fold, folds_of
from difficulty_metric.training.held_out import Contrast, contrasts_of, with_segments
from difficulty_metric.training.predicting import Predictor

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

    def __init__(self, predictor: Predictor, groups: Sequence[LinkedGroup]) -> None:
        self._predictor = predictor
        self._regression = predictor.regression
        self._groups: dict[str, list[LinkedGroup]] = {}
        for group in sorted(groups, key=lambda group: group.metric):
            predictable = list(filter(predictor.can_predict, group.real_responses))
            self._groups.setdefault(group.metric, []).append(replace(group, responses=predictable))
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
            self._contrasts[left_out] = {m: self._of_metric(m, left_out) for m in self._groups}
        return self._contrasts[left_out]

    def _of_metric(self, metric: str, left_out: _LeftOut) -> list[Contrast]:
        groups = [_without(group, left_out) for group in self._groups[metric]]
        return [
            contrast
            for fold in self._folds[metric]
            for group in groups
            if any(fold.holds(response.measured) for response in group.responses)
            for contrast in self._of_group(group, fold, left_out)
        ]

    def _of_group(self, group: LinkedGroup, fold: Fold, left_out: _LeftOut) -> Iterator[Contrast]:
        """Segments take long, and the inner rounds, which only choose a slope, do without them."""
        unit = self._regression.units[group.metric]
        coefficients = self._coefficients_without(left_out | {fold}) * unit
        predictions = [
            self._predictor.predict(response, coefficients, group.by_length, fold)
            for response in group.responses
        ]
        for number, contrast in contrasts_of(group, fold, predictions):
            if left_out:
                yield contrast
                continue
            response = group.responses[number]
            measured = response.measured
            columns = self._regression.matrix(measured.features, measured.testset.pair)
            predicted = predictions[number].trust * (columns @ coefficients)
            yield with_segments(contrast, response, predicted)

    def _coefficients_without(self, left_out: _LeftOut) -> Array:
        if left_out not in self._coefficients:
            self._coefficients[left_out] = self._regression.coefficients(*left_out)
        return self._coefficients[left_out]


def _without(group: LinkedGroup, left_out: _LeftOut) -> LinkedGroup:
    kept = [r for r in group.responses if not any(fold.holds(r.measured) for fold in left_out)]
    return replace(group, responses=kept)
