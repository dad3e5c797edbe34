"""Ridge regression of segments' responses on features, with any folds of the data left out.

All that is kept of the data are *moments*: the weighted sums of squares and products of the
columns [features, response]. They add up, so leaving a fold out costs one solve.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.features.feature import LENGTH, Feature
from difficulty_metric.training.data import LinkedGroup, MeasuredTestSet, Response
from difficulty_metric.training.folds import Fold, folds_of

PENALTIES = (0.003, 0.03, 0.3, 3.0)
"""The ridge penalties to choose from, as shares of each feature's own variance."""
PENALTY_WITHOUT_FOLDS = 1.0
"""Strong, since with one test set nothing can show that a weaker one is safe."""
SCALAR_PENALTY = 0.1
"""Relative to that on a vector's many weak dimensions, which overfit most."""
LENGTH_PENALTY = 0.01
"""Less again, as length is the one feature that is known to matter in every language."""
LEAST_RIDGE = 1e-6
"""A share of the response's variance, so that a feature which hardly varies gets no weight."""
RESPONSE_CLIP = 4
"""Deviations at which a segment's response is cut, so that a misaligned line counts little."""
LARGEST_PRECISION = 4
"""A test set whose scores hardly vary counts for at most this many usual ones."""


@dataclass
class _Block:
    """The moments about their own means of test sets that are always left out together."""

    example: MeasuredTestSet
    moments: Array


@dataclass
class _Mean:
    """One response's mean of each column, and its weight."""

    measured: MeasuredTestSet
    weight: float
    columns: Array


