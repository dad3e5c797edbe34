"""The error of any estimate that is a weighted sum of the observations.

Such an estimate is `coefficients @ design.value`. Its error is a sum of independent noises of
variance 1, each times a *loading*, so its variance is the sum of its squared loadings. The noises
are of three kinds: the views' unexplained effects, sampling, and each system's interactions.
A caller adds the loadings on `disputes`. Only sampling is estimated from the units at hand, so
only it limits the degrees of freedom.
"""

from collections.abc import Callable

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.equating.linking import Linking
from difficulty_metric.equating.student import Errors, satterthwaite


class ErrorModel:
    """Errors for a design. Each row of `coefficients` is one estimate."""

    def __init__(self, design: Design, linking: Linking) -> None:
        self._design = design
        eigenvalues, eigenvectors = np.linalg.eigh(design.effect_correlation)
        correlation_root = eigenvectors * np.sqrt(eigenvalues.clip(0))
        # What the anchors show may widen the calibration's intervals, but not narrow them.
        effect_multiple = max(linking.effect_multiple, 1)
        interaction_multiple = max(linking.interaction_multiple, design.interaction_inflation)
        # Each of these has a row of loadings for each view.
        own_effects = correlation_root * (design.effect_sd * effect_multiple)[:, None]
        self._effects = np.hstack([own_effects, design.shared_effects])
        own_interactions = correlation_root * design.interaction_sd[:, None]
        self._interactions = np.hstack(
            [
                own_interactions * interaction_multiple,
                design.shared_interactions * max(linking.interaction_multiple, 1),
            ]
        )
        self._known_sampling = [_known_sampling(design, view) for view in range(len(design.origin))]
        self._unit_count = 1 + max(int(sampling.units.max()) for sampling in design.sampling)
        # A unit that several views have goes with the one that has the fewest degrees of freedom.
        view_of_unit = np.zeros(self._unit_count, dtype=int)
        for view in np.argsort([-sampling.freedom for sampling in design.sampling]).tolist():
            view_of_unit[design.sampling[view].units] = view
        self._strata = [
            (sampling.units[view_of_unit[sampling.units] == view], sampling.freedom)
            for view, sampling in enumerate(design.sampling)
        ]

    def of_scores(self, coefficients: Array, systems: Array, disputes: Array) -> Errors:
        """Of estimates of systems' scores on the origin. `systems` says whose each row is."""
        design = self._design
        common = self._common_loadings(coefficients)
        variances = _sum_of_squares(common) + _sum_of_squares(disputes)
        on_origin = design.origin @ self._interactions
        for system, scale in enumerate(design.interval_scale):
            loadings = self._interaction_loadings(coefficients, system)
            # A system's true score on the origin includes its interaction there.
            loadings[systems == system] -= on_origin
            variances += scale**2 * _sum_of_squares(loadings)
        return self._with_freedom(variances, common, _sum_of_squares)

    def of_effects(self, weights: Array, disputes: Array) -> Errors:
        """Of each view's estimated effect, `weights @ design.value`, against the origin's."""
        true_effects = np.eye(len(weights))
        common = self._common_loadings(-weights, true_effects)
        variances = _sum_of_squares(common) + _sum_of_squares(disputes)
        for system, scale in enumerate(self._design.interval_scale):
            variances += scale**2 * _sum_of_squares(self._interaction_loadings(weights, system))
        return self._with_freedom(variances, common, _sum_of_squares)

    def effect_loadings(self, weights: Array) -> tuple[Array, Array]:
        """For views' estimated effects: loadings on `shared_effects`, and the rest's covariance.

        The sampling noise that systems share is left out, as a later run there has it too.
        """
        design = self._design
        exposure = np.eye(len(weights)) - self._sum_by_view(weights)
        on_own, on_shared = np.hsplit(exposure @ self._effects, [len(weights)])
        own_sampling = (1 - design.shared_sampling) * design.sampling_variance
        covariance = (
            on_own @ on_own.T + (weights * (own_sampling + design.drift_variance)) @ weights.T
        )
        for system, scale in enumerate(design.interval_scale):
            loadings = scale * self._interaction_loadings(weights, system)
            covariance += loadings @ loadings.T
        return on_shared, covariance

    def of_differences(self, coefficients: Array, disputes: Array) -> Errors:
        """Systems by systems: of each difference, where row s estimates system s.

        Two systems are compared as if they were one, which is the hypothesis under test. So where
        they ran on the same segments their interactions cancel, and the comparison is paired.
        """
        common = self._common_loadings(coefficients)
        covariance = common @ common.T + disputes @ disputes.T
        for system, scale in enumerate(self._design.interval_scale):
            loadings = scale * self._interaction_loadings(coefficients, system)
            covariance += loadings @ loadings.T
        variances = _of_differences(covariance) + self._change_if_one_system(coefficients)
        return self._with_freedom(variances.clip(0), common, lambda x: _of_differences(x @ x.T))

    def _with_freedom(
        self, variances: Array, common: Array, variance_of: Callable[[Array], Array]
    ) -> Errors:
        """Each view's units give a part of the variance, with that view's degrees of freedom."""
        squares = np.zeros_like(variances)
        for units, freedom in self._strata:
            # Between identical systems, rounding can take a part below 0.
            squares += variance_of(common[:, units]).clip(0, variances) ** 2 / freedom
        return satterthwaite(variances, squares)

    def _change_if_one_system(self, coefficients: Array) -> Array:
        """What the variance of a - b gains if a and b have the same interactions.

        With loadings x on a's interactions and y on b's, and their scales s and t, the term
        s^2 |x|^2 + t^2 |y|^2 becomes (s^2 + t^2) / 2 * |x + y|^2.
        """
        design = self._design
        count = len(coefficients)
        squared_scales = design.interval_scale[:count] ** 2
        rows_by_system = design.rows_by_system[:count]
        rows = np.concatenate(rows_by_system)
        first_rows = np.cumsum([0, *map(len, rows_by_system[:-1])])
        in_own_estimate = coefficients[design.system[rows], rows]
        interactions = self._interactions[design.view[rows]]

        changes = np.zeros((count, count))
        for a in range(count):
            # Each of these has a row for each b.
            on_a = self._interaction_loadings(coefficients, a)
            x = on_a[a] - on_a
            in_difference = coefficients[a, rows] - in_own_estimate
            y = np.add.reduceat(in_difference[:, None] * interactions, first_rows)
            apart = squared_scales[a] * _sum_of_squares(x) + squared_scales * _sum_of_squares(y)
            together = (squared_scales[a] + squared_scales) / 2 * _sum_of_squares(x + y)
            changes[a] = together - apart
        return changes

    def _interaction_loadings(self, coefficients: Array, system: int) -> Array:
        """On one system's interactions, before its `interval_scale`."""
        rows = self._design.rows_by_system[system]
        loadings: Array = coefficients[:, rows] @ self._interactions[self._design.view[rows]]
        return loadings

    def _common_loadings(self, coefficients: Array, on_views: Array | float = 0.0) -> Array:
        """On all noises but the interactions, with the sampling units' first.

        `on_views` adds views' true effects to the error.
        """
        design = self._design
        # How much of each view's effect is left in the estimate.
        exposure = self._sum_by_view(coefficients) + on_views - design.origin
        assumed = coefficients * np.sqrt(design.assumed_variance)
        # A measured effect holds the sampling noise that systems share. The origin has no effect.
        is_in_effect = design.is_measured & (design.origin == 0)
        return np.hstack(
            [
                self._sampling_loadings(coefficients, exposure),
                exposure @ self._effects,
                self._sum_by_view(assumed) * np.sqrt(design.shared_sampling) * ~is_in_effect,
                assumed[:, design.assumed_variance > 0] * np.sqrt(1 - design.shared_sampling),
                (coefficients * np.sqrt(design.drift_variance))[:, design.drift_variance > 0],
            ]
        )

    def _sampling_loadings(self, coefficients: Array, exposure: Array) -> Array:
        """On each unit: its influence on the observations, less that on the prior effects."""
        loadings = np.zeros((len(coefficients), self._unit_count))
        for view, sampling in enumerate(self._design.sampling):
            rows = self._design.rows_by_view[view]
            loadings[:, sampling.units] += coefficients[:, rows] @ sampling.observations
            loadings[:, sampling.units] -= np.outer(exposure[:, view], self._known_sampling[view])
        return loadings

    def _sum_by_view(self, values: Array) -> Array:
        return np.column_stack([values[:, rows].sum(axis=1) for rows in self._design.rows_by_view])


def _known_sampling(design: Design, view: int) -> Array:
    """Each unit's influence on a view's prior effect.

    A measured effect holds the share r of the sampling variance that all runs have in common. The
    mean m of n runs' influences stands in for it. m has the share k = r + (1 - r) / n of a run's
    variance, so taking c m from a run leaves it exactly 1 - r if c = 1 - sqrt(1 - r / k).
    """
    sampling = design.sampling[view]
    of_runs = sampling.observations[design.assumed_variance[design.rows_by_view[view]] == 0]
    if not design.is_measured[view] or not len(of_runs):
        return sampling.prior
    r = design.shared_sampling
    k = r + (1 - r) / len(of_runs)
    influences: Array = (1 - np.sqrt(1 - r / k)) * of_runs.mean(axis=0)
    return influences


def _of_differences(covariance: Array) -> Array:
    """The variance of a - b for every two estimates."""
    own = np.diag(covariance)
    variances: Array = own + own[:, None] - 2 * covariance
    return variances


def _sum_of_squares(loadings: Array) -> Array:
    total: Array = (loadings**2).sum(axis=1)
    return total
