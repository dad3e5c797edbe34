"""Generalised least squares for the effects of test sets, from systems that ran on several.

Systems are fixed effects. One that ran on a single view is absorbed by its own effect, so it
cannot move any test set's.
"""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design

_MULTIPLES = np.array([0.6, 1.0, 1.6, 2.5, 4.0, 8.0])
_LOG_PRIOR = np.log([0.25, 0.52, 0.16, 0.045, 0.02, 0.005])
_NUGGET = 0.01
"""Keeps one system's runs on identical segments from being treated as exactly equal."""


@dataclass
class Linking:
    """The estimated effects are `weights @ design.value`."""

    weights: Array
    covariance: Array
    """Of the effects, given the data."""
    noise: Array
    """For each view, the variance of a run about system + effect."""
    error_multiple: float
    interaction_multiple: float


@dataclass
class _Equations:
    """What the linked systems say of the effects d: matrix @ d = operator @ value."""

    matrix: Array
    operator: Array
    deviance: float


def link(design: Design) -> Linking:
    """d = (A^-1 + sum Z'PZ)^-1 sum Z'P value, where P projects out one system's own effect.

    A is the effects' prior covariance. It holds the sampling noise that systems share, so the
    estimate is of the test set as it is. If the linked systems disagree with the estimator, or with
    each other, more than the calibration expects, the error or the interaction is scaled up to fit.
    """
    members = [rows for rows in design.rows_by_system(design.trusted) if len(rows) > 1]
    sampling = _view_variances(design, members)

    shared = design.overlap * np.outer(sampling, sampling) ** 0.5

    def prior(multiple: float) -> Array:
        effects = design.kinship * np.outer(design.error, design.error)
        covariance: Array = multiple**2 * effects + design.common * shared
        return covariance

    def noise(multiple: float) -> Array:
        likings = design.kinship * np.outer(design.interaction, design.interaction)
        covariance: Array = multiple**2 * likings + (1 - design.common) * shared
        return covariance

    error = interaction = 1.0
    if members:
        options = (_equations(design, members, noise(m)) for m in _MULTIPLES)
        fits = np.array([[_deviance(design, e, prior(m)) for m in _MULTIPLES] for e in options])
        posterior = np.exp((fits.min() - fits) / 2 + _LOG_PRIOR + _LOG_PRIOR[:, None])
        interaction, error = (
            float(np.exp(np.average(np.log(_MULTIPLES), weights=posterior.sum(axis=axis))))
            for axis in (1, 0)
        )
    equations, before = _equations(design, members, noise(interaction)), prior(error)
    after = np.linalg.solve(np.eye(len(before)) + before @ equations.matrix, before)
    return Linking(
        after @ equations.operator, after, np.diag(noise(interaction)), error, interaction
    )


def _view_variances(design: Design, members: list[Array]) -> Array:
    """Each view's sampling variance, from its linked runs alone."""
    rows = np.concatenate([np.zeros(0, dtype=int), *members])
    views, weights = design.view[rows], design.looseness[design.system[rows]] ** -2.0
    size = len(design.error)
    # A little of the usual variance stands in where no reliable run is linked.
    total = np.bincount(views, weights**2 * design.variances()[rows], size)
    variances: Array = (total + 0.01 * design.usual_variance) / (
        np.bincount(views, weights, size) + 0.01
    )
    return variances


def _equations(design: Design, members: list[Array], noise: Array) -> _Equations:
    size = len(noise)
    equations = _Equations(np.zeros((size, size)), np.zeros((size, len(design.value))), 0.0)
    for rows in members:
        views, values = design.view[rows], design.value[rows]
        covariance = noise[np.ix_(views, views)] * design.looseness[design.system[rows[0]]] ** 2
        covariance *= 1 + _NUGGET * np.eye(len(rows))
        precision = np.linalg.inv(covariance)
        pull = precision.sum(axis=0)
        projection = precision - np.outer(pull, pull) / pull.sum()
        np.add.at(equations.matrix, np.ix_(views, views), projection)
        np.add.at(equations.operator, np.ix_(views, rows), projection)
        equations.deviance += np.linalg.slogdet(covariance)[1] + np.log(pull.sum())
        equations.deviance += values @ projection @ values
    return equations


def _deviance(design: Design, equations: _Equations, prior: Array) -> float:
    """Minus twice the restricted log-likelihood, up to a constant."""
    pull, shrink = equations.operator @ design.value, np.eye(len(prior)) + prior @ equations.matrix
    explained = pull @ np.linalg.solve(shrink, prior @ pull)
    return float(equations.deviance + np.linalg.slogdet(shrink)[1] - explained)
