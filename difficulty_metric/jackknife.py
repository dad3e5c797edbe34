"""Intervals and paired tests by leaving out one group of segments at a time.

A statistic's *replicates* are an array: its value on all segments, then without each group.
The difference of two texts' replicates is the replicates of their paired difference.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.equating.student import p_values, t95

GROUPS = 30
MIN_GROUPS = 10


class Estimate(NamedTuple):
    """A value, its 95% interval, and the two-sided p-value against 0; None if unknown."""

    value: float | None
    low: float | None = None
    high: float | None = None
    p: float | None = None


def group_segments(count: int, documents: Sequence[str] | None = None) -> Array:
    """Each segment's group: a run of whole documents or, without ten documents, of segments.

    Neighbours share a topic and a translator, so that segments are not independent draws.
    Without documents there are only ten groups, so that long documents mostly stay in one.
    """
    units, groups = np.arange(count), MIN_GROUPS
    if documents is not None and len(set(documents)) >= MIN_GROUPS:
        units, groups = numbered(documents), GROUPS
    distinct = int(units.max()) + 1
    return units * min(groups, distinct) // distinct


def totals(values: Array, groups: Array) -> Array:
    """The replicates of a sum over segments."""
    sums = np.bincount(groups, values)
    replicates: Array = sums.sum() - np.append(0, sums)
    return replicates


def ratio(numerators: Array, denominators: Array, groups: Array) -> Array:
    """The replicates of a ratio of sums over segments; NaN where nothing is left to divide by."""
    above, below = totals(numerators, groups), totals(denominators, groups)
    return np.where(below > 0, above, np.nan) / np.where(below > 0, below, 1)


def estimate(replicates: Array) -> Estimate:
    """value ± t(G - 1) * se, with se² = (G - 1) / G * Σ (replicate - mean replicate)²."""
    value, others = float(replicates[0]), replicates[1:]
    if not np.isfinite(value):
        return Estimate(None)
    if len(others) < MIN_GROUPS or not np.isfinite(others).all():
        return Estimate(value)
    freedom = np.array(len(others) - 1)
    error = float(np.sqrt(freedom * others.var()))
    if error <= 1e-12 * abs(value):  # Groups that are all alike say nothing about variation.
        return Estimate(value, value, value, 1.0) if value == 0 else Estimate(value)
    margin = float(t95(freedom)) * error
    p = float(p_values(np.array(value / error), freedom))
    return Estimate(value, value - margin, value + margin, p)
