import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import SHARED
from samples import demo

from difficulty_metric import Run, TestSet, adjust, fit, leaderboard, load_calibration
from difficulty_metric.inputs.editions import read_edition

WORDS = " ".join(demo("manual.en")).split()


def history(seed, sets, per_word):
    """Test sets of shorter and longer segments. A system loses `per_word` for each word."""
    random = np.random.default_rng(seed)
    for number in range(sets):
        sizes = random.poisson(4 + 3 * number, 150) + 1
        testset = TestSet(f"{seed}.{number}", [" ".join(random.choice(WORDS, n)) for n in sizes])
        effect = random.normal(0, 1)
        for system, quality in (("old", 70), ("new", 75)):
            scores = quality + effect - per_word * sizes + random.normal(0, 3, 150)
            yield Run(system, testset, metric="ours", scores=scores)


def test_a_fit_on_ones_own_history_recovers_the_effect_on_new_test_sets(tmp_path):
    result = fit(list(history(0, 8, per_word=1)), "en-de")
    assert result.verdicts["ours"].startswith("beats not adjusting")
    result.calibration.save(tmp_path / "ours.json")
    later = [r for r in history(1, 6, per_word=1) if r.system == "new"]
    apart = [Run(r.testset.name, r.testset, None, "ours", r.scores) for r in later]
    board = leaderboard(apart, "en-de", estimator=tmp_path / "ours.json")
    assert np.std([r.adjusted for r in board.runs]) < 0.5 * np.std([r.raw for r in board.runs])
    assert np.mean([comparison.tie for comparison in board.comparisons]) > 0.85


def test_a_calibration_remembers_that_lower_is_better():
    runs = list(history(0, 8, per_word=-1))
    calibration = fit(runs, "en-de", lower_is_better=["ours"]).calibration
    board = leaderboard(runs, "en-de", estimator=calibration)
    assert [system.system for system in board.systems] == ["old", "new"]
    longest = runs[-1].testset.source
    assert adjust(longest, "en-de", metric="ours", score=100, estimator=calibration).shift < -3


@pytest.mark.parametrize("seed", range(5))
def test_where_the_text_explains_nothing_the_fit_says_so_and_shifts_nothing(seed):
    result = fit(list(history(seed, 6, per_word=0)), "en-de")
    assert result.verdicts["ours"].startswith("does not clearly beat")
    found = adjust(WORDS, "en-de", metric="ours", score=70, estimator=result.calibration)
    assert found.shift == 0 < found.shift_margin


def test_without_a_system_on_two_test_sets_nothing_can_be_checked():
    assert "cannot be checked" in fit(list(history(0, 1, 1)), "en-de").verdicts["ours"]


@pytest.fixture(scope="module")
def without_wmt23(shared, cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("fit") / "without-wmt23.json"
    editions = [shared(name) for name in ("wmt18", "wmt21", "wmt22")]
    report = json.loads(cli("fit", *editions, "-m", "chrf", "-o", path, "-f", "json").stdout)
    assert [row["left_out"] for row in report["held_out"]] == [
        "wmt18",
        "wmt21",
        "wmt22",
        "each in turn",
    ]
    return path


@pytest.mark.parametrize(("anchors", "ratio"), [(0, 0.8), (1, 0.4)])
def test_scores_on_an_unseen_edition_lie_closer_and_intervals_hold(
    shared, without_wmt23, anchors, ratio
):
    command = [
        sys.executable,
        SHARED / "check_fairness.py",
        shared("wmt23"),
        "--anchors",
        str(anchors),
    ]
    command += ["--command", Path(sys.executable).with_name("difficulty-metric")]
    done = subprocess.run(
        [*command, "--", "--estimator", without_wmt23], capture_output=True, check=True
    )
    figures = json.loads(done.stdout)
    assert figures["error_ratio"] < ratio
    assert figures["false_alarms"] <= 0.08


def test_the_shift_averages_about_zero_over_wmts_test_sets_of_a_pair(shared):
    shifts = []
    for edition in load_calibration("surface").fitted_on:
        for pair in read_edition(shared(edition)):
            if pair.pair == ("en", "de") and (references := pair.testset().references):
                shifts.append(adjust(pair.source, "en-de", references=references, score=60).shift)
    assert abs(np.mean(shifts)) < 0.3 < np.std(shifts)
