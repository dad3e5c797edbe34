"""Solve a design: each view's effect, and the errors of adjusted scores, on the metric's scale."""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.equating.intervals import ErrorModel
from difficulty_metric.equating.linking import Linking, link
from difficulty_metric.equating.student import Errors

OTHER_READING_Z = 1.645
"""The other reading of a dispute is put this many errors away: inside a 95% interval and not on its
edge, since that reading has an error of its own."""

_RUNS_AT_ONCE = 256


@dataclass(frozen=True)
class Solution:
    """A run's adjusted value is its own less its view's effect."""

    effects: Array
    """Each view's, against the origin: the same for every system that ran on it."""
    effect_errors: Errors
    run_errors: Errors
    shares: Array
    """Systems by runs: a system's value is this weighted mean of its adjusted runs."""
    system_errors: Errors
    difference_errors: Errors
    """Systems by systems."""
    system_coefficients: Array
    """Systems by observations: how each system's value follows from `design.value`."""
    linking: Linking


def solve(design: Design) -> Solution:
    """Link the views, and find the error of every effect, run, system and difference."""
    linking = link(design)
    errors = ErrorModel(design, linking)
    effect_weights = linking.fit.weights - design.origin @ linking.fit.weights
    prior_effects = design.prior_effect - design.origin @ design.prior_effect
    run_views = design.view[: design.runs]

    shares = _shares(design, linking)
    shares_by_view = shares @ np.eye(len(design.origin))[run_views]
    coefficients = -shares_by_view @ effect_weights
    coefficients[:, : design.runs] += shares

    # Loadings that make a 95% interval hold the other reading of each dispute.
    changes = _changes(design, linking)
    disputes_of_views = (changes - design.origin @ changes) / OTHER_READING_Z
    adjusted = design.value[: design.runs] - (effect_weights @ design.value)[run_views]
    disputes_of_systems = np.hstack(
        [shares_by_view @ disputes_of_views, _own_disputes(design, linking, shares, adjusted)]
    )
    return Solution(
        effects=prior_effects + effect_weights @ design.value,
        effect_errors=errors.of_effects(effect_weights, disputes_of_views),
        run_errors=_run_errors(design, errors, effect_weights, disputes_of_views),
        shares=shares,
        system_errors=errors.of_scores(coefficients, np.arange(len(shares)), disputes_of_systems),
        difference_errors=errors.of_differences(coefficients, disputes_of_systems),
        system_coefficients=coefficients,
        linking=linking,
    )


def effects_with_errors(design: Design, linking: Linking) -> tuple[Array, Array, Array]:
    """Each view's effect, against no origin, for keeping.

    With it come its loadings on `design.shared_effects`, and the covariance of its other errors.
    """
    weights = linking.fit.weights
    on_shared, covariance = ErrorModel(design, linking).effect_loadings(weights)
    disputes = _changes(design, linking) / OTHER_READING_Z
    return (
        design.prior_effect + weights @ design.value,
        on_shared,
        covariance + disputes @ disputes.T,
    )


def _changes(design: Design, linking: Linking) -> Array:
    """Views by disputes: how far the other reading would move each effect."""
    return np.reshape(list(linking.disputes.values()), (-1, len(design.origin))).T


def _run_errors(
    design: Design, errors: ErrorModel, effect_weights: Array, disputes_of_views: Array
) -> Errors:
    parts = []
    for start in range(0, design.runs, _RUNS_AT_ONCE):
        rows = np.arange(start, min(start + _RUNS_AT_ONCE, design.runs))
        views = design.view[rows]
        coefficients = -effect_weights[views]
        coefficients[np.arange(len(rows)), rows] += 1
        parts.append(errors.of_scores(coefficients, design.system[rows], disputes_of_views[views]))
    return Errors(
        sd=np.concatenate([part.sd for part in parts]),
        freedom=np.concatenate([part.freedom for part in parts]),
    )


def _shares(design: Design, linking: Linking) -> Array:
    """By precision, over a system's most trusted runs: sound, suspect, outlying, then broken."""
    runs = slice(design.runs)
    systems = design.system[runs]
    is_own = np.arange(systems.max() + 1)[:, None] == systems
    is_favoured = design.link_group[runs] > 0
    distrust = is_favoured + 2 * linking.is_outlier[runs] + 4 * design.is_broken[runs]
    own_distrust = np.where(is_own, distrust, np.inf)
    counts = own_distrust == own_distrust.min(axis=1, keepdims=True)
    precisions = counts / linking.fit.run_variance[design.view[runs]]
    shares: Array = precisions / precisions.sum(axis=1, keepdims=True)
    return shares


def _own_disputes(design: Design, linking: Linking, shares: Array, adjusted: Array) -> Array:
    """A column for each system whose score rests on outliers, so that its interval has them all."""
    distances = np.abs(adjusted - (shares @ adjusted)[:, None])
    counted_outliers = (shares > 0) & linking.is_outlier[: design.runs]
    furthest = (distances * counted_outliers).max(axis=1)
    loadings: Array = np.diag(furthest / OTHER_READING_Z)[:, furthest > 0]
    return loadings
