"""Repeated segments as evidence that an engine changed."""

import pytest
from scipy.stats import betabinom

from difficulty_metric.evidence.repeats import (
    CHANGE_PRIOR,
    CHANGE_SIGNIFICANCE,
    Changes,
    are_unusual,
    compare,
    translations_of,
)


@pytest.mark.parametrize("usual", [Changes(), Changes(40, 0), Changes(40, 12)])
@pytest.mark.parametrize("repeated", [1, 3, 30])
def test_changes_are_unusual_just_where_the_beta_binomial_says(usual, repeated):
    a = CHANGE_PRIOR[0] + usual.changed
    b = CHANGE_PRIOR[1] + usual.repeated - usual.changed
    for changed in range(repeated + 1):
        is_rare = betabinom.sf(changed - 1, repeated, a, b) < CHANGE_SIGNIFICANCE
        assert are_unusual(Changes(repeated, changed), usual) == is_rare


def test_spacing_and_unicode_form_are_no_change_and_blanks_are_no_repeat():
    old = translations_of(["A  café", "", "Yes"], ["Ein Café", "x", "Ja"], {})
    new = translations_of(["A café ", "", "Yes"], ["Ein Cafe\u0301 ", "y", "Doch"], {})
    assert compare(new.outputs, old.outputs) == Changes(2, 1)


def test_a_source_that_one_batch_repeats_counts_once():
    translations = translations_of(["a", "a", "a", "b", "b"], ["1", "2", "3", "4", "4"], {})
    assert translations.within == Changes(2, 1)
