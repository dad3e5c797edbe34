"""Refuse a source or reference that is blank in many lines where the other has words."""

from collections.abc import Iterator
from typing import NamedTuple

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.excerpts import fullest_reference
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text

FEWEST_BLANKS = 5
"""Fewer blank lines are stray ones, and are scored however short the test set is."""
MOST_BLANK_SOURCE = 0.02
"""Of the text. The estimator reads a blank source as hard: each 1% adds about 0.7 BLEU."""
MOST_BLANK_REFERENCE = 0.2
"""Of the text. A blank reference hardly moves the shift, but this much is a missing part."""
NOTED_BLANKS = 0.01
"""A smaller share of the text moves a score by less than a point."""


class _Blanks(NamedTuple):
    finding: str
    effect: str
    is_grave: bool


def check_blanks(testset: TestSet) -> None:
    for blanks in _find_blanks(testset):
        if blanks.is_grave:
            raise InputError(f"{blanks.finding} Fill them in, or take them out of every file.")


def blank_notes(testset: TestSet) -> list[str]:
    """Notes on the blank lines that `check_blanks` lets pass."""
    return [f"{blanks.finding} {blanks.effect}" for blanks in _find_blanks(testset)]


def _find_blanks(testset: TestSet) -> Iterator[_Blanks]:
    reference = fullest_reference(testset)
    if reference is None:
        return
    source, source_name = testset.source, testset.source_name
    reference_name = " and ".join(testset.reference_names)
    for text, name, other, most, effect in (
        (source, source_name, reference, MOST_BLANK_SOURCE, "The shift counts them as hard."),
        (reference, reference_name, source, MOST_BLANK_REFERENCE, "They lower the raw score."),
    ):
        lines, share = _one_sided(text, other)
        if share >= NOTED_BLANKS:
            finding = (
                f"The lines of {source_name} and {reference_name} do not line up: {len(lines):,} "
                f"of them, the first at line {lines[0] + 1:,}, are blank only in {name}."
            )
            yield _Blanks(finding, effect, len(lines) >= FEWEST_BLANKS and share > most)


def _one_sided(text: Text, other: Text) -> tuple[list[int], float]:
    """The lines that are blank only in `text`, and their share of the other's characters."""
    lines = [n for n, segment in enumerate(text) if not segment.strip() and other[n].strip()]
    if not lines:
        return [], 0.0
    return lines, sum(len(other[line]) for line in lines) / sum(map(len, other))
