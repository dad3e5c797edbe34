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
        views = design.view[: design.runs]
        self._shares_by_view = solution.shares @ np.eye(len(design.origin))[views]
        self._own_variances = solution.shares**2 @ solution.linking.fit.run_variance[views]
        self._testsets = [set(design.testset[row > 0].tolist()) for row in self._shares_by_view]

    def best_next_run(self, a: int, b: int) -> NextRun | None:
        """None if the two ran on the same test sets."""
        return max(self._candidates(a, b, 1) + self._candidates(b, a, -1), default=None)

    def _candidates(self, system: int, other: int, sign: int) -> list[NextRun]:
        """Runs of `system`, which enters a - b with this sign."""
        design, fit = self._design, self._solution.linking.fit
        coefficients = self._solution.system_coefficients
        own_variance = self._own_variances[system]
        exposure = sign * (self._shares_by_view[other] - self._shares_by_view[system])

        # The new run would share the other system's interaction with that test set.
        rows = design.rows_by_system[other]
        in_difference = sign * (coefficients[system, rows] - coefficients[other, rows])
        paired = np.bincount(design.testset[design.view[rows]], in_difference, len(design.origin))
        paired *= design.interaction_sd**2

        candidates = []
        for view in sorted(self._testsets[other] - self._testsets[system]):
            new_exposure = -self._shares_by_view[system]
            new_exposure[view] += 1
            with_effects = fit.covariance @ new_exposure
            variance = new_exposure @ with_effects + own_variance + fit.run_variance[view]
            covariance = exposure @ with_effects + sign * own_variance - paired[view]
            # Rounded, so that equal gains are told apart by the order of views and not by chance.
            gain = float(f"{covariance**2 / variance:.9g}")
            candidates.append(NextRun(gain, view, system))
        return candidates
