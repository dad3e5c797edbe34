"""The checks on test sets' own texts, which every command makes before it scores anything."""

from collections.abc import Sequence

from difficulty_metric.inputs.checks.alignment import check_alignment
from difficulty_metric.inputs.checks.casing import check_cased
from difficulty_metric.inputs.checks.excerpts import excerpt, named_references
from difficulty_metric.inputs.checks.languages import check_one_language
from difficulty_metric.inputs.checks.marks import check_no_marks
from difficulty_metric.inputs.checks.stated_pair import check_stated_pair
from difficulty_metric.inputs.runs import TestSet


def check_texts(testsets: Sequence[TestSet]) -> None:
    """Stop at texts that would give a wrong shift. The test sets know their pair."""
    testsets = [testset for testset in testsets if testset.has_text]
    check_one_language(testsets)
    for testset in testsets:
        for name, text in [(testset.source_name, testset.source), *named_references(testset)]:
            lines = excerpt(text)
            check_no_marks(lines, name)
            check_cased(lines, name)
        check_stated_pair(testset)
        check_alignment(testset)
