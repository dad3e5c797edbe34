"""`fit` on folders makes the checks that it makes on runs, and says what it assumed."""

import numpy as np
import pytest
from samples import demo

from difficulty_metric import InputError, Run, TestSet, fit

THAI = "วันนี้อากาศดีมากและฉันอยากออกไปเดินเล่นที่สวนสาธารณะใกล้บ้าน"


def scored_edition(write, metric, mean, deviation):
    scores = np.random.default_rng(0).normal(mean, deviation, 60).clip(max=100)
    lines = [f"{system} {score}" for system, score in zip("a" * 30 + "b" * 30, scores, strict=True)]
    write(f"ours/metric-scores/en-de/{metric}-src.seg.score", lines)
    return write("ours/sources/en-de.txt", demo("posts.en")).parents[1]


@pytest.fixture
def thai_edition(write):
    write("ours/references/en-th.refA.txt", [THAI[line:] for line in range(30)])
    write("ours/system-outputs/en-th/a.txt", [THAI[: 60 - line] for line in range(30)])
    return write("ours/sources/en-th.txt", demo("posts.en")).parents[1]


def test_a_metric_that_cannot_find_the_targets_words_is_refused_if_asked_for(thai_edition):
    with pytest.raises(InputError, match="cannot cut Thai into words"):
        fit(thai_edition, metrics="bleu")


def test_by_default_such_a_metric_is_left_out_with_a_note(thai_edition):
    result = fit(thai_edition)
    assert set(result.calibration.metrics) == {"chrf"}
    assert sum("is not fitted on en-th" in note for note in result.notes) == 2


def test_percentages_of_a_metric_that_ends_at_1_are_converted_with_a_note(write):
    result = fit(scored_edition(write, "CometKiwi", 80, 5))
    typical = result.calibration.metrics["cometkiwi-22"].noise.typical_score
    assert typical == pytest.approx(0.8, abs=0.02)
    assert any("divided by 100" in note for note in result.notes)


def test_fractions_of_a_metric_out_of_100_are_refused_by_file(write):
    with pytest.raises(InputError, match=r"da-src\.seg\.score.*looks like a fraction"):
        fit(scored_edition(write, "da", 0.7, 0.1))


def test_a_note_names_the_metrics_that_the_data_lacks(write):
    result = fit(scored_edition(write, "da", 70, 10), metrics=["da", "mqm"])
    assert result.notes == ["The data has no segment scores for mqm."]


def test_a_note_says_which_way_an_unknown_metric_of_runs_was_taken():
    run = Run("a", TestSet("posts", demo("posts.en")), metric="ours", scores=list(range(30)))
    assert any("higher as better" in note for note in fit([run], "en-de").notes)
    assert not fit([run], "en-de", higher_is_better=["ours"]).notes
