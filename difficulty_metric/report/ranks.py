"""Rank ranges, from the comparisons of one ranking."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from difficulty_metric.report.rows import Comparison


class RankRange(NamedTuple):
    low: int
    high: int


def rank_ranges(systems: Sequence[str], comparisons: Sequence[Comparison]) -> dict[str, RankRange]:
    """From 1 plus the clearly better systems, to the number of systems less the clearly worse."""
    clear = [comparison for comparison in comparisons if comparison.is_clear]
    beaten_by = Counter(comparison.b for comparison in clear)
    beats = Counter(comparison.a for comparison in clear)
    return {s: RankRange(1 + beaten_by[s], len(systems) - beats[s]) for s in systems}
