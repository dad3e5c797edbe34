"""The input of the equating, as arrays.

    value(system, view) = system + effect(view) + interaction + sampling noise

A *view* is a set of scored segments: a test set, the part of one that a system was judged on, or
the part that two others share. Values are on the metric's scale, less the view's expected effect.
"""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array


@dataclass
class Sampling:
    """The sampling error on one view, as the influence of each unit: a document or a segment."""

    units: Array
    """Numbered across views, so that shared segments have shared noise."""
    runs: Array
    """A row for each of the view's observations, in their order."""
    prior: Array
    """The same for the expected effect, which is a mean over these segments too."""


@dataclass
class Design:
    """Observations (N of them) on views (T)."""

    system: Array
    view: Array
    value: Array
    trusted: Array
    """Whether the observation may link views."""
    assumed: Array
    """A sampling variance for an observation that has no influences; else 0."""
    looseness: Array
    """For each system, its interaction as a multiple of the usual."""
    overlap: Array
    """T by T: the shared weight of two views over the geometric mean of their weights."""
    kinship: Array
    """The same by documents, which is how alike two views' effects and interactions are."""
    error: Array
    """For each view, the deviation of its effect from what was expected."""
    interaction: Array
    doubt: float
    """What intervals multiply the interaction by."""
    usual_variance: Array
    """For each view, the sampling variance of a typical run."""
    sampling: list[Sampling]
    common: float
    """The share of sampling variance that runs on the same segments have in common."""

    def variances(self) -> Array:
        """Each observation's sampling variance, after the expected effect is taken off."""
        found = self.assumed.copy()
        for view, sampling in enumerate(self.sampling):
            found[self.view == view] += ((sampling.runs - sampling.prior) ** 2).sum(axis=1)
        return found

    def rows_by_system(self, mask: Array | bool = True) -> list[Array]:
        """For each system, the numbers of its observations where `mask` holds."""
        return [np.flatnonzero((self.system == s) & mask) for s in range(len(self.looseness))]
