"""Known effects are recovered, with the stated coverage."""

import numpy as np
import pytest
from samples import KNOWN_NOISE, TESTSET, World
from scipy.stats import ttest_rel

from difficulty_metric import Run, TestSet, leaderboard

QUALITY = {"a": 50, "b": 53, "x": 40, "y": 60, "z": 45}
DESIGNS = {
    "no overlap": "a1 b2",
    "one anchor": "a1 b2 x1 x2",
    "three anchors": "a1 b2 x1 x2 y1 y2 z1 z2",
    "a chain": "a1 b3 x1 x2 y2 y3",
    "one is the anchor": "a1 a2 b3 x2 x3",
}


def board_of(runs, **options):
    return leaderboard(runs, "en-de", estimator=KNOWN_NOISE, **options)


def play(seed, design, **options):
    world = World(seed)
    runs = [world.run(s, QUALITY[s], testset) for s, testset in design.split()]
    return world, board_of(runs, **options)


def between(board, a, b):
    """a - b, and its half-width."""
    found = next(c for c in board.comparisons if {c.a, c.b} == {a, b})
    return found.difference * (1 if found.a == a else -1), (found.high - found.low) / 2


def assert_calibrated(errors, margins):
    errors, margins = np.array(errors), np.array(margins)
    assert 0.92 <= np.mean(np.abs(errors) <= margins) <= 0.995
    assert 1.7 < margins.mean() / np.sqrt(np.mean(errors**2)) < 2.45
    assert abs(errors.mean()) < 0.25 * errors.std()


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_intervals_of_systems_runs_and_differences_hold(design):
    found = {"system": [], "run": [], "difference": []}
    for seed in range(250):
        _, board = play(seed, design)
        for kind, rows in (("system", board.systems), ("run", board.runs)):
            row = next(row for row in rows if row.system == "a")
            found[kind].append((row.adjusted - 50, (row.high - row.low) / 2))
        difference, margin = between(board, "b", "a")
        found["difference"].append((difference - 3, margin))
    for rows in found.values():
        assert_calibrated(*zip(*rows, strict=True))


def test_test_set_effects_are_recovered_relative_to_one_of_them():
    errors, margins = [], []
    for seed in range(250):
        world, board = play(seed, DESIGNS["three anchors"], relative_to="1")
        first, second = board.testsets
        assert first.shift == 0
        errors.append(second.shift + world.effects["2"] - world.effects["1"])
        margins.append((second.high - second.low) / 2)
    assert_calibrated(errors, margins)
    assert np.std(errors) < 0.4 * TESTSET * 2**0.5


@pytest.mark.parametrize("segments", [6, 20, 500])
def test_on_one_test_set_the_comparison_is_a_paired_t_test(segments):
    world = World(0, segments)
    a, b = (world.run(s, QUALITY[s], "1") for s in "ab")
    difference, margin = between(board_of([a, b]), "b", "a")
    paired = ttest_rel(b.scores, a.scores).confidence_interval()
    assert (difference - margin, difference + margin) == pytest.approx(paired, abs=0.02 * margin)


def test_documents_widen_the_interval_when_their_segments_move_together():
    errors, margins = [], []
    for seed in range(250):
        random = np.random.default_rng(seed)
        testset = TestSet("t", list(map(str, range(200))), documents=np.arange(200) // 10)
        scores = np.repeat(random.normal(0, 5, (2, 20)), 10, axis=1) + random.normal(size=(2, 200))
        runs = [
            Run(s, testset, metric="sim", scores=row) for s, row in zip("ab", scores, strict=True)
        ]
        difference, margin = between(board_of(runs), "b", "a")
        errors.append(difference)
        margins.append(margin)
    assert_calibrated(errors, margins)


@pytest.mark.parametrize("as_missing_scores", [False, True])
def test_shared_segments_link_systems_that_ran_on_nothing_else_in_common(as_missing_scores):
    errors, raw_errors, margins = [], [], []
    for seed in range(150):
        world = World(seed)
        parts = {s: [world.run(s, QUALITY[s], t, interaction=0) for t in "123"] for s in "ab"}
        whole = TestSet("all", [line for t in "123" for line in world.testset(t).source])
        runs = []
        for system, lines in (("a", range(240)), ("b", range(120, 360))):
            scores = [score for part in parts[system] for score in part.scores]
            if as_missing_scores:
                given = [score if n in lines else None for n, score in enumerate(scores)]
                runs.append(Run(system, whole, metric="sim", scores=given))
            else:
                run = Run(system, whole, metric="sim", scores=scores)
                runs.append(run.part(whole.part(system, lines), lines))
        board = board_of(runs)
        difference, margin = between(board, "b", "a")
        errors.append(difference - 3)
        margins.append(margin)
        raw_errors.append(
            np.diff([run.raw for run in sorted(board.runs, key=lambda r: r.system)]) - 3
        )
    assert {run.evidence for run in board.runs} == {"shared segments"}
    assert np.std(errors) < 0.35 * np.std(raw_errors)
    assert np.mean(np.abs(errors) <= margins) >= 0.93


def test_anchors_that_disagree_more_than_expected_widen_the_intervals():
    def margins(interaction):
        for seed in range(40):
            world = World(seed)
            runs = [world.run(s, 50, t, interaction) for s in "vwxyz" for t in "123"]
            runs += [world.run("a", 50, "1", interaction), world.run("b", 50, "2", interaction)]
            yield between(board_of(runs), "a", "b")

    usual, wild = (np.array(list(margins(interaction))) for interaction in (1, 4))
    assert wild[:, 1].mean() > 2.3 * usual[:, 1].mean()
    assert np.mean(np.abs(wild[:, 0]) <= wild[:, 1]) >= 0.85


def test_the_advised_run_narrows_a_tie_most():
    world = World(4)
    runs = [world.run(s, 50, t) for s, t in ("a1", "a2", "a3", "b4", "x1", "x2")]
    (tie,) = (c for c in board_of(runs).comparisons if {c.a, c.b} == {"a", "b"})
    assert tie.tie
    taken = {(run.system, run.testset.name) for run in runs}
    widths = {
        (s, t): np.mean(
            [between(board_of([*runs, world.run(s, 50, t)]), "a", "b")[1] for _ in range(8)]
        )
        for s in "abx"
        for t in "1234"
        if (s, t) not in taken
    }
    assert widths[tie.next_system, tie.next_testset] < 1.03 * min(widths.values())
    assert widths[tie.next_system, tie.next_testset] < 0.4 * (tie.high - tie.low) / 2
