"""The error of any estimate that is a weighted sum of the observations.

Three independent parts add up: sampling, the unexplained effects of the views, and interactions.
"""

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.equating.linking import Linking

Z95 = 1.959963984540054


def small_sample_factor(units: float) -> float:
    """sqrt(n / (n - 1)) * t(0.975, n - 1) / z(0.975), by Fisher's series, for n of 5 or more."""
    step = 1 / (units - 1)
    return float((1 + step) ** 0.5 * (1 + step * (1.2104 + step * (1.4401 + step * 1.51))))


class Errors:
    """Errors of `coefficients @ design.value` as estimates of a system's score on the origin.

    `origin` weighs the views whose scale is used; all zeros means the standard test set.
    """

    def __init__(self, design: Design, linking: Linking, origin: Array) -> None:
        self.design, self.origin = design, origin
        values, vectors = np.linalg.eigh(design.kinship)
        root = vectors * np.sqrt(values.clip(0))
        # What the linked systems show may widen the calibration's intervals, but not narrow them.
        self._effects = root * (design.error * max(linking.error_multiple, 1))[:, None]
        self._likings = (
            root * (design.interaction * max(linking.interaction_multiple, design.doubt))[:, None]
        )
        self._on_view = [np.flatnonzero(design.view == view) for view in range(len(origin))]
        self._of_system = design.rows_by_system()
        self._units = 1 + max(int(sampling.units.max()) for sampling in design.sampling)

    def variances(self, coefficients: Array, systems: Array) -> Array:
        """Of each row's estimate; `systems` says whose score each row estimates."""
        total: Array = (self._outer(coefficients) ** 2).sum(axis=1)
        for system in range(len(self._of_system)):
            loadings = self._liking(coefficients, system)
            loadings[systems == system] -= self.origin @ self._likings
            total += (loadings**2).sum(axis=1) * self.design.looseness[system] ** 2
        return total

    def difference_variances(self, coefficients: Array) -> Array:
        """Of each difference between rows, where row s estimates system s.

        Two systems are compared as if they were one, which is the hypothesis under test. So where
        they ran on the same segments their interactions cancel, and the comparison is paired.
        """
        count, view = len(coefficients), self.design.view
        square = self.design.looseness[:count] ** 2
        outer = self._outer(coefficients)
        gram = outer @ outer.T
        for system, looseness in enumerate(self.design.looseness):
            loadings = self._liking(coefficients, system) * looseness
            gram += loadings @ loadings.T
        variances: Array = np.diag(gram) + np.diag(gram)[:, None] - 2 * gram
        rows = np.concatenate(self._of_system[:count])
        starts = np.cumsum([0, *map(len, self._of_system[: count - 1])])
        own, likings = coefficients[self.design.system[rows], rows], self._likings[view[rows]]
        for a in range(count):
            of_a = self._liking(coefficients, a)
            of_a = of_a[a] - of_a
            of_b = np.add.reduceat((coefficients[a, rows] - own)[:, None] * likings, starts)
            apart = square[a] * (of_a**2).sum(axis=1) + square * (of_b**2).sum(axis=1)
            variances[a] += (square[a] + square) / 2 * ((of_a + of_b) ** 2).sum(axis=1) - apart
        return variances.clip(0)

    def effect_variances(self, weights: Array) -> Array:
        """Of each view's estimated effect, `weights @ design.value`, against the origin's."""
        total: Array = (self._outer(-weights, np.eye(len(weights))) ** 2).sum(axis=1)
        for system, looseness in enumerate(self.design.looseness):
            total += (self._liking(weights, system) ** 2).sum(axis=1) * looseness**2
        return total

    def _liking(self, coefficients: Array, system: int) -> Array:
        rows = self._of_system[system]
        loadings: Array = coefficients[:, rows] @ self._likings[self.design.view[rows]]
        return loadings

    def _outer(self, coefficients: Array, on_views: Array | float = 0.0) -> Array:
        """Loadings on independent unit noises: views' effects, and sampling."""
        design = self.design

        def by_view(values: Array) -> Array:
            return np.column_stack([values[:, rows].sum(axis=1) for rows in self._on_view])

        exposed = by_view(coefficients) + on_views - self.origin
        sampled = np.zeros((len(coefficients), self._units))
        for view, (rows, sampling) in enumerate(zip(self._on_view, design.sampling, strict=True)):
            sampled[:, sampling.units] += coefficients[:, rows] @ sampling.runs
            sampled[:, sampling.units] -= np.outer(exposed[:, view], sampling.prior)
        assumed = coefficients * np.sqrt(design.assumed)
        return np.hstack(
            [
                exposed @ self._effects,
                sampled,
                by_view(assumed) * design.common**0.5,
                assumed[:, design.assumed > 0] * (1 - design.common) ** 0.5,
            ]
        )
