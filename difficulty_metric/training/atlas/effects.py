"""Test sets' effects in one pair and metric, by generalised least squares on the panel's values.

    value(system, test set) = level(system) + effect(test set) + interaction(family, test set)

The standard test set's effect is 0. Relatives share their interactions, and so count once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.atlas.entries import Loadings, Tilt
from difficulty_metric.calibration.calibration import FLORES
from difficulty_metric.training.atlas.series import Value

RELATIVES_OWN_SHARE = 0.1
"""What each size or version of a model has of its own, as a share of the interaction's variance."""
TILT_SD = 0.1
"""The prior deviation of a tilt's slope. With 0.2 or 0.4, left-out families fared a little worse,
and with no tilt much worse."""
SIBLINGS = {"flores200-dev": FLORES}
"""A test set drawn from the same texts as another has that one's interaction, and a little more."""


def interaction_names(testset: str) -> list[str]:
    """The interactions that a system has on a test set."""
    return [SIBLINGS[testset], testset] if testset in SIBLINGS else [testset]


def linked_to_standard(values: Sequence[Value]) -> list[Value]:
    """The values that a chain of shared systems connects with the standard test set."""
    testsets = {FLORES}
    while True:
        versions = {value.version for value in values if value.testset in testsets}
        linked = [value for value in values if value.version in versions]
        if testsets.issuperset(value.testset for value in linked):
            return linked
        testsets.update(value.testset for value in linked)


@dataclass(frozen=True)
class Surprise:
    """What the residuals say of one interaction's variance: it is right if the two are equal."""

    observed: float
    expected: float


class PanelFit:
    """`interactions` has the deviation of each interaction, by name."""

    def __init__(self, values: Sequence[Value], interactions: Mapping[str, float]) -> None:
        self._values = values
        self._interactions = interactions
        self.testsets = [FLORES, *sorted({value.testset for value in values} - {FLORES})]
        self._testset = np.array([self.testsets.index(value.testset) for value in values])
        self._version = numbered([value.version for value in values])
        y = np.array([value.value for value in values])

        cells = {(v.family, name) for v in values for name in interaction_names(v.testset)}
        self._cells = sorted(cells)
        self._z = np.array([self._loadings(value) for value in values])
        own_variances = (
            RELATIVES_OWN_SHARE * np.array([interactions[v.testset] for v in values]) ** 2
        )
        precision = np.linalg.inv(self._z @ self._z.T + np.diag(own_variances))

        of_testsets = np.eye(len(self.testsets))[self._testset, 1:]
        x = np.hstack([of_testsets, np.eye(self._version.max() + 1)[self._version]])
        covariance = np.linalg.inv(x.T @ precision @ x)
        estimates = covariance @ x.T @ precision @ y
        others = len(self.testsets) - 1
        self.effects = dict(zip(self.testsets, [0.0, *estimates[:others].tolist()], strict=True))
        self._error_root = np.linalg.cholesky(covariance[:others, :others])
        self._levels = estimates[others:][self._version]
        self._residuals = y - x @ estimates
        self._projection = precision - precision @ x @ covariance @ x.T @ precision

    def errors(self, testset: str, label: str) -> Loadings:
        """Of a test set's effect. The errors are named by `label` and a number."""
        if testset == FLORES:
            return {}
        row = self._error_root[self.testsets.index(testset) - 1].tolist()
        return {f"{label} {number}": x for number, x in enumerate(row) if abs(x) > 1e-9}

    def systems(self, testset: str) -> int:
        return len({value.system for value in self._values if value.testset == testset})

    def surprises(self) -> dict[str, Surprise]:
        """By interaction: the two sides of its variance's restricted likelihood equation."""
        observed = (self._z.T @ self._projection @ self._residuals) ** 2
        expected = (self._z * (self._projection @ self._z)).sum(axis=0)
        names = np.array([name for _, name in self._cells])
        return {
            name: Surprise(observed[names == name].sum(), expected[names == name].sum())
            for name in dict.fromkeys(names.tolist())
        }

    def tilt(self, testset: str, usual_interaction: float, margin: float) -> Tilt:
        """From the slope s of a test set's residuals on systems' levels, and the standard's s0.

        A gap between two systems there is (1 + s) / (1 + s0) times that on the standard test set.
        The tilt holds for levels within `margin` of the panel's.
        """
        if testset == FLORES or testset in SIBLINGS:
            return Tilt()
        slope, centre = self._slope_on_levels(testset, usual_interaction)
        of_standard, _ = self._slope_on_levels(FLORES, usual_interaction)
        levels = self._levels[self._testset == self.testsets.index(testset)]
        lowest, highest = float(levels.min() - margin), float(levels.max() + margin)
        return Tilt(1 - (1 + of_standard) / (1 + slope), centre, lowest, highest)

    def _slope_on_levels(self, testset: str, usual_interaction: float) -> tuple[float, float]:
        """The posterior mean of that slope, and the mean level about which it is taken."""
        rows = np.flatnonzero(self._testset == self.testsets.index(testset))
        families = numbered([self._values[row].family for row in rows])
        weights = 1 / np.bincount(families)[families]
        centre = np.average(self._levels[rows], weights=weights)
        x = self._levels[rows] - centre
        prior_weight = (usual_interaction / TILT_SD) ** 2
        slope = weights @ (x * self._residuals[rows]) / (weights @ x**2 + prior_weight)
        return float(slope), float(centre)

    def _loadings(self, value: Value) -> Array:
        row = np.zeros(len(self._cells))
        for name in interaction_names(value.testset):
            row[self._cells.index((value.family, name))] = self._interactions[name]
        return row
