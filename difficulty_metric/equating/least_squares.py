"""Generalised least squares for the effects of views, from the anchors that link them.

    d = (A^-1 + sum Z'PZ)^-1 sum Z'P value

A is the effects' prior covariance, Z maps an anchor's observations to views, and P is their
precision with the anchor's own level projected out. Systems are fixed effects, so one that was
observed on a single view cannot move any view's effect.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design

MULTIPLES = (0.6, 1.0, 1.6, 2.5, 4.0, 8.0)
"""The calibration's deviations may be off by these factors for the test sets at hand."""
MULTIPLE_PRIOR = (0.25, 0.52, 0.16, 0.045, 0.02, 0.005)
"""The chance of each. The tail is long, so that anchors which all disagree are believed."""
NUGGET = 0.01
"""Keeps one system's runs on identical segments from being treated as exactly equal."""
TYPICAL_VARIANCE_WEIGHT = 0.01
"""A typical run counts for this much of an anchor in a view's sampling variance: enough to stand in
where there is no reliable anchor, and too little to matter where there is."""


@dataclass(frozen=True)
class Fit:
    """The views' effects, beyond their prior effects, are `weights @ design.value`."""

    weights: Array
    covariance: Array
    """Of the effects, given the data."""
    run_variance: Array
    """For each view, the variance of a run about system + effect."""
    residuals: Array
    """For each observation, its value less what all the others predict; 0 if it links nothing."""
    z: Array
    """The same in standard deviations."""

    def change_without(self, row: int) -> Array:
        """What leaving one observation out would take from each view's effect."""
        change: Array = self.weights[:, row] * self.residuals[row]
        return change


@dataclass
class _Equations:
    """What the anchors say of the effects d: information @ d = operator @ value."""

    information: Array
    """sum Z'PZ"""
    operator: Array
    """sum Z'P"""
    projected: Array
    """P value"""
    diagonal: Array
    """Of P."""
    deviance: float
    """Minus twice the restricted log-likelihood if all effects were 0."""


@dataclass
class _AlikeAnchors:
    views: Array
    rows: Array
    """Anchors by views."""
    scales: Array
    """Each anchor's `interaction_scale`."""
    drift: Array
    """By view, the drift variance over the scale's square."""

    @cached_property
    def distinct_views(self) -> Array:
        return np.array(sorted(set(self.views.tolist())))

    @cached_property
    def to_views(self) -> Array:
        """For each distinct view, 1 at the observations on it."""
        indicators: Array = (self.distinct_views[:, None] == self.views).astype(float)
        return indicators


