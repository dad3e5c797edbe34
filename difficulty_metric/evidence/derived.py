"""Whether a series' references may derive from the engine that they score.

A post-edit follows the engine, so an anchor's score against it moves when the engine does.
"""

from collections.abc import Sequence

import numpy as np

from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.scoring.definition import Kind
from difficulty_metric.scoring.definitions.chrf import Chrf
from difficulty_metric.scoring.scored import ScoredRuns

NEAR_CHRF = 90.0
"""A segment with this chrF is its reference but for a word or so."""
MOST_NEAR_SHARE = 0.08
"""References with more such segments may be post-edits. WMT21's and WMT22's mostly have under
0.06, and light post-edits have 0.2 to 0.5."""
FEWEST_REFERENCE_BYTES = 40
"""Shorter segments have few translations, so that they agree by chance."""
MOST_SEGMENTS_COMPARED = 300
"""Of one batch: enough to tell those shares apart."""


def near_segments(testset: TestSet, output: Text | None) -> list[bool]:
    """For a sample of the long segments, whether the output is all but a reference."""
    if output is None or not testset.references:
        return []
    sizes = np.array([len(segment.encode(errors="replace")) for segment in testset.references[0]])
    lines = np.flatnonzero(sizes >= FEWEST_REFERENCE_BYTES)
    chrf = Chrf.standard(testset.pair)
    (table,) = chrf.statistics(testset, [output])
    sample = lines[:: len(lines) // MOST_SEGMENTS_COMPARED + 1]
    return [chrf.score(row) >= NEAR_CHRF for row in table[sample]]


def look_independent(are_near: Sequence[bool]) -> bool:
    """False also if there is nothing to go by."""
    return len(are_near) > 0 and sum(are_near) <= MOST_NEAR_SHARE * len(are_near)


def scores_against_references(scored: ScoredRuns) -> bool:
    """An unknown metric is taken to read the references if there are any."""
    definition = scored.definition
    if definition.kind is Kind.UNKNOWN:
        return any(testset.references for testset in scored.testsets)
    return definition.kind is not Kind.HUMAN and definition.reads_reference
