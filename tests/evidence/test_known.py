from pathlib import Path

import numpy as np
import pytest
from samples import demo_testset
from small_atlas import EASY, HARD, SCALE, STANDARD, UNKNOWN, made_up, small_atlas, texts

from difficulty_metric import InputError, Run, TestSet, adjust, leaderboard
from difficulty_metric.integrations.sacrebleu import AdjustedBLEU

ATLAS = small_atlas()
FORMAT_1 = Path(__file__).parents[1] / "calibration" / "format-1.json"


def published(system, testset, score, **more):
    testset = TestSet(testset) if isinstance(testset, str) else testset
    return Run(system, testset, metric="bleu", score=score, **more)


def board(*runs, **options):
    return leaderboard(runs, "en-de", **{"atlas": ATLAS} | options)


def output(seed, step):
    """The reference, with two words wrong in every line but each `step`th."""
    _, reference = texts(seed)
    wrong = [line.replace("Bücher", "Hefte").replace(" ", " so ", 1) for line in reference]
    return [reference[n] if n % step == 0 else line for n, line in enumerate(wrong)]


def adjusted(seed, **options):
    source, reference = texts(seed)
    options = {"hypothesis": output(seed, 9), "metric": "bleu", "atlas": ATLAS} | options
    return adjust(source, "en-de", references=[reference], **options)


def test_a_known_test_set_takes_the_atlas_effect_by_text_or_by_name():
    by_text = board(published("a", made_up("mine", HARD), 25)).runs[0]
    by_name = board(published("a", "newstest2014", 25)).runs[0]
    assert by_text.adjusted == by_name.adjusted == pytest.approx(25 * np.exp(0.2), abs=0.01)
    assert (by_text.evidence, by_name.segments) == ("atlas: wmt14", 600)
    assert by_text.high == pytest.approx(by_name.high, abs=0.05)


def test_a_run_on_the_standard_test_set_keeps_its_score_under_any_metric():
    for metric in ("bleu", "chrf", "ter"):
        result = adjusted(STANDARD, metric=metric)
        assert (result.adjusted, result.shift_margin) == (result.raw, 0)
    assert "known:flores200-devtest" in result.signature


def test_without_the_atlas_nothing_is_known():
    on, off = adjusted(HARD), adjusted(HARD, atlas="none")
    assert ("atlas" in on.signature, "atlas" in off.signature + off.evidence) == (True, False)
    assert off.margin / off.adjusted > 2 * on.margin / on.adjusted
    with pytest.raises(InputError, match="atlas is off"):
        board(published("a", "wmt14", 25), atlas="none")


def test_relative_to_takes_a_test_set_that_no_run_is_on():
    (run,) = board(published("a", "flores-devtest", 30), relative_to="newstest2014").runs
    assert run.adjusted == pytest.approx(30 * np.exp(-0.2), abs=0.01)
    own = adjusted(HARD, relative_to="wmt14")
    assert own.adjusted == own.raw


def test_a_tilt_narrows_gaps_and_keeps_the_order():
    raws = [20, 33, 30 * np.exp(0.2), 40, 60]
    runs = board(*(published(f"s{raw:.0f}", "wmt18", raw) for raw in raws)).runs
    scores = np.array([run.adjusted for run in runs][::-1])
    assert (np.diff(scores) > 0).all()
    assert scores[2] == pytest.approx(30, abs=0.03)
    assert np.log(scores[3] / scores[1]) == pytest.approx(0.8 * np.log(40 / 33), abs=1e-3)


def test_sacrebleus_metric_gives_what_adjust_gives_with_a_tilt_an_anchor_and_a_scale():
    for seed, options in (
        (EASY, {"relative_to": "wmt14"}),
        (UNKNOWN, {"anchors": {"nllb": output(UNKNOWN, 20)}}),
    ):
        source, reference = texts(seed)
        metric = AdjustedBLEU(source, "en-de", references=[reference], atlas=ATLAS, **options)
        score = metric.corpus_score(output(seed, 9), None)
        assert score.score == pytest.approx(adjusted(seed, **options).adjusted, abs=1e-9)


