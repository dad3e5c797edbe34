"""From a regression's coefficients to a head, with its levels and the range that it has seen."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.heads import TOTAL, Head, LinearHead, summed
from difficulty_metric.features.feature import Feature, Use
from difficulty_metric.training.data import LinkedGroup, MeasuredTestSet
from difficulty_metric.training.regression import Regression
from difficulty_metric.training.rounding import rounded
from difficulty_metric.training.standard import StandardTestSet

LEAST_LARGEST_GAP = 0.5
"""In segment deviations. An aspect that hardly varied in fitting may still vary this much."""

FeatureFilter = Callable[[Feature], bool]


def make_regression(
    groups: Sequence[LinkedGroup],
    reads_reference: bool,
    only: FeatureFilter,
    ranks_segments: bool = False,
    borrowed: Sequence[LinkedGroup] = (),
) -> Regression:
    """The regression on all the features that such a head uses."""
    uses = (Use.WITH_REFERENCE if reads_reference else Use.SOURCE_ALONE, Use.ALWAYS)
    testsets = [group.responses[0].measured for group in groups]
    features = {n: f for n, f in testsets[0].features.items() if f.use in uses and only(f)}
    has_both_kinds = len({measured.testset.pair.unspaced for measured in testsets}) > 1
    unspaced = []
    if reads_reference and has_both_kinds:
        unspaced = [
            name
            for name, feature in features.items()
            if feature.values.ndim == 1 and feature.use is Use.WITH_REFERENCE
        ]
    return Regression(groups, list(features), unspaced, ranks_segments, borrowed)


def make_head(
    regression: Regression,
    coefficients: Array,
    reads_reference: bool,
    testsets: Sequence[MeasuredTestSet],
) -> Head:
    standard = _standard_testsets(testsets, reads_reference)
    weights = {}
    for name in regression.names:
        shape = standard[0].features[name].values.shape[1:]
        own, coefficients = np.split(coefficients, [int(np.prod(shape))])
        weights[name] = rounded(own.reshape(shape))
    unspaced = dict(zip(regression.unspaced, map(rounded, coefficients), strict=True))
    head = LinearHead(reads_reference=reads_reference, weights=weights, unspaced=unspaced)
    _set_levels(head, standard)
    return head


def with_standard(
    head: Head, standard: StandardTestSet, by_length: bool, testsets: Sequence[MeasuredTestSet]
) -> Head:
    """The head with FLORES's levels in place of those of the fitted test sets."""
    levels = {
        key: dict(zip(level, rounded(list(level.values())), strict=True))
        for key, level in standard.levels(head, by_length).items()
    }
    placed = replace(head, levels=levels)
    gaps = []
    for measured in _standard_testsets(testsets, head.reads_reference):
        if level := placed.level(measured.testset.pair.in_flores):
            gaps.append(_mean_prediction(head, measured, by_length) - list(level.values()))
    if gaps:
        placed.largest_gaps = dict(zip(head.largest_gaps, _largest(np.array(gaps)), strict=True))
    return placed


def percentiles(head: Head, testsets: Sequence[MeasuredTestSet]) -> dict[str, list[float]]:
    """Of minus the head's prediction. A source that several pairs share counts once."""
    by_language: dict[str, list[Array]] = defaultdict(list)
    for measured in testsets:
        if measured.standard_size:
            pair = measured.testset.pair
            hardness = -summed(head.predict(measured.features, pair))
            by_language[pair.source].append(hardness)
            by_language["all"].append(hardness)
    return {
        language: rounded(np.percentile(np.unique(np.concatenate(parts).round(5)), range(101)))
        for language, parts in sorted(by_language.items())
    }


def _set_levels(head: Head, standard: Sequence[MeasuredTestSet]) -> None:
    """A level is the mean over editions and targets of the whole test set's prediction."""
    means = {}
    domains: dict[str, dict[tuple[str, str], list[MeasuredTestSet]]] = defaultdict(dict)
    for measured in standard:
        pair = measured.testset.pair
        means[measured] = _mean_prediction(head, measured, by_length=True)
        # Without the reference, a level holds for any target language.
        for key in [str(pair)] if head.reads_reference else [str(pair), pair.source]:
            domains[key].setdefault((measured.edition, pair.target), []).append(measured)

    def of_whole(parts: list[MeasuredTestSet]) -> Any:
        sizes = [measured.standard_size * measured.weights.mean() for measured in parts]
        return np.average([means[measured] for measured in parts], axis=0, weights=sizes)

    levels = {
        key: np.mean([of_whole(parts) for parts in editions.values()], axis=0)
        for key, editions in sorted(domains.items())
    }
    aspects = head.predict(standard[0].features, standard[0].testset.pair)
    for key, level in levels.items():
        head.levels[key] = dict(zip(aspects, rounded(level), strict=True))
    gaps = np.array([means[measured] - levels[str(measured.testset.pair)] for measured in standard])
    head.largest_gaps = dict(zip([*aspects, TOTAL], _largest(gaps), strict=True))


def _standard_testsets(
    testsets: Sequence[MeasuredTestSet], reads_reference: bool
) -> list[MeasuredTestSet]:
    usable = [m for m in testsets if m.has_reference_features or not reads_reference]
    return [measured for measured in usable if measured.standard_size]


def _mean_prediction(head: Head, measured: MeasuredTestSet, by_length: bool) -> Array:
    """By aspect."""
    aspects = head.predict(measured.features, measured.testset.pair)
    weights = measured.weights if by_length else None
    return np.asarray(np.average(list(aspects.values()), axis=1, weights=weights))


def _largest(gaps: Array) -> list[float]:
    """Of each aspect and of their total, from a row for each test set."""
    sizes = np.abs(np.column_stack([gaps, gaps.sum(axis=1)]))
    largest: list[float] = rounded(sizes.max(axis=0).clip(LEAST_LARGEST_GAP))
    return largest
