"""The input of the equating.

    value(system, view) = system + effect(view) + interaction + sampling noise

A view is a set of scored segments. Values are on the metric's scale, less the view's prior effect.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from difficulty_metric.arrays import Array


@dataclass(frozen=True)
class Sampling:
    """The sampling error on one view, as the influence of each unit: a document or a segment."""

    units: Array
    """Numbered across views, so that shared segments have shared noise."""
    observations: Array
    """A row for each of the view's observations, in their order."""
    prior: Array
    """The same for the prior effect, which is a mean over these segments too."""
    freedom: float
    """The effective number of units, less 1."""


@dataclass(frozen=True, kw_only=True)
class Design:
    """Observations of systems on views."""

    runs: int
    """The first so many observations are runs to be ranked. Their systems are numbered first."""

    # For each observation:
    system: Array
    view: Array
    value: Array
    may_link: Array
    """False for a broken run, and for one that the user keeps from being an anchor."""
    is_broken: Array
    link_group: Array
    """It links only to its system's others of this number. Above 0, the reference favours it."""
    parent: Array
    """The run that it was scored again from; else its own number."""
    assumed_variance: Array
    """Its sampling variance if it has no influences of its own; else 0."""
    drift_variance: Array
    """For a value that another run of the system gave, how far the two may lie apart; else 0."""

    # For each system:
    interaction_scale: Array
    """Its interaction as a multiple of the usual one, for weighing it as an anchor."""
    interval_scale: Array
    """The same for intervals, which may learn from systems that link nothing."""

    # For each view:
    testset: Array
    """The view of the whole test set that it is part of."""
    origin: Array
    """Its weight in the scale that scores are put on. All zeros mean the standard test set."""
    prior_effect: Array
    effect_sd: Array
    """The deviation of its effect from the prior effect, besides `shared_effects`."""
    shared_effects: Array
    """A row of loadings on errors that several views' prior effects have in common."""
    is_measured: Array
    """Whether other systems' runs gave its prior effect, which then holds their shared sampling."""
    is_frozen: Array
    """Whether its effect is held at the prior effect. That effect's error still counts."""
    usual_effect_sd: Array
    """How far its effect could lie from what its text suggests, were it not measured."""
    interaction_sd: Array
    shared_interactions: Array
    """A row of loadings on interactions that a system has in common on several views."""
    typical_variance: Array
    """The sampling variance of a typical run."""
    sampling: list[Sampling]

    # For each two views:
    sampling_correlation: Array
    """Their overlap by segments."""
    effect_correlation: Array
    """Their overlap by documents, which is how alike their effects and interactions are."""

    shared_sampling: float
    """The share of sampling variance that runs on the same segments have in common."""
    interaction_inflation: float
    """The least that intervals multiply `interaction_sd` by."""

    @cached_property
    def rows_by_view(self) -> list[Array]:
        """For each view, the numbers of its observations."""
        return [np.flatnonzero(self.view == view) for view in range(len(self.origin))]

    @cached_property
    def rows_by_system(self) -> list[Array]:
        """For each system, the numbers of its observations."""
        return [np.flatnonzero(self.system == s) for s in range(len(self.interaction_scale))]

    @cached_property
    def rows_by_anchor(self) -> list[Array]:
        """Groups of observations with one level: a system's in each `link_group`."""
        groups = [
            rows[self.link_group[rows] == group]
            for group in range(self.link_group.max() + 1)
            for rows in self.rows_by_system
        ]
        return [rows for rows in groups if len(rows) > 1]

    @cached_property
    def sampling_variance(self) -> Array:
        """Of each observation's value, from which the prior effect has been taken."""
        variances = self.assumed_variance.copy()
        for rows, sampling in zip(self.rows_by_view, self.sampling, strict=True):
            variances[rows] += ((sampling.observations - sampling.prior) ** 2).sum(axis=1)
        return variances
