"""Views: the sets of segments that runs were scored on, and how they overlap.

A view is a whole test set, the part of one that a system was judged on, or the part that two
other views share.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.storage import digest

FEWEST_UNITS = 5
"""A variance from fewer documents or segments is too rough to use."""


def effective_count(weights: Array) -> float:
    """How many equal units would give the precision that these weights give.

    >>> effective_count(np.array([1.0, 1.0, 0.0]))
    2.0
    """
    return float(weights.sum() ** 2 / (weights @ weights))


@dataclass(eq=False)
class View:
    """Some lines of a test set. One line stands for the whole of a test set without text."""

    testset: TestSet
    lines: Array
    segment_ids: Array
    """Equal for segments with the same source and references, in any test set."""
    weights: Array

    @property
    def segments(self) -> int:
        return len(self.lines) if self.testset.has_text else len(self.testset)

    @property
    def effective_segments(self) -> float:
        return effective_count(self.weights) if self.testset.has_text else self.segments

    @cached_property
    def documents(self) -> Array | None:
        """Each line's document, if there are enough of them to estimate a variance from."""
        if self.testset.documents is None:
            return None
        documents = numbered(self.testset.documents)[self.lines]
        enough = effective_count(np.bincount(documents, self.weights)) >= FEWEST_UNITS
        return documents if enough else None


class Views(list[View]):
    """Views in an order that depends on their texts and not on names. Whole test sets are first."""

    def __init__(self, testsets: Sequence[TestSet], metric: Metric) -> None:
        super().__init__()
        self.whole: dict[TestSet, int] = {}
        self._parts: dict[tuple[str, bytes], int] = {}
        self._segment_ids: dict[tuple[object, ...], int] = {}
        for testset in sorted(testsets, key=_order):
            self.whole[testset] = len(self)
            weights = metric.weights(testset) if testset.has_text else np.ones(1)
            self.append(View(testset, np.arange(len(weights)), self._identify(testset), weights))

    def part(self, number: int, kept: Array) -> int:
        """The view made of another's lines where `kept` holds. It is added if it is new."""
        if kept.all():
            return number
        view = self[number]
        lines = view.lines[kept]
        key = view.testset.key, lines.tobytes()
        if key not in self._parts:
            self._parts[key] = len(self)
            self.append(View(view.testset, lines, view.segment_ids[kept], view.weights[kept]))
        return self._parts[key]

    def sampling_units(self) -> Array:
        """By segment id, the unit that the segment is sampled with: its document, or itself."""
        units = np.full(len(self._segment_ids), -1)
        for view in self[: len(self.whole)]:
            own_units = np.arange(len(view.lines)) if view.documents is None else view.documents
            is_new = units[view.segment_ids] < 0
            units[view.segment_ids[is_new]] = units.max() + 1 + own_units[is_new]
        return units

    def overlap(self, units: Array | None = None) -> Array:
        """Views by views: the sum of sqrt(p q), where p and q are a unit's shares of their weights.

        It is 1 for equal views, and 0 for views with no unit in common. Without `units`, each
        segment is one.
        """
        units_of_views = []
        shares_of_views = []
        for view in self:
            of_lines = view.segment_ids if units is None else units[view.segment_ids]
            distinct, places = np.unique(of_lines, return_inverse=True)
            units_of_views.append(distinct)
            shares_of_views.append(np.bincount(places, view.weights / view.weights.sum()))
        # Only the units that several views have get a column.
        is_shared = np.bincount(np.concatenate(units_of_views)) > 1
        column_of_unit = np.cumsum(is_shared) - 1
        roots = np.zeros((len(self), is_shared.sum()))
        for row, distinct, shares in zip(roots, units_of_views, shares_of_views, strict=True):
            kept = is_shared[distinct]
            row[column_of_unit[distinct[kept]]] = np.sqrt(shares[kept])
        overlap: Array = roots @ roots.T
        np.fill_diagonal(overlap, 1)
        return overlap

    def _identify(self, testset: TestSet) -> Array:
        """Each line's segment id. A segment's second appearance in a test set has its own."""
        appearances = Counter[tuple[str, ...]]()
        ids = []
        segments = zip(testset.source, *testset.references, strict=True)
        for texts in segments if testset.has_text else [(testset.key,)]:
            appearances[texts] += 1
            key = texts, appearances[texts]
            ids.append(self._segment_ids.setdefault(key, len(self._segment_ids)))
        return np.array(ids)


def _order(testset: TestSet) -> tuple[bool, str]:
    """Test sets with documents come first, so that a shared segment is sampled with its own."""
    documents = numbered(testset.documents or []).astype(str).tolist()
    return not documents, digest(testset.key, documents)
