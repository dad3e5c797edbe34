"""What must not change a leaderboard."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import KNOWN_NOISE, World, demo, demo_runs

from difficulty_metric import Run, TestSet, leaderboard
from difficulty_metric.scoring.definitions import DEFINITIONS

cells = st.lists(
    st.tuples(st.sampled_from("abcde"), st.sampled_from("1234")), min_size=1, unique=True
)


def simulate(seed, table, gaps=False):
    world = World(seed, segments=40)
    runs = [world.run(s, 40 + 3 * "abcde".index(s), t) for s, t in table]
    for run in runs if gaps else ():
        run.scores = [
            s if n < 2 or world.random.random() < 0.7 else None for n, s in enumerate(run.scores)
        ]
    return world, runs


def numbers(runs, rename=str):
    board = leaderboard(runs, "en-de", estimator=KNOWN_NOISE)
    found = {(rename(r.system), rename(r.testset)): (r.adjusted, r.low, r.high) for r in board.runs}
    for s in board.systems:
        found[rename(s.system)] = s.adjusted, s.low, s.high, s.rank, s.rank_low, s.rank_high
    for c in board.comparisons:
        found[rename(c.a), "-", rename(c.b)] = c.difference, c.low, c.high, c.p
    return found


@given(st.integers(0, 99), cells, st.booleans(), st.randoms(use_true_random=False))
def test_row_order_and_names_change_nothing(seed, table, gaps, random):
    _, runs = simulate(seed, table, gaps)
    new = dict(zip("abcde1234", random.sample(["NA", "007", "1.10", *"zyxwvu"], 9), strict=True))
    renamed = [
        Run(new[r.system], TestSet(new[r.testset.name], r.testset.source), None, "sim", r.scores)
        for r in random.sample(runs, len(runs))
    ]
    before, after = numbers(runs, new.get), numbers(renamed)
    assert before.keys() == after.keys()
    for key, values in before.items():
        assert after[key] == pytest.approx(values, abs=1e-6)


@given(st.integers(0, 99), cells, st.floats(-200, 200), st.integers(1, 4))
def test_unlinked_systems_good_or_bad_move_no_shift(seed, table, quality, count):
    world, runs = simulate(seed, table)
    more = [world.run(f"new {n}", quality, table[0][1]) for n in range(count)]
    before, after = numbers(runs), numbers(runs + more)
    for key in table:
        assert after[key][0] == pytest.approx(before[key][0], abs=1e-9)


@pytest.mark.parametrize("metric", ["bleu", "chrf", "ter"])
def test_unlinked_outputs_move_no_adjusted_score(metric):
    runs = demo_runs()
    posts = runs[-1].testset
    more = [Run("perfect", posts, demo("posts.de")), Run("empty", posts, [""] * 30)]
    before, after = (
        {(r.system, r.testset): r.adjusted for r in leaderboard(table, "en-de", metric).runs}
        for table in (runs, runs + more)
    )
    assert {key: after[key] for key in before} == pytest.approx(before)


@given(st.integers(0, 99))
def test_on_one_test_set_the_order_is_the_raw_order(seed):
    _, runs = simulate(seed, [(system, "1") for system in "abcde"])
    board = leaderboard(runs, "en-de", estimator=KNOWN_NOISE)
    assert [run.raw for run in board.runs] == sorted((run.raw for run in board.runs), reverse=True)
    assert all(s.rank_low <= s.rank <= s.rank_high for s in board.systems)
    assert all((c.p >= 0.05) == c.tie == (c.low <= 0 <= c.high) for c in board.comparisons)


@pytest.mark.parametrize(
    "definition", [d for d in DEFINITIONS if d.usual_range], ids=lambda d: d.name
)
@given(share=st.floats(0.02, 0.98), shift=st.floats(-3, 3))
def test_a_scale_is_invertible_with_the_right_slope_and_keeps_scores_in_range(
    definition, share, shift
):
    scale, (low, high) = definition.scale, definition.usual_range
    score = low + share * (high - low)
    assert scale.unlink(scale.link(score)) == pytest.approx(score, abs=1e-6)
    step = 1e-6 * (high - low)
    numeric = (scale.link(score + step) - scale.link(score - step)) / (2 * step)
    assert scale.slope(score) == pytest.approx(numeric, rel=1e-3)
    assert scale.moved(score, np.array(shift)) <= max(scale.high, score)
