from dataclasses import replace

import numpy as np
import pytest
from samples import demo

from difficulty_metric import Run, TestSet, adjust, load_calibration, read_lines
from difficulty_metric.evidence.estimator import LARGEST_EFFECT, find_estimators
from difficulty_metric.evidence.sources import make_context
from difficulty_metric.inputs.editions import find_pair
from difficulty_metric.scoring.scored import score_runs

SURFACE = load_calibration("surface")


def estimated(*testsets, metric="chrf", score=50, calibration=SURFACE):
    """The evidence on each test set, none without an estimator, and the context's notes."""
    runs = [Run(testset.name, testset, metric=metric, score=score) for testset in testsets]
    context = make_context(score_runs(runs, metric), calibration, alone=len(runs) == 1)
    pieces = [
        estimator.evidence(testset, np.arange(len(testset)))
        for estimator in find_estimators(context)
        for testset in testsets
    ]
    return pieces, " ".join(context.notes)


def sample(name, pair="en-de"):
    return TestSet(name, demo(f"{name}.en"), [demo(f"{name}.de")], pair=pair)


def test_a_shift_is_bounded_by_what_real_test_sets_show():
    """Unrelated texts, which the checks would refuse, are as hard as a test set can look."""
    unrelated = TestSet("unrelated", demo("manual.en"), [demo("posts.de")], pair="en-de")
    (evidence,), _ = estimated(unrelated, metric="bleu", calibration=replace(SURFACE, texts=None))
    bleu = SURFACE.metrics["bleu"]
    offset, _ = bleu.fits[0].offsets["en-de"]
    assert evidence.effect == pytest.approx(offset - LARGEST_EFFECT * bleu.noise.effect_sd)
    assert any("bounded" in note for note in evidence.notes)


def test_text_unlike_any_that_was_fitted_gets_a_smaller_shift_a_wider_interval_and_a_note():
    source, reference = ([f"#{n} {n}%" for n in range(40)] for _ in range(2))
    codes = TestSet("codes", source, [reference], pair="en-de")
    (wary,), _ = estimated(codes)
    (trusting,), _ = estimated(codes, calibration=replace(SURFACE, texts=None))
    assert abs(wary.effect) < 0.5 * abs(trusting.effect)
    assert wary.error > 0.9 * SURFACE.metrics["chrf"].noise.effect_sd
    assert any("unlike any" in note for note in wary.notes)


@pytest.mark.parametrize("pair", ["fon-de", "en-fon"])
def test_in_a_language_that_it_cannot_read_the_estimator_says_so(pair):
    pieces, notes = estimated(sample("posts", pair), metric="bleu")
    assert not pieces
    assert "cannot read 'fon'" in notes


def test_without_floress_reference_two_test_sets_are_still_compared_by_theirs():
    def gap_and_shared_error(pair):
        (manual, posts), _ = estimated(sample("manual", pair), sample("posts", pair))
        assert manual.shared_errors == posts.shared_errors
        return manual.effect - posts.effect, manual.shared_errors["estimator"]

    (gap, known), (other_gap, unknown) = map(gap_and_shared_error, ["en-de", "sv-fi"])
    assert min(gap, other_gap) > 0
    assert unknown > 2 * known


@pytest.mark.parametrize(("metric", "score"), [("chrf", 50), ("comet-22", 0.85)])
def test_flores_itself_lies_at_its_level(shared, metric, score):
    """No system's scores were fitted in this pair, so it has no offset."""
    source, reference = (read_lines(shared("flores200") / f"{c}.txt") for c in ("swh", "eng"))
    flores = TestSet("flores", source, [reference], pair="sw-en")
    (evidence,), _ = estimated(flores, metric=metric, score=score)
    assert evidence.effect == pytest.approx(0, abs=0.002)
    assert evidence.segment_effects.std() > 0.05


def test_short_everyday_sentences_are_not_taken_for_hard(shared):
    folder = shared("benchmarks") / "tatoeba-test-v2021-08-07"
    source = read_lines(folder / "sources/ru-en.txt")[::20]
    reference = read_lines(folder / "references/ru-en.refA.txt")[::20]
    assert adjust(source, "ru-en", references=[reference], score=70, atlas="none").shift < -2


def test_text_that_a_metric_never_scored_is_novel_for_that_metric_alone(shared):
    """Tatoeba has published BLEU and chrF, and no COMET."""
    testset = find_pair(shared("benchmarks") / "tatoeba-test-v2021-08-07", "en-de").testset()
    source, references = testset.source[::20], [testset.references[0][::20]]

    def is_novel(metric, score):
        result = adjust(
            source, "en-de", references=references, metric=metric, score=score, atlas="none"
        )
        return any("unlike any" in note for note in result.notes)

    assert (is_novel("chrf", 60), is_novel("comet", 0.85)) == (False, True)
