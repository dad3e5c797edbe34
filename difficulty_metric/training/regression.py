"""Ridge regression of segments' responses on features, with any folds of the data left out.

All that is kept of the data are *moments*: the weighted sums of squares and products of the
columns [features, response]. They add up, so leaving a fold out costs one solve.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.features.feature import LENGTH, Feature, Features
from difficulty_metric.languages import Pair
from difficulty_metric.training.data import LinkedGroup, MeasuredTestSet, Response
from difficulty_metric.training.folds import Fold, folds_of
from difficulty_metric.training.noise import guessed_segment_sd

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
PUBLIC_WEIGHT = 20
"""A public test set's corpus scores weigh so many times the segments of its sample. With less,
what holds within WMT's test sets rules, and short plain sentences pass for hard. With more, WMT's
domains are predicted worse."""
LARGEST_PUBLIC_SHARE = 12
"""All of them weigh at most this many times all the segment scores, as they do for BLEU and chrF.
COMET-22 has few segment scores, and its corpus scores alone would be overfitted."""
BORROWED_WEIGHT = 0.1
"""Of other metrics' scores in a metric's own head: enough to show what paragraphs and new domains
do, where its own scores are nearly all of news."""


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
    applies to Chinese and Japanese targets alone. `borrowed` groups are of other metrics.
    """

    def __init__(
        self,
        groups: Sequence[LinkedGroup],
        names: Sequence[str],
        unspaced: Sequence[str],
        ranks_segments: bool,
        borrowed: Sequence[LinkedGroup] = (),
    ) -> None:
        self.names = names
        self.unspaced = unspaced
        self.units: dict[str, float] = {}
        """Each metric's segment deviation."""
        self._weight_of_means = 0.0 if ranks_segments else 1.0
        self._blocks: dict[Fold, _Block] = {}
        self._means_by_group: list[list[_Mean]] = []
        self._public_means: list[list[_Mean]] = []

        self.mean_columns: dict[Response, Array] = {}

        by_metric: dict[str, list[LinkedGroup]] = defaultdict(list)
        for group in [*groups, *borrowed]:
            by_metric[group.metric].append(group)
        self._editions_split_by_testset = {
            fold.edition for own in by_metric.values() for fold in folds_of(own) if fold.name
        }
        for metric, own in by_metric.items():
            unit = self.units[metric] = _segment_sd(own) or 1.0
            weight = _segment_count(own) ** -0.5 * (BORROWED_WEIGHT if own[0] in borrowed else 1)
            for group in own:
                means = [self._add(response, unit, weight) for response in group.responses]
                (self._public_means if group.is_public else self._means_by_group).append(means)
        self._limit_public_weights()

        features = groups[0].responses[0].measured.features
        self._relative_penalties = np.concatenate(
            [_relative_penalties(features[name]) for name in [*names, *unspaced]]
        )
        self._penalty = self._best_penalty(folds_of(groups))

    def matrix(self, features: Features, pair: Pair) -> Array:
        """Segments by coefficients."""
        columns = [features[name].values for name in self.names]
        columns += [features[name].values * pair.unspaced for name in self.unspaced]
        return np.column_stack(columns)

    def coefficients(self, *left_out: Fold) -> Array:
        """From all data outside these folds."""
        return self._solve(self._moments_without(left_out), self._penalty)

    def _add(self, response: Response, unit: float, segment_weight: float) -> _Mean:
        """Add a response's moments about its own mean to its block, and return that mean."""
        measured = response.measured
        features = self.matrix(measured.features, measured.testset.pair)
        mean_features = self.mean_columns[response] = response.weights @ features
        mean = np.append(mean_features, response.effect / unit)
        if not response.has_segments:
            return _Mean(measured, segment_weight * PUBLIC_WEIGHT * len(features), mean)

        precision = min((unit / max(response.segment_sd, 1e-12)) ** 2, LARGEST_PRECISION)
        total_weight = segment_weight * precision * np.count_nonzero(response.weights)
        weights = (total_weight * response.weights).astype(np.float32)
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
        return _Mean(measured, total_weight * (1 + self._weight_of_means), mean)

    def _limit_public_weights(self) -> None:
        public = [mean for means in self._public_means for mean in means]
        limit = LARGEST_PUBLIC_SHARE * sum(m.weight for own in self._means_by_group for m in own)
        total = sum(mean.weight for mean in public)
        if 0 < limit < total:
            for mean in public:
                mean.weight *= limit / total

    def _moments_without(self, folds: Sequence[Fold]) -> Array:
        return self._moments_where(lambda measured: not any(f.holds(measured) for f in folds))

    def _moments_where(self, is_used: Callable[[MeasuredTestSet], bool]) -> Array:
        """Within the used test sets, and between those of each linked group."""
        moments = self._between([*self._means_by_group, *self._public_means], is_used)
        for block in self._blocks.values():
            if is_used(block.example):
                moments += block.moments
        return moments

    def _between(
        self, groups: Sequence[list[_Mean]], is_used: Callable[[MeasuredTestSet], bool]
    ) -> Array:
        between = [np.zeros((1, len(self._relative_penalties) + 1))]
        for means in groups:
            if used := [mean for mean in means if is_used(mean.measured)]:
                weights = np.array([mean.weight for mean in used])
                rows = np.array([mean.columns for mean in used])
                centred = rows - weights @ rows / weights.sum()
                between.append(centred * np.sqrt(weights)[:, None])
        weighted_rows = np.concatenate(between)
        moments: Array = weighted_rows.T @ weighted_rows
        return moments

    def _held_out(self, fold: Fold) -> Array:
        """A fold has one public test set of a pair, which counts against the pair's others."""
        with_fold = self._between(self._public_means, lambda measured: True)
        without_fold = self._between(self._public_means, lambda measured: not fold.holds(measured))
        moments: Array = self._moments_where(fold.holds) + with_fold - without_fold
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
            held_out = self._held_out(fold)
            rest = self._moments_without([fold])
            for number, penalty in enumerate(PENALTIES):
                # A row of [features, response] times this is its residual.
                to_residual = np.append(self._solve(rest, penalty), -1)
                losses[number] += to_residual @ held_out @ to_residual
        return PENALTIES[int(losses.argmin())]


def _segment_sd(groups: Sequence[LinkedGroup]) -> float:
    """The median test set's. Corpus scores do not show it, so it is then a guess from effects."""
    responses = [response for group in groups for response in group.responses]
    if deviations := [r.segment_sd for r in responses if r.has_segments]:
        return float(np.median(deviations))
    return guessed_segment_sd(groups)


def _segment_count(groups: Sequence[LinkedGroup]) -> int:
    """Those with scores of their own; without any, those of the public test sets' samples."""
    with_segments = [group for group in groups if not group.is_public] or groups
    return sum(int(np.count_nonzero(r.weights)) for g in with_segments for r in g.responses)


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
