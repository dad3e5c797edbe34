"""Find the anchors on which a whole link between two groups of test sets hangs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design


class Bridge(NamedTuple):
    row: int
    """One of the anchor's observations."""
    groups: list[list[int]]
    """The test sets that nothing else would link, as their views' numbers."""


def find_bridges(design: Design, is_outlier: Array, is_known: Array) -> Iterator[Bridge]:
    """The views where `is_known` holds are linked to each other without any anchor."""
    links = design.may_link & ~is_outlier
    anchors = [rows[links[rows]] for rows in design.rows_by_anchor]
    testsets = [np.unique(design.testset[design.view[rows]]) for rows in anchors]
    # For every two test sets, how many things link them.
    link_counts = np.outer(is_known, is_known).astype(int)
    for own in testsets:
        link_counts[np.ix_(own, own)] += 1
    for rows, own in zip(anchors, testsets, strict=True):
        if len(own) < 2 or link_counts[np.ix_(own, own)].min() > 1:
            continue
        others = link_counts.copy()
        others[np.ix_(own, own)] -= 1
        groups = _groups(others > 0, own.tolist())
        if len(groups) > 1:
            yield Bridge(int(rows[0]), groups)


def _groups(is_linked: Array, starts: list[int]) -> list[list[int]]:
    """The connected groups that hold any of the starts."""
    groups: list[list[int]] = []
    for start in starts:
        if any(start in group for group in groups):
            continue
        reached = newest = np.arange(len(is_linked)) == start
        while newest.any():
            newest = is_linked[newest].any(axis=0) & ~reached
            reached = reached | newest
        groups.append(np.flatnonzero(reached).tolist())
    return groups
