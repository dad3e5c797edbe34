"""The checks on test sets' own texts, which every command makes before it scores anything."""

from collections.abc import Sequence

from difficulty_metric.inputs.checks.languages import check_one_language
from difficulty_metric.inputs.runs import TestSet


def check_texts(testsets: Sequence[TestSet]) -> None:
    """Stop at texts that would give a wrong shift. The test sets know their pair."""
    check_one_language(testsets)