def test_a_part_lies_between_the_whole_and_an_unknown_test_set_in_width():
    def width(testset):
        (run,) = board(published("a", testset, 25)).runs
        return np.log(run.high / run.low), run.evidence

    whole, _ = width(made_up("mine", HARD))
    most, evidence = width(made_up("mine", HARD, slice(500)))
    unknown, _ = width(made_up("mine", UNKNOWN, slice(500)))
    assert whole < most < unknown
    assert evidence == "atlas: part of wmt14"


def test_other_settings_widen_the_interval_and_other_units_lose_the_shift():
    usual, other, by_character = (
        board(published("a", "wmt14", 25, signature=f"nrefs:1|tok:{tok}")).runs[0]
        for tok in ("13a", "intl", "char")
    )
    assert (other.adjusted, by_character.adjusted) == (usual.adjusted, 25)
    assert usual.high < other.high


@pytest.mark.parametrize(
    ("run", "options", "message"),
    [
        (published("a", "wmt99", 25), {}, "no test set wmt99 for en-de.*testsets -l en-de"),
        (published("a", "wmt14", 25, signature="nrefs:2|tok:13a"), {}, "one reference"),
        (published("atlas:deepl", "wmt14", 25), {}, "no system deepl.*nllb"),
        (published("a", "wmt14", 25), {"relative_to": "wmt99"}, "no test set wmt99"),
        (published("a", "wmt14", 25), {"estimator": FORMAT_1}, "calibration is not"),
    ],
)
def test_what_cannot_be_looked_up_is_refused(run, options, message):
    with pytest.raises(InputError, match=message):
        board(run, **options)


def test_an_output_needs_its_source():
    with pytest.raises(InputError, match="need the source of wmt14"):
        Run("a", TestSet("wmt14"), ["Hallo"])


def test_a_panel_system_ties_an_own_test_set_to_the_scale_as_far_as_it_keeps_still():
    mine = made_up("mine", UNKNOWN)
    alone = board(published("a", mine, 36)).runs[0]
    raw_of_anchor = 30 * 36 / alone.adjusted * 1.1
    fixed, drifting = (
        next(run for run in result.runs if run.system == "a")
        for name in ("atlas:nllb", "atlas:google")
        for result in [board(published("a", mine, 36), published(name, mine, raw_of_anchor))]
    )
    assert alone.adjusted / 1.1 < fixed.adjusted < drifting.adjusted < alone.adjusted
    assert fixed.high / fixed.low < drifting.high / drifting.low < alone.high / alone.low
    assert "atlas:nllb" in fixed.evidence


def test_a_panel_system_without_a_score_for_the_pair_ties_nothing():
    mine = made_up("mine", UNKNOWN)
    result = board(published("a", mine, 36), published("atlas:opusmt", mine, 20))
    assert result.runs[0].adjusted == board(published("a", mine, 36)).runs[0].adjusted
    assert "no bleu of opusmt" in " ".join(result.notes)


def test_a_broken_anchor_is_refused():
    with pytest.raises(InputError, match="the anchor nllb"):
        adjusted(UNKNOWN, anchors={"nllb": texts(UNKNOWN)[0]})


def test_intervals_on_known_test_sets_hold():
    """The truth is a system's own score on the standard test set."""
    random = np.random.default_rng(0)
    covered, false_alarms = [], []
    for _ in range(300):
        # What the equating assumes of a published score's own sampling is under 0.02.
        on_standard, on_hard, on_other = SCALE.link(30) + random.normal(0, 0.02, 3)
        shared = random.normal(0, 0.01)
        on_hard += -0.2 + shared + random.normal(0, np.hypot(0.01, 0.015))
        on_other += 0.1 + shared + random.normal(0, np.hypot(0.01, 0.015))
        truth, *raws = SCALE.unlink(np.array([on_standard, on_hard, on_other])).tolist()
        result = board(published("a", "wmt14", raws[0]), published("b", "mtedx", raws[1]))
        covered += [run.low < truth < run.high for run in result.runs]
        false_alarms.append(not result.comparisons[0].tie)
    assert 0.93 < np.mean(covered) < 0.99
    assert 0.01 < np.mean(false_alarms) < 0.08


@pytest.mark.parametrize(("metric", "is_tied"), [("bleu", True), ("spbleu", False)])
def test_a_panel_systems_level_holds_only_with_the_panels_settings(metric, is_tied):
    run = Run("atlas:nllb", demo_testset("posts"), None, metric, score=30)
    assert ("tie:nllb" in leaderboard([run], "en-de").signatures[metric]) == is_tied
