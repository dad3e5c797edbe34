"""What a metric's name and its scores tell: model, direction, range and units."""

import numpy as np
import pytest
from samples import demo, demo_testset

from difficulty_metric import InputError, Run, adjust, leaderboard
from difficulty_metric.scoring.definitions import find_definition

POSTS = demo_testset("posts")


def around(system, metric, level, spread=0.1):
    return Run(system, POSTS, None, metric, level * np.linspace(1 - spread, 1 + spread, 30))


def published(system, metric, score):
    return Run(system, POSTS, None, metric, score=score)


def order(board):
    return [system.system for system in board.systems]


@pytest.mark.parametrize(
    ("name", "definition"),
    [
        ("google/metricx-24-hybrid-xl-v2p6", "metricx-24"),
        ("google/metricx-23-xxl-v2p0", "metricx-23"),
        ("MetricX-24-Hybrid", "metricx-24-hybrid"),
        ("Unbabel/XCOMET-XL", "xcomet-xl"),
        ("XCOMET", "xcomet"),
        ("Unbabel/wmt20-comet-da", "comet-20"),
        ("wmt-appraise", "wmt-appraise"),
        ("ESA", "esa"),
        ("chrF2++", "chrf++"),
    ],
)
def test_a_published_name_finds_its_definition(name, definition):
    assert find_definition(name).name == definition


@pytest.mark.parametrize(
    ("metric", "good", "bad"),
    [
        ("google/metricx-24-hybrid-xl-v2p6", 2, 6),
        ("google/metricx-24-hybrid-large-v2p6-bfloat16", 2, 6),
        ("MetricX-24-Hybrid", -2, -6),
        ("hter", 0.2, 0.4),
        ("HTER", -0.2, -0.4),
        ("wer", 30, 60),
        ("avg_hter", 0.2, 0.4),
        ("eval/wer", 0.2, 0.4),
        ("TER-nocase", 30, 60),
        ("CER", 3, 9),
        ("word error rate", 30, 60),
        ("XCOMET", 0.9, 0.7),
        ("wmt-appraise", 90, 70),
        ("esa", 90, 70),
    ],
)
def test_the_better_system_ranks_first_without_being_told(metric, good, bad):
    board = leaderboard([around("bad", metric, bad), around("good", metric, good)], "en-de")
    assert order(board) == ["good", "bad"]
    assert not any("not a known metric" in note for note in board.notes)


def test_the_output_says_which_way_an_unknown_metric_ranks():
    runs = [around("a", "mine", 3), around("b", "mine", 4)]
    assert "ranked with higher as better" in " ".join(leaderboard(runs, "en-de").notes)
    told = leaderboard(runs, "en-de", lower_is_better=["mine"])
    assert "higher as better" not in " ".join(told.notes)


@pytest.mark.parametrize(
    ("metric", "low", "high"),
    [
        ("esa", 0, 100),
        ("wmt-appraise", 0, 100),
        ("GEMBA-ESA-GPT4.1", 0, 100),
        ("XCOMET", 0, 1),
        ("xcomet-xl", 0, 1),
        ("metricx-24", 0, 25),
        ("metricx-25", -25, 0),
    ],
)
@pytest.mark.parametrize("at_top", [1, 29])
def test_an_interval_stays_in_the_metrics_range(metric, low, high, at_top):
    scores = [high] * at_top + [low] * (30 - at_top)
    (run,) = leaderboard([Run("a", POSTS, None, metric, scores)], "en-de").runs
    assert low <= run.low < run.high <= high


@pytest.mark.parametrize("metric", ["cometkiwi-xl", "xcomet-xl"])
def test_a_comet_model_may_score_below_0(metric):
    (run,) = leaderboard([around("a", metric, -0.4)], "en-de").runs
    assert run.low < run.raw < run.high


def test_mqm_out_of_100_has_its_own_range():
    runs = [Run("a", POSTS, None, "mqm", [100] * 28 + [50] * 2)]
    (run,) = leaderboard(runs, "en-de", higher_is_better=["mqm"]).runs
    assert run.raw < run.high <= 100


def test_a_borrowed_calibration_is_named():
    result = adjust(demo("posts.en"), "en-de", metric="MetricX-24-Hybrid", score=4)
    assert "uses that of metricx-24" in " ".join(result.notes)


def test_comet_with_many_negative_scores_is_not_signed_as_comet_22():
    board = leaderboard([Run("a", POSTS, None, "comet", np.linspace(-0.5, 1, 30))], "en-de")
    assert board.signatures["comet"].startswith("comet-20|")


@pytest.mark.parametrize("make", [published, around])
def test_comet_times_100_is_converted_with_a_note(make):
    mixed = leaderboard([make("a", "comet", 0.78), make("b", "comet", 67.8)], "en-de")
    clean = leaderboard([make("a", "comet", 0.78), make("b", "comet", 0.678)], "en-de")
    assert [run.adjusted for run in mixed.runs] == pytest.approx([r.adjusted for r in clean.runs])
    assert "divided by 100 for b on posts" in " ".join(mixed.notes)


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([published("a", "chrf", 56.8), published("b", "chrf", 0.71)], "b on posts.* by 100"),
        ([published("a", "chrf", 0.6)], "a on posts.* by 100"),
        ([published("a", "bleu", 0.312)], "a on posts.* by 100"),
        ([published("a", "ter", 0.5)], "a on posts.* by 100"),
        ([around("a", "esa", 80), around("b", "esa", 0.8)], "b on posts.* by 100"),
        ([around("a", "da", 80), around("b", "da", 4)], "b on posts, and 20 times"),
        ([around("a", "hter", 41), around("b", "hter", 0.2)], "b on posts.*factor of 100"),
        ([around("a", "mine", 70), around("b", "mine", 0.7)], "b on posts.*factor of 100"),
        ([around("a", "hter", 0.4), around("b", "hter", -0.2)], "one sign"),
        ([published("a", "comet", 4.2)], "between about 0 and 1"),
        ([around("a", "esa", 120)], "between 0 and 100"),
        ([published("a", "ter", -40)], "from 0 up"),
    ],
)
def test_scores_on_another_scale_are_refused_with_the_row(runs, message):
    with pytest.raises(InputError, match=message):
        leaderboard(runs, "en-de")


def test_a_bleu_under_1_as_sacrebleu_prints_it_stays_with_a_note():
    board = leaderboard([published("a", "bleu", 21.0), published("b", "bleu", 0.2)], "en-de")
    assert [run.raw for run in board.runs] == [21.0, 0.2]
    assert "b on posts: bleu is out of 100" in " ".join(board.notes)
