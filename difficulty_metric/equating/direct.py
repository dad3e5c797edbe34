"""Two systems on the views that both ran on: a paired test that needs no equating."""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.equating.student import Errors, satterthwaite


@dataclass(frozen=True)
class Direct:
    """Each is systems by systems."""

    views: Array
    """How many they share."""
    differences: Array
    """The mean over those views of the difference in points."""
    errors: Errors
    """From sampling alone."""


def direct_differences(design: Design, points: Array, points_a_unit: Array) -> Direct:
    """For each run, `points` is its raw score and `points_a_unit` their slope against its value.

    Each view's difference is tested on the scale, and mapped to points by the line through both.
    """
    count = design.system[: design.runs].max() + 1
    views, totals, variances, squares = np.zeros((4, count, count))
    # Views that overlap share their noise. Multiplying each variance by this covers that.
    has_runs = np.isin(np.arange(len(design.origin)), design.view[: design.runs])
    overlaps = design.sampling_correlation @ has_runs
    for view, all_rows in enumerate(design.rows_by_view):
        is_run = (all_rows < design.runs) & ~design.is_broken[all_rows]
        rows = all_rows[is_run]
        if len(rows) < 2:
            continue
        sampling = design.sampling[view]
        covariance = sampling.observations[is_run] @ sampling.observations[is_run].T
        assumed_sd = np.sqrt(design.assumed_variance[rows])
        covariance += design.shared_sampling * np.outer(assumed_sd, assumed_sd)
        covariance += (1 - design.shared_sampling) * np.diag(assumed_sd**2)
        own = np.diag(covariance)
        in_points = points[rows, None] - points[rows]
        in_units = design.value[rows, None] - design.value[rows]
        is_apart = np.abs(in_units) > 1e-9
        slopes = np.where(
            is_apart, in_points / np.where(is_apart, in_units, 1), points_a_unit[rows]
        )
        variance = slopes**2 * (own + own[:, None] - 2 * covariance).clip(0) * overlaps[view]

        cells = np.ix_(design.system[rows], design.system[rows])
        views[cells] += 1
        totals[cells] += in_points
        variances[cells] += variance
        is_estimated = np.outer(assumed_sd == 0, assumed_sd == 0)
        squares[cells] += is_estimated * variance**2 / sampling.freedom
    shared = np.maximum(views, 1)
    return Direct(views, totals / shared, satterthwaite(variances / shared**2, squares / shared**4))
