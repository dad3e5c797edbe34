"""Generalised least squares for the effects of views, from systems that were observed on several.

Systems are fixed effects. One that was observed on a single view is absorbed by its own effect, so
it cannot move any view's.
"""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design

MULTIPLES = (0.6, 1.0, 1.6, 2.5, 4.0, 8.0)
"""The calibration's deviations may be off by these factors for the test sets at hand."""
MULTIPLE_PRIOR = (0.25, 0.52, 0.16, 0.045, 0.02, 0.005)
"""The chance of each. The tail is long, so that anchors which plainly disagree are believed."""
NUGGET = 0.01
"""Keeps one system's runs on identical segments from being treated as exactly equal."""
TYPICAL_VARIANCE_WEIGHT = 0.01
"""A typical run counts for this much of an anchor in a view's sampling variance: enough to stand in
where there is no reliable anchor, and too little to matter where there is."""


@dataclass(frozen=True)
class Linking:
    """The views' effects, beyond their prior effects, are `weights @ design.value`."""

    weights: Array
    covariance: Array
    """Of the effects, given the data."""
    run_variance: Array
    """For each view, the variance of a run about system + effect."""
    effect_multiple: float
    """What the anchors suggest multiplying `effect_sd` by."""
    interaction_multiple: float


@dataclass
class _Equations:
    """What the anchors say of the effects d: information @ d = operator @ value."""

    information: Array
    """sum Z'PZ"""
    operator: Array
    """sum Z'P"""
    deviance: float
    """Minus twice the restricted log-likelihood if all effects were 0, up to a constant."""


class _Covariances:
    """The covariances between views, for any multiple of the calibration's deviations."""

    def __init__(self, design: Design, anchors: list[Array]) -> None:
        sampling_sd = np.sqrt(_sampling_variances(design, anchors))
        self._sampling = design.sampling_correlation * np.outer(sampling_sd, sampling_sd)
        self._effects = design.effect_correlation * np.outer(design.effect_sd, design.effect_sd)
        self._interactions = design.effect_correlation * np.outer(
            design.interaction_sd, design.interaction_sd
        )
        self._shared = design.shared_sampling

    def of_effects(self, multiple: float) -> Array:
        """A. It holds the sampling noise that systems share, so d is of the test set as it is."""
        covariance: Array = multiple**2 * self._effects + self._shared * self._sampling
        return covariance

    def of_runs(self, multiple: float) -> Array:
        """Of one system's values about system + effect."""
        covariance: Array = multiple**2 * self._interactions + (1 - self._shared) * self._sampling
        return covariance


def link(design: Design) -> Linking:
    """d = (A^-1 + sum Z'PZ)^-1 sum Z'P value, where P projects out one system's own effect.

    A is the effects' prior covariance, and Z maps a system's observations to views. If the anchors
    disagree with the prior, or with each other, more than the calibration expects, A or the
    interaction is scaled up to fit.
    """
    linking_rows = (rows[design.may_link[rows]] for rows in design.rows_by_system)
    anchors = [rows for rows in linking_rows if len(rows) > 1]
    covariances = _Covariances(design, anchors)
    effect_multiple, interaction_multiple = _multiples(design, anchors, covariances)

    of_runs = covariances.of_runs(interaction_multiple)
    equations = _equations(design, anchors, of_runs)
    prior = covariances.of_effects(effect_multiple)
    # (I + A M)^-1 A equals (A^-1 + M)^-1, and holds for a singular A too.
    posterior = np.linalg.solve(np.eye(len(prior)) + prior @ equations.information, prior)
    return Linking(
        weights=posterior @ equations.operator,
        covariance=posterior,
        run_variance=np.diag(of_runs),
        effect_multiple=effect_multiple,
        interaction_multiple=interaction_multiple,
    )


def _multiples(
    design: Design, anchors: list[Array], covariances: _Covariances
) -> tuple[float, float]:
    """The posterior geometric means of the multiples of the effects and of the interaction."""
    if not anchors:
        return 1.0, 1.0
    deviances = np.zeros((len(MULTIPLES), len(MULTIPLES)))
    for row, interaction_multiple in enumerate(MULTIPLES):
        equations = _equations(design, anchors, covariances.of_runs(interaction_multiple))
        for column, effect_multiple in enumerate(MULTIPLES):
            prior = covariances.of_effects(effect_multiple)
            deviances[row, column] = _deviance(design, equations, prior)
    likelihood = np.exp((deviances.min() - deviances) / 2)
    posterior = likelihood * np.outer(MULTIPLE_PRIOR, MULTIPLE_PRIOR)
    log_effect = np.average(np.log(MULTIPLES), weights=posterior.sum(axis=0))
    log_interaction = np.average(np.log(MULTIPLES), weights=posterior.sum(axis=1))
    return float(np.exp(log_effect)), float(np.exp(log_interaction))


def _sampling_variances(design: Design, anchors: list[Array]) -> Array:
    """Each view's sampling variance for a system of usual interaction, from its anchors alone."""
    rows = np.concatenate([np.zeros(0, dtype=int), *anchors])
    views = design.view[rows]
    view_count = len(design.origin)
    precisions = design.interaction_scale[design.system[rows]] ** -2.0
    as_if_usual = precisions * design.sampling_variance[rows]
    of_anchors = np.bincount(views, precisions * as_if_usual, view_count)
    total = of_anchors + TYPICAL_VARIANCE_WEIGHT * design.typical_variance
    total_weight = np.bincount(views, precisions, view_count) + TYPICAL_VARIANCE_WEIGHT
    variances: Array = total / total_weight
    return variances


def _equations(design: Design, anchors: list[Array], of_runs: Array) -> _Equations:
    view_count = len(of_runs)
    information = np.zeros((view_count, view_count))
    operator = np.zeros((view_count, len(design.value)))
    deviance = 0.0
    for rows in anchors:
        views = design.view[rows]
        values = design.value[rows]
        interaction_scale = design.interaction_scale[design.system[rows[0]]]
        covariance = of_runs[np.ix_(views, views)] * interaction_scale**2
        covariance *= 1 + NUGGET * np.eye(len(rows))
        # P = W - W1 1'W / 1'W1, for the precision W.
        precision = np.linalg.inv(covariance)
        row_sums = precision.sum(axis=0)
        projection = precision - np.outer(row_sums, row_sums) / row_sums.sum()
        np.add.at(information, np.ix_(views, views), projection)
        np.add.at(operator, np.ix_(views, rows), projection)
        deviance += np.linalg.slogdet(covariance)[1] + np.log(row_sums.sum())
        deviance += values @ projection @ values
    return _Equations(information, operator, deviance)


def _deviance(design: Design, equations: _Equations, prior: Array) -> float:
    """Minus twice the restricted log-likelihood, with the effects integrated out."""
    score = equations.operator @ design.value
    shrinkage = np.eye(len(prior)) + prior @ equations.information
    explained = score @ np.linalg.solve(shrinkage, prior @ score)
    return float(equations.deviance + np.linalg.slogdet(shrinkage)[1] - explained)
