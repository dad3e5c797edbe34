"""Find the lines that are blank in a source or a reference, where the other has words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from difficulty_metric.inputs.checks.excerpts import fullest_reference
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text

FEWEST_BLANKS = 5
"""Fewer blank lines are stray ones, and are scored however short the test set is."""
MOST_BLANK_SOURCE = 0.02
"""Of the text. With more, the source is not the one that was translated."""
MOST_BLANK_REFERENCE = 0.2
"""Of the text. Published references have blank lines, but this much is a missing part."""


class Mismatch(NamedTuple):
    """Lines, counted from 0, whose source and reference are not a pair."""

    lines: Sequence[int]
    share: float
    finding: str
    is_grave: bool


def find_blanks(testset: TestSet) -> Iterator[Mismatch]:
    """The lines that are blank only in the source, and those blank only in every reference."""
    reference = fullest_reference(testset)
    if reference is None:
        return
    source, source_name = testset.source, testset.source_name
    reference_name = " and ".join(testset.reference_names)
    for text, name, other, most in (
        (source, source_name, reference, MOST_BLANK_SOURCE),
        (reference, reference_name, source, MOST_BLANK_REFERENCE),
    ):
        lines, share = _one_sided(text, other)
        if lines:
            finding = (
                f"The lines of {source_name} and {reference_name} do not line up: {len(lines):,} "
                f"of them, the first at line {lines[0] + 1:,}, are blank only in {name}."
            )
            yield Mismatch(lines, share, finding, len(lines) >= FEWEST_BLANKS and share > most)


def _one_sided(text: Text, other: Text) -> tuple[list[int], float]:
    """The lines that are blank only in `text`, and their share of the other's characters."""
    lines = [n for n, segment in enumerate(text) if not segment.strip() and other[n].strip()]
    if not lines:
        return [], 0.0
    return lines, sum(len(other[line]) for line in lines) / sum(map(len, other))