class Model:
    """The model in which the observations where `links` holds may link views."""

    def __init__(self, design: Design, links: Array) -> None:
        self.links = links
        self._design = design
        linking_rows = (rows[links[rows]] for rows in design.rows_by_anchor)
        self.anchors = [rows for rows in linking_rows if len(rows) > 1]
        self.freedom = sum(len(rows) - 1 for rows in self.anchors)
        sampling_sd = np.sqrt(self._sampling_variances())
        self._sampling = design.sampling_correlation * np.outer(sampling_sd, sampling_sd)

    def fit(self, effect_multiple: float, interaction_multiple: float) -> Fit:
        """With the calibration's deviations times these multiples."""
        of_runs = self._covariance_of_runs(interaction_multiple)
        equations = self._equations(of_runs)
        prior = self._covariance_of_effects(effect_multiple)
        # (I + A M)^-1 A equals (A^-1 + M)^-1, and holds for a singular A too.
        posterior = np.linalg.solve(np.eye(len(prior)) + prior @ equations.information, prior)
        weights = posterior @ equations.operator

        # With R = P - PZ (A^-1 + M)^-1 Z'P, a left-out residual is (R value)_i / R_ii.
        projected = equations.projected - equations.operator.T @ (weights @ self._design.value)
        precisions = equations.diagonal - (equations.operator * weights).sum(axis=0)
        precisions = np.maximum(precisions, 1e-300)
        residuals = projected / precisions
        return Fit(weights, posterior, np.diag(of_runs), residuals, residuals * precisions**0.5)

    def multiples(self) -> tuple[float, float]:
        """The posterior geometric means of the multiples of the effects and of the interaction."""
        if not self.anchors:
            return 1.0, 1.0
        posterior = np.exp(self._log_joint - self._log_joint.max())
        log_effect = np.average(np.log(MULTIPLES), weights=posterior.sum(axis=0))
        log_interaction = np.average(np.log(MULTIPLES), weights=posterior.sum(axis=1))
        return float(np.exp(log_effect)), float(np.exp(log_interaction))

    def log_likelihood(self) -> float:
        """Of the anchors' differences between views, over all multiples."""
        return float(np.logaddexp.reduce(self._log_joint, axis=None))

    @cached_property
    def _log_joint(self) -> Array:
        """Log prior plus log likelihood, by interaction multiple and effect multiple."""
        log_joint: Array = np.log(np.outer(MULTIPLE_PRIOR, MULTIPLE_PRIOR))
        for row, interaction_multiple in enumerate(MULTIPLES):
            equations = self._equations(self._covariance_of_runs(interaction_multiple))
            for column, effect_multiple in enumerate(MULTIPLES):
                prior = self._covariance_of_effects(effect_multiple)
                log_joint[row, column] -= self._deviance(equations, prior) / 2
        return log_joint

    def _covariance_of_effects(self, multiple: float) -> Array:
        """A. It holds the sampling noise that systems share, so d is of the test set as it is."""
        design = self._design
        sd = multiple * design.effect_sd
        effects = design.effect_correlation * np.outer(sd, sd)
        effects += design.shared_effects @ design.shared_effects.T
        unmeasured = np.outer(~design.is_measured, ~design.is_measured)
        effects += design.shared_sampling * self._sampling * unmeasured
        covariance: Array = effects * np.outer(~design.is_frozen, ~design.is_frozen)
        return covariance

    def _covariance_of_runs(self, multiple: float) -> Array:
        """Of one system's values about system + effect."""
        design = self._design
        sd = multiple * design.interaction_sd
        interactions = design.effect_correlation * np.outer(sd, sd)
        interactions += multiple**2 * design.shared_interactions @ design.shared_interactions.T
        covariance: Array = interactions + (1 - design.shared_sampling) * self._sampling
        return covariance

    def _sampling_variances(self) -> Array:
        """Each view's, for a system of usual interaction, from its anchors alone."""
        design = self._design
        rows = np.concatenate([np.zeros(0, dtype=int), *self.anchors])
        views = design.view[rows]
        view_count = len(design.origin)
        precisions = design.interaction_scale[design.system[rows]] ** -2.0
        as_if_usual = precisions * design.sampling_variance[rows]
        of_anchors = np.bincount(views, precisions * as_if_usual, view_count)
        total = of_anchors + TYPICAL_VARIANCE_WEIGHT * design.typical_variance
        total_weight = np.bincount(views, precisions, view_count) + TYPICAL_VARIANCE_WEIGHT
        variances: Array = total / total_weight
        return variances

    @cached_property
    def _alike_anchors(self) -> list[_AlikeAnchors]:
        """Anchors on the same views share one inversion, as most of a large board's do."""
        design = self._design
        groups = defaultdict(list)
        for rows in self.anchors:
            rows = rows[np.argsort(design.view[rows], kind="stable")]
            scale = design.interaction_scale[design.system[rows[0]]]
            drift = design.drift_variance[rows] / scale**2
            groups[tuple(design.view[rows].tolist()), tuple(drift.tolist())].append(rows)
        alike = []
        for (views, drift), members in groups.items():
            rows = np.array(members)
            scales = design.interaction_scale[design.system[rows[:, 0]]]
            alike.append(_AlikeAnchors(np.array(views), rows, scales, np.array(drift)))
        return alike

    def _equations(self, of_runs: Array) -> _Equations:
        design = self._design
        view_count, row_count = len(of_runs), len(design.value)
        equations = _Equations(
            information=np.zeros((view_count, view_count)),
            operator=np.zeros((view_count, row_count)),
            projected=np.zeros(row_count),
            diagonal=np.zeros(row_count),
            deviance=self.freedom * np.log(2 * np.pi),
        )
        for anchors in self._alike_anchors:
            views, rows = anchors.views, anchors.rows
            values = design.value[rows]
            covariance = of_runs[views[:, None], views] * (1 + NUGGET * np.eye(len(views)))
            covariance += np.diag(anchors.drift)
            # P = W - W1 1'W / 1'W1, for the precision W. Each anchor has it over its scale^2.
            precision = np.linalg.inv(covariance)
            row_sums = precision.sum(axis=0)
            projection = precision - np.outer(row_sums, row_sums) / row_sums.sum()
            weights = anchors.scales[:, None] ** -2.0
            # Z'P, for the rows of Z' that are not 0.
            distinct, z_transposed = anchors.distinct_views, anchors.to_views
            of_views = z_transposed @ projection
            information = weights.sum() * of_views @ z_transposed.T
            equations.information[distinct[:, None], distinct] += information
            equations.operator[distinct[:, None, None], rows] = of_views[:, None, :] * weights
            equations.projected[rows] = weights * (values @ projection)
            equations.diagonal[rows] = weights * np.diag(projection)
            log_determinant = np.linalg.slogdet(covariance)[1] + np.log(row_sums.sum())
            equations.deviance += len(rows) * log_determinant
            equations.deviance -= (len(views) - 1) * np.log(weights).sum()
            equations.deviance += (values * equations.projected[rows]).sum()
        return equations

    def _deviance(self, equations: _Equations, prior: Array) -> float:
        """Minus twice the restricted log-likelihood, with the effects integrated out."""
        score = equations.operator @ self._design.value
        shrinkage = np.eye(len(prior)) + prior @ equations.information
        explained = score @ np.linalg.solve(shrinkage, prior @ score)
        return float(equations.deviance + np.linalg.slogdet(shrinkage)[1] - explained)
