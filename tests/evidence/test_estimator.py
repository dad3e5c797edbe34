import pytest
from samples import demo

from difficulty_metric import Run, TestSet, load_calibration
from difficulty_metric.commands.adjust import adjust_run


def test_a_shift_is_bounded_by_what_real_test_sets_show():
    """Unrelated texts, which the checks would refuse, are as hard as a test set can look."""
    testset = TestSet("unrelated", demo("manual.en"), [demo("posts.de")], pair="en-de")
    run = Run("mine", testset, metric="bleu", score=20)
    result = adjust_run(run, "bleu", load_calibration("surface"))
    assert result.adjusted / result.raw == pytest.approx(1.66, abs=0.05)
    assert any("bounded" in note for note in result.notes)
