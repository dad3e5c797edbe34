"""Test sets' effects from systems' corpus scores, by least squares."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.training.collection import family_of

OUTLIER_DEVIATIONS = 4.0
"""A run is left out if its residual is this many robust deviations of its pair's residuals. Normal
noise all but never gives that, and a system that has seen the test set does."""
FEWEST_TO_OUTVOTE = 3
"""Families on a test set. Of two that disagree, neither can be called the outlier."""
_MAD_TO_SD = 1.4826


@dataclass
class TwoWayFit:
    """value = test set + system + residual."""

    effects: Array
    """Each test set's."""
    residuals: Array
    """Each run's; NaN for an outlier."""
    freedom: int
    """Of the residuals."""


def fit_two_way(testsets: Array, systems: Array, values: Array, weights: Array) -> TwoWayFit:
    """Weighted least squares. Test sets and systems are numbered from 0; a weight of 0 is out."""
    indicators = np.hstack([np.eye(labels.max() + 1)[labels] for labels in (testsets, systems)])
    roots = np.sqrt(weights)
    solution, _, rank, _ = np.linalg.lstsq(indicators * roots[:, None], values * roots, rcond=None)
    residuals = np.where(weights > 0, values - indicators @ solution, np.nan)
    freedom = np.count_nonzero(weights) - int(rank)
    return TwoWayFit(solution[: testsets.max() + 1], residuals, int(freedom))


def fit_published(testsets: Array, systems: Sequence[str], values: Array) -> TwoWayFit:
    """The fit in which each family weighs 1 on a test set. Outliers go one by one, worst first."""
    families = [family_of(system) for system in systems]
    cells = list(zip(testsets.tolist(), families, strict=True))
    kept = np.ones(len(values), dtype=bool)
    while True:
        relatives = Counter(cell for cell, is_kept in zip(cells, kept, strict=True) if is_kept)
        weights = kept / np.array([max(relatives[cell], 1) for cell in cells])
        fit = fit_two_way(testsets, numbered(systems), values, weights)
        family_counts = np.bincount(testsets, weights).round()
        can_be_outvoted = kept & (family_counts[testsets] >= FEWEST_TO_OUTVOTE)
        sizes = np.where(can_be_outvoted, np.abs(fit.residuals), 0)
        if not fit.freedom or sizes.max() <= OUTLIER_DEVIATIONS * _robust_sd(fit):
            return fit
        kept[sizes.argmax()] = False


def _robust_sd(fit: TwoWayFit) -> float:
    """From the median absolute residual, allowing for what the fit took of each."""
    sizes = np.abs(fit.residuals[np.isfinite(fit.residuals)])
    return float(_MAD_TO_SD * np.median(sizes) * np.sqrt(len(sizes) / fit.freedom) + 1e-9)
