"""Which further run would most narrow the difference between two systems."""

from typing import NamedTuple

import numpy as np

from difficulty_metric.equating.design import Design
from difficulty_metric.equating.solution import Solution


class NextRun(NamedTuple):
    gain: float
    """The variance that it would remove."""
    view: int
    system: int


class Adviser:
    """Only a run of one of two systems on a test set of the other can cancel their interactions,
    so those are the candidates. A Gaussian update removes cov(a - b, new)^2 / var(new), where `new`
    is the new run's adjusted value less its system's present one.
    """

    def __init__(self, design: Design, solution: Solution) -> None:
        self._design = design
        self._solution = solution
        fit = solution.linking.fit
        views = design.view[: design.runs]
        view_count = len(design.origin)
        self._own_variances = solution.shares**2 @ fit.run_variance[views]
        # Each of these is systems by views.
        self._shares = solution.shares @ np.eye(view_count)[views]
        self._ran_on = self._shares @ np.eye(view_count)[design.testset] > 0
        self._with_effects = self._shares @ fit.covariance
        of_present = (self._with_effects * self._shares).sum(axis=1) + self._own_variances
        of_new_run = np.diag(fit.covariance) + fit.run_variance
        self._new_variances = of_present[:, None] + of_new_run - 2 * self._with_effects

    def best_next_run(self, a: int, b: int) -> NextRun | None:
        """None if the two ran on the same test sets."""
        candidates = [self._best_run_of(a, b), self._best_run_of(b, a)]
        return max(filter(None, candidates), default=None)

    def _best_run_of(self, system: int, other: int) -> NextRun | None:
        design = self._design
        views = np.flatnonzero(self._ran_on[other] & ~self._ran_on[system])
        if not len(views):
            return None
        # The covariance of `system - other` with each view's effect.
        with_effects = self._with_effects[other] - self._with_effects[system]

        # The new run would share the other system's interaction with that test set.
        rows = design.rows_by_system[other]
        coefficients = self._solution.system_coefficients
        in_difference = coefficients[system, rows] - coefficients[other, rows]
        paired = np.bincount(design.testset[design.view[rows]], in_difference, len(design.origin))
        paired *= design.interaction_sd**2 + (design.shared_interactions**2).sum(axis=1)

        with_present = with_effects @ self._shares[system] - self._own_variances[system]
        covariances = with_effects[views] - paired[views] - with_present
        # In single precision, so that equal gains are told apart by view and not by chance.
        gains = (covariances**2 / self._new_variances[system, views]).astype(np.float32)
        best = gains.max()
        return NextRun(float(best), int(views[gains == best][-1]), system)
