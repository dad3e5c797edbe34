"""Solve a design: each view's effect, and the errors of adjusted scores, on the metric's scale."""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.equating.intervals import ErrorModel
from difficulty_metric.equating.linking import Linking, link

_RUNS_AT_ONCE = 256


@dataclass(frozen=True)
class Solution:
    """A run's adjusted value is its own less its view's effect. Errors are standard errors."""

    effects: Array
    """Each view's, against the origin: the same for every system that ran on it."""
    effect_errors: Array
    run_errors: Array
    shares: Array
    """Systems by runs: a system's value is this weighted mean of its adjusted runs."""
    system_errors: Array
    difference_errors: Array
    """Systems by systems."""
    system_coefficients: Array
    """Systems by observations: how each system's value follows from `design.value`."""
    linking: Linking


def solve(design: Design) -> Solution:
    """Link the views, and find the error of every effect, run, system and difference."""
    linking = link(design)
    errors = ErrorModel(design, linking)
    effect_weights = linking.weights - design.origin @ linking.weights
    prior_effects = design.prior_effect - design.origin @ design.prior_effect

    shares = _shares(design, linking)
    shares_by_view = shares @ np.eye(len(design.origin))[design.view[: design.runs]]
    coefficients = -shares_by_view @ effect_weights
    coefficients[:, : design.runs] += shares
    return Solution(
        effects=prior_effects + effect_weights @ design.value,
        effect_errors=np.sqrt(errors.effect_variances(effect_weights)),
        run_errors=np.sqrt(_run_variances(design, errors, effect_weights)),
        shares=shares,
        system_errors=np.sqrt(errors.score_variances(coefficients, np.arange(len(shares)))),
        difference_errors=np.sqrt(errors.difference_variances(coefficients)),
        system_coefficients=coefficients,
        linking=linking,
    )


def _run_variances(design: Design, errors: ErrorModel, effect_weights: Array) -> Array:
    variances = []
    for start in range(0, design.runs, _RUNS_AT_ONCE):
        rows = np.arange(start, min(start + _RUNS_AT_ONCE, design.runs))
        coefficients = -effect_weights[design.view[rows]]
        coefficients[np.arange(len(rows)), rows] += 1
        variances.append(errors.score_variances(coefficients, design.system[rows]))
    return np.concatenate(variances)


def _shares(design: Design, linking: Linking) -> Array:
    """By precision. A run that may not link views counts only if its system has no other."""
    systems = design.system[: design.runs]
    is_own = np.arange(systems.max() + 1)[:, None] == systems
    is_sound = is_own & design.may_link[: design.runs]
    counts = np.where(is_sound.any(axis=1, keepdims=True), is_sound, is_own)
    precisions = counts / linking.run_variance[design.view[: design.runs]]
    shares: Array = precisions / precisions.sum(axis=1, keepdims=True)
    return shares