class Regression:
    """One head's training data.

    Test sets are compared only within a linked group, so nothing is assumed of systems' quality.
    Each metric is in units of its own segment deviation, and weighs as the root of its size.
    The means of documents and test sets count a second time, since their error is what users meet,
    except in a head that `ranks_segments`. The `unspaced` features get a second weight, which
    applies to Chinese and Japanese targets alone.
    """

    def __init__(
        self,
        groups: Sequence[LinkedGroup],
        names: Sequence[str],
        unspaced: Sequence[str],
        ranks_segments: bool,
    ) -> None:
        self.names = names
        self.unspaced = unspaced
        self.units: dict[str, float] = {}
        """Each metric's segment deviation."""
        self._weight_of_means = 0.0 if ranks_segments else 1.0
        self._blocks: dict[Fold, _Block] = {}
        self._means_by_group: list[list[_Mean]] = []

        by_metric: dict[str, list[LinkedGroup]] = defaultdict(list)
        for group in groups:
            by_metric[group.metric].append(group)
        segment_weights = {}
        self._editions_split_by_testset = set()
        for metric, own in by_metric.items():
            responses = [response for group in own for response in group.responses]
            self.units[metric] = float(np.median([r.segment_sd for r in responses])) or 1.0
            segment_weights[metric] = sum(np.count_nonzero(r.weights) for r in responses) ** -0.5
            self._editions_split_by_testset |= {f.edition for f in folds_of(own) if f.name}
        for group in groups:
            unit, segment_weight = self.units[group.metric], segment_weights[group.metric]
            means = [self._add(response, unit, segment_weight) for response in group.responses]
            self._means_by_group.append(means)

        features = groups[0].responses[0].measured.features
        self._relative_penalties = np.concatenate(
            [_relative_penalties(features[name]) for name in [*names, *unspaced]]
        )
        self._penalty = self._best_penalty(folds_of(groups))

    def matrix(self, measured: MeasuredTestSet) -> Array:
        """Segments by coefficients."""
        columns = [measured.features[name].values for name in self.names]
        is_unspaced = measured.testset.pair.unspaced
        columns += [measured.features[name].values * is_unspaced for name in self.unspaced]
        return np.column_stack(columns)

    def coefficients(self, *left_out: Fold) -> Array:
        """From all data outside these folds."""
        return self._solve(self._moments_without(left_out), self._penalty)

    def _add(self, response: Response, unit: float, segment_weight: float) -> _Mean:
        """Add a response's moments about its own mean to its block, and return that mean."""
        measured = response.measured
        precision = min((unit / max(response.segment_sd, 1e-12)) ** 2, LARGEST_PRECISION)
        total_weight = segment_weight * precision * np.count_nonzero(response.weights)
        weights = (total_weight * response.weights).astype(np.float32)

        features = self.matrix(measured)
        mean_features = response.weights @ features
        limit = RESPONSE_CLIP * response.segment_sd
        deviations = (response.values - response.effect).clip(-limit, limit)
        rows = np.column_stack([features - mean_features, deviations / unit]).astype(np.float32)
        of_documents = _moments_of_means(rows, weights, measured.documents)
        of_segments = _moments(rows, weights)

        is_split = measured.edition in self._editions_split_by_testset
        name = measured.testset.name if is_split else None
        smallest_fold = Fold(measured.edition, measured.testset.pair.source, name)
        block = self._blocks.setdefault(
            smallest_fold, _Block(measured, np.zeros(of_segments.shape))
        )
        block.moments += of_segments + self._weight_of_means * of_documents

        mean = np.append(mean_features, response.effect / unit)
        return _Mean(measured, total_weight * (1 + self._weight_of_means), mean)

    def _moments_without(self, folds: Sequence[Fold]) -> Array:
        return self._moments_where(lambda measured: not any(f.holds(measured) for f in folds))

    def _moments_where(self, is_used: Callable[[MeasuredTestSet], bool]) -> Array:
        """Within the used test sets, and between those of each linked group."""
        between = [np.zeros((1, len(self._relative_penalties) + 1))]
        for means in self._means_by_group:
            if used := [mean for mean in means if is_used(mean.measured)]:
                weights = np.array([mean.weight for mean in used])
                rows = np.array([mean.columns for mean in used])
                centred = rows - weights @ rows / weights.sum()
                between.append(centred * np.sqrt(weights)[:, None])
        weighted_rows = np.concatenate(between)
        moments: Array = weighted_rows.T @ weighted_rows
        for block in self._blocks.values():
            if is_used(block.example):
                moments += block.moments
        return moments

    def _solve(self, moments: Array, penalty: float) -> Array:
        """(X'WX + penalty * diag(X'WX))^-1 X'Wy."""
        xx, xy, yy = moments[:-1, :-1], moments[:-1, -1], moments[-1, -1]
        ridge = penalty * self._relative_penalties * np.diag(xx) + LEAST_RIDGE * yy + 1e-12
        return np.linalg.solve(xx + np.diag(ridge), xy)

    def _best_penalty(self, folds: Sequence[Fold]) -> float:
        """The one with the least squared error on the folds, each left out in turn."""
        if not folds:
            return PENALTY_WITHOUT_FOLDS
        losses = np.zeros(len(PENALTIES))
        for fold in folds:
            held_out = self._moments_where(fold.holds)
            rest = self._moments_without([fold])
            for number, penalty in enumerate(PENALTIES):
                # A row of [features, response] times this is its residual.
                to_residual = np.append(self._solve(rest, penalty), -1)
                losses[number] += to_residual @ held_out @ to_residual
        return PENALTIES[int(losses.argmin())]


def _relative_penalties(feature: Feature) -> Array:
    if feature.values.ndim == 2:
        return np.ones(feature.values.shape[1])
    return np.array([LENGTH_PENALTY if feature.aspect == LENGTH else SCALAR_PENALTY])


def _moments(rows: Array, weights: Array) -> Array:
    weighted = rows * np.sqrt(weights)[:, None]
    moments: Array = weighted.T @ weighted
    return moments


def _moments_of_means(rows: Array, weights: Array, documents: Array) -> Array:
    """The moments of each document's mean row, with the document's total weight."""
    order = np.argsort(documents, kind="stable")
    starts = np.flatnonzero(np.diff(documents[order], prepend=-1))
    sums = np.add.reduceat((rows * weights[:, None])[order], starts)
    document_weights = np.add.reduceat(weights[order], starts)
    weighted_means = sums / np.sqrt(document_weights + 1e-30)[:, None]
    moments: Array = weighted_means.T @ weighted_means
    return moments
