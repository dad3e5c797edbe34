import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import SHARED
from samples import demo

from difficulty_metric import Run, TestSet, adjust, fit, leaderboard, load_calibration
from difficulty_metric.inputs.checks.testsets import in_one_pair
from difficulty_metric.inputs.editions import find_pair
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.training.corpus import corpus_of_runs
from difficulty_metric.training.data import TrainingData
from difficulty_metric.training.fitting import fit_calibration
from difficulty_metric.training.measuring import measure_corpus
from difficulty_metric.training.noise import INFLATION_A_SOURCE

WORDS = " ".join(demo("manual.en")).split()


def history(seed, sets, per_word, segments=150):
    """Test sets of shorter and longer segments. A system loses `per_word` for each word."""
    random = np.random.default_rng(seed)
    for number in range(sets):
        sizes = random.poisson(4 + 3 * number, segments) + 1
        testset = TestSet(f"{seed}.{number}", [" ".join(random.choice(WORDS, n)) for n in sizes])
        effect = random.normal(0, 1)
        for system, quality in (("old", 70), ("new", 75)):
            scores = quality + effect - per_word * sizes + random.normal(0, 3, segments)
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


def share_that_beats_not_adjusting(seeds, sets, per_word):
    results = [fit(list(history(seed, sets, per_word, 30)), "en-de") for seed in range(seeds)]
    for result in results:
        has_slope = result.calibration.metrics["ours"].fits[0].slope > 0
        assert has_slope == result.verdicts["ours"].startswith("beats")
    return np.mean([result.verdicts["ours"].startswith("beats") for result in results])


@pytest.mark.parametrize("sets", [3, 4, 6])
def test_on_pure_noise_at_most_5_percent_of_fits_claim_a_gain(sets):
    assert share_that_beats_not_adjusting(60, sets, per_word=0) <= 0.05


def test_a_real_signal_is_found_with_four_test_sets():
    assert share_that_beats_not_adjusting(20, 4, per_word=1) >= 0.8


def test_where_the_text_explains_nothing_the_fit_says_so_and_shifts_nothing():
    result = fit(list(history(0, 6, per_word=0)), "en-de")
    assert result.verdicts["ours"].startswith("does not clearly beat")
    score = adjust(WORDS, "en-de", metric="ours", score=70, estimator=result.calibration)
    assert score.shift == 0 < score.shift_margin


def test_the_slope_that_judges_a_test_set_does_not_depend_on_its_scores():
    def slopes(lift):
        runs = list(history(0, 5, per_word=1))
        lifted = [replace(run, scores=np.add(run.scores, lift)) for run in runs[:2]]
        return {row.left_out: row.slope for row in fit(lifted + runs[2:], "en-de").held_out}

    before, after = slopes(0), slopes(-4)
    assert after["0.0"] == pytest.approx(before["0.0"])
    assert after["0.4"] != pytest.approx(before["0.4"])


def test_many_test_sets_are_left_out_several_at_a_time():
    result = fit(list(history(0, 13, per_word=0.5, segments=30)), "en-de")
    assert result.verdicts["ours"].startswith("beats not adjusting")
    assert len(result.held_out) == 13 + 1


def test_pairs_that_share_a_source_count_as_one_for_the_interaction():
    def inflation(*pairs):
        training = TrainingData()
        for seed, pair in enumerate(pairs):
            runs = in_one_pair(list(history(seed, 3, per_word=0, segments=30)), pair)
            corpus = corpus_of_runs("edition", runs, ["ours"], Directions())
            training.extend(measure_corpus(corpus, "surface"))
        calibration = fit_calibration(training, "surface").calibration
        return calibration.metrics["ours"].noise.interaction_inflation

    assert inflation("en-de", "en-fr") == inflation("en-de") > inflation("en-de", "fr-de")


def test_the_bundle_holds_no_slope_that_did_harm_and_counts_wmt25s_three_sources():
    xcomet = load_calibration("neural").metrics["xcomet-xxl"]
    assert [(fit.slope, fit.error) for fit in xcomet.fits] == [(0, xcomet.noise.effect_sd)]
    for estimator in ("surface", "neural"):
        noise = load_calibration(estimator).metrics["cometkiwi-xl"].noise
        assert noise.interaction_inflation == pytest.approx(1 + INFLATION_A_SOURCE / 3, abs=1e-3)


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
    assert report["verdicts"]["chrf"].startswith("beats not adjusting")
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


def test_without_flores_the_shift_averages_about_zero_over_a_pairs_editions(shared, without_wmt23):
    shifts = []
    for edition in load_calibration(without_wmt23).fitted_on:
        testset = find_pair(shared(edition), "en-de").testset()
        options = {"references": testset.references, "estimator": without_wmt23}
        shifts.append(adjust(testset.source, "en-de", score=60, **options).shift)
    assert abs(np.mean(shifts)) < 0.3 < np.std(shifts)
