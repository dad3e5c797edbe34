"""One bad run cannot take over a leaderboard."""

import numpy as np
import pytest
from samples import KNOWN_NOISE, World, demo, demo_runs, demo_testset
from scipy import stats

from difficulty_metric import Run, TestSet, leaderboard
from difficulty_metric.equating.student import p_values, t95

POSTS = demo("posts.baseline")
SPANISH = [
    f"Hoy no quiero {verb} porque mañana llegará muy temprano nuestro vecino número {number}."
    for number, verb in enumerate(["salir", "cocinar", "trabajar", "dormir", "bailar"] * 6)
]
FAULTS = {
    "off by a line": [*POSTS[1:], POSTS[0]],
    "is empty": [""] * 30,
    "has 10 empty lines": [*POSTS[:20], *[""] * 10],
    "copies the source": demo("posts.en"),
    "wrong language": SPANISH,
    "cut short": [segment[: len(segment) // 2] for segment in POSTS],
    "lower-cased": [segment.lower() for segment in POSTS],
}


def between(board, a, b):
    """a - b, and the ends of its interval."""
    pair = next(c for c in board.comparisons if {c.a, c.b} == {a, b})
    if pair.a == a:
        return pair.difference, pair.low, pair.high
    return -pair.difference, -pair.high, -pair.low


def like_batches(count):
    """Test sets that the estimator cannot tell apart, and that share no segment."""
    source, reference = demo("manual.en") * 20, demo("manual.de") * 20
    return [
        TestSet(
            f"batch {batch}",
            [f"{segment} {batch}{line}" for line, segment in enumerate(source)],
            [[f"{segment} {batch}{line}" for line, segment in enumerate(reference)]],
        )
        for batch in range(1, count + 1)
    ]


def published(system, testsets, scores):
    return [
        Run(system, testset, metric="chrf", score=score)
        for testset, score in zip(testsets, scores, strict=True)
        if score is not None
    ]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_output_is_scored_and_named_but_links_nothing(fault):
    wordwise, sound, _, fluent = demo_runs()
    broken = Run("baseline", fluent.testset, FAULTS[fault])
    board = leaderboard([wordwise, sound, broken, fluent], "en-de", "chrf")
    without = leaderboard([wordwise, sound, fluent], "en-de", "chrf")
    for other in ("wordwise", "baseline"):
        assert between(board, "fluent", other) == pytest.approx(between(without, "fluent", other))
    (outlier,) = board.to_dict()["outliers"]
    assert (outlier["system"], outlier["testset"], outlier["pair"]) == (
        "baseline",
        "posts",
        "en-de",
    )
    assert fault in outlier["message"]
    assert any(fault in note for note in board.notes)
    assert len(board.runs) == 4
    assert "anchor" not in board.signatures["chrf"]


def test_a_long_output_that_slips_part_of_the_way_down_is_named_with_the_line():
    testset = TestSet("long", demo("posts.en") * 10, [demo("posts.de") * 10])
    output = POSTS * 10
    slipped = [*output[:200], *output[201:], output[0]]
    board = leaderboard([Run("a", testset, slipped), Run("b", testset, output)], "en-de", "chrf")
    (outlier,) = board.outliers
    assert "off by a line or more, from about line 20" in outlier.message


def test_a_number_that_contradicts_the_other_anchors_is_named_and_moves_nobody():
    sets = like_batches(2)
    runs = published("a", sets, [66, None]) + published("b", sets, [None, 60])
    for system, scores in {"x": [60, 57], "y": [55, 52.5], "z": [62, 58]}.items():
        runs += published(system, sets, scores)
    board = leaderboard(runs + published("typo", sets, [85, 55]), "en-de")
    assert {outlier.system for outlier in board.outliers} == {"typo"}
    assert between(board, "a", "b") == pytest.approx(between(leaderboard(runs, "en-de"), "a", "b"))
    evidence = {run.evidence for run in board.runs if run.system == "a"}
    assert evidence == {"estimator, 3 anchors (x, y, z)"}
    typo = next(system for system in board.systems if system.system == "typo")
    assert all(typo.low <= run.adjusted <= typo.high for run in board.runs if run.system == "typo")


def test_of_a_systems_many_runs_only_the_odd_one_is_left_out():
    sets = like_batches(4)
    runs = published("x", sets, [60, 58, 61, 59]) + published("y", sets, [55, 53, 56, 54])
    board = leaderboard(runs + published("z", sets, [58, 56, 29, 57]), "en-de")
    assert [(outlier.system, outlier.testset) for outlier in board.outliers] == [("z", "batch 3")]
    assert [system.system for system in board.systems] == ["x", "z", "y"]


@pytest.mark.parametrize("last", [49, 40, 25])
def test_a_lone_anchor_that_contradicts_the_estimator_gets_an_interval_with_both_readings(last):
    runs = published("engine", like_batches(6), [62, 61.5, 62.5, 62, 61.8, last])
    board = leaderboard(runs, "en-de", relative_to="batch 1")
    assert board.runs[-1].low < last < 62 < board.runs[-1].high
    assert any("cover both readings" in note for note in board.notes)


def test_a_weak_anchor_counts_less_than_a_strong_one_and_alone_gives_wider_intervals():
    sets = like_batches(2)
    judged = [run for name in "acd" for run in published(name, sets, [62, None])]
    judged += [run for name in "bef" for run in published(name, sets, [None, 62])]

    def gap(**anchors):
        runs = [run for name, scores in anchors.items() for run in published(name, sets, scores)]
        return between(leaderboard(judged + runs, "en-de"), "b", "a")

    steady = {"x": [62, 62], "y": [62, 62]}
    assert 0 < gap(**steady, z=[44, 41.8])[0] < gap(**steady, z=[62, 58.9])[0] / 3
    assert gap(z=[44, 44])[2] > 1.5 * gap(z=[62, 62])[2]


def test_a_difference_from_a_score_of_zero_is_as_uncertain_as_the_other_score():
    posts = demo_testset("posts")
    board = leaderboard([Run("a", posts, POSTS), Run("b", posts, [""] * 30)], "en-de", "chrf")
    _, low, high = between(board, "a", "b")
    assert (low, high) == pytest.approx((board.systems[0].low, board.systems[0].high), rel=0.1)


def test_sound_anchors_are_rarely_called_outliers_and_a_wild_one_nearly_always():
    def outliers(seed, error):
        world = World(seed)
        runs = [world.run(system, 50, testset) for system in "xyz" for testset in "123"]
        runs += [world.run("w", 50 + error * (testset == "3"), testset) for testset in "123"]
        board = leaderboard(runs, "en-de", estimator=KNOWN_NOISE)
        return [(outlier.system, outlier.testset) for outlier in board.outliers]

    assert np.mean([outliers(seed, 0) == [] for seed in range(100)]) >= 0.97
    assert np.mean([outliers(seed, 12) == [("w", "3")] for seed in range(100)]) >= 0.95


def test_a_small_p_is_that_of_the_paired_t_test_on_the_documents():
    random = np.random.default_rng(0)
    testset = TestSet("t", list(map(str, range(60))), documents=np.arange(60) // 10)
    a, b = random.normal(50, 5, (2, 60)) + np.array([[6], [0]])
    runs = [Run(name, testset, metric="sim", scores=s) for name, s in (("a", a), ("b", b))]
    (comparison,) = leaderboard(runs, "en-de", estimator=KNOWN_NOISE).comparisons
    paired = stats.ttest_rel(a.reshape(6, 10).mean(axis=1), b.reshape(6, 10).mean(axis=1))
    assert comparison.p == pytest.approx(paired.pvalue, rel=0.01)
    assert comparison.p < 0.01


@pytest.mark.parametrize("freedom", [4, 5.5, 30, 10_000])
def test_students_t_is_scipys(freedom):
    t = np.array([0, 0.5, 2.5, 6, 15])
    assert p_values(t, np.array(freedom)) == pytest.approx(2 * stats.t.sf(t, freedom), rel=0.005)
    assert t95(np.array(freedom)) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-4)
