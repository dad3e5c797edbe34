"""Adjusted scores and their errors on the metric's scale, and which further run would help most."""

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.equating.intervals import Errors
from difficulty_metric.equating.linking import link

_ROWS_AT_ONCE = 256


class Solution:
    """The equating of a design whose first `runs` observations are the runs to be ranked.

    Their systems are numbered from 0; probes come after them. `effects` are what the estimator
    expected of the views, and `origin` weighs the views whose scale is used.
    """

    def __init__(self, design: Design, runs: int, effects: Array, origin: Array) -> None:
        self.design, self.linking = design, link(design)
        errors = Errors(design, self.linking, origin)
        weights = self.linking.weights - origin @ self.linking.weights
        systems, views = design.system[:runs], design.view[:runs]
        self.effects: Array = effects - origin @ effects + weights @ design.value
        """Each view's effect against the origin: the same for every system that ran on it."""
        self.effect_errors = np.sqrt(errors.effect_variances(weights))

        def run_variances(rows: Array) -> Array:
            coefficients = -weights[views[rows]]
            coefficients[np.arange(len(rows)), rows] += 1
            return errors.variances(coefficients, systems[rows])

        pieces = np.array_split(np.arange(runs), -(-runs // _ROWS_AT_ONCE))
        self.run_errors = np.sqrt(np.concatenate(list(map(run_variances, pieces))))
        self.shares = self._shares(systems, views)
        """Systems by runs: a system's score is this weighted mean of its adjusted runs."""
        self._on_views = self.shares @ np.eye(len(origin))[views]
        self._own_variances = self.shares**2 @ self.linking.noise[views]
        coefficients = -self._on_views @ weights
        coefficients[:, :runs] += self.shares
        self._coefficients = coefficients
        self.system_errors = np.sqrt(errors.variances(coefficients, np.arange(len(coefficients))))
        self.difference_errors = np.sqrt(errors.difference_variances(coefficients))

    def _shares(self, systems: Array, views: Array) -> Array:
        """By precision. A run against a suspect reference counts only if there is no other."""
        own = np.arange(systems.max() + 1)[:, None] == systems
        trusted = own & self.design.trusted[: len(systems)]
        weights = np.where(trusted.any(axis=1, keepdims=True), trusted, own)
        weights = weights / self.linking.noise[views]
        shares: Array = weights / weights.sum(axis=1, keepdims=True)
        return shares

    def best_next_run(self, a: int, b: int, whole: Array) -> tuple[int, int] | None:
        """The system and view of the run that would most narrow a - b; None if no one run helps.

        `whole` gives each view's test set. Only a run of one of the two on a test set of the other
        can cancel their interactions, so those are the candidates. Each is judged by the variance
        that it would remove: cov(a - b, run)^2 / var(run).
        """
        covariance, best = self.linking.covariance, []
        gap = self._on_views[b] - self._on_views[a]
        has = {system: set(whole[self._on_views[system] > 0].tolist()) for system in (a, b)}
        for system, other, sign in ((a, b, 1), (b, a, -1)):
            own, rows = self._own_variances[system], self.design.system == other
            weights = (self._coefficients[a] - self._coefficients[b])[rows]
            # The new run would share the other system's interaction with that test set.
            paired = np.bincount(whole[self.design.view[rows]], weights, len(whole))
            paired *= self.design.interaction**2
            for view in sorted(has[other] - has[system]):
                reach = -self._on_views[system]
                reach[view] += 1
                pull = covariance @ reach
                total = reach @ pull + own + self.linking.noise[view]
                gain = (gap @ pull + sign * own - paired[view]) ** 2 / total
                best.append((float(f"{gain:.9g}"), view, system))
        return (max(best)[2], max(best)[1]) if best else None
