import numpy as np
import pytest

from difficulty_metric import TestSet
from difficulty_metric.atlas.entries import deviation
from difficulty_metric.calibration.calibration import FLORES
from difficulty_metric.languages import Pair
from difficulty_metric.training.atlas.borrowing import Example, Relations
from difficulty_metric.training.atlas.effects import PanelFit, linked_to_standard
from difficulty_metric.training.atlas.interactions import Interactions, estimate_interactions
from difficulty_metric.training.atlas.results import Results
from difficulty_metric.training.atlas.series import Value, to_value, values_of
from difficulty_metric.training.atlas.standings import standings

EFFECTS = {FLORES: 0.0, "old": -0.3, "new": 0.2}
SDS = dict.fromkeys(EFFECTS, 0.03)


def simulated(random, sds=SDS, families="abcd"):
    return [
        Value(testset, family, level + effect + random.normal(0, sds[testset]))
        for level, family in enumerate(families)
        for testset, effect in EFFECTS.items()
    ]


def test_effects_are_recovered_within_their_stated_errors():
    random = np.random.default_rng(0)
    fits = [PanelFit(simulated(random), SDS) for _ in range(300)]
    misses = [fit.effects["old"] - EFFECTS["old"] for fit in fits]
    stated = deviation(fits[0].errors("old", "panel"))
    assert np.sqrt(np.mean(np.square(misses))) == pytest.approx(stated, rel=0.15)


def test_relatives_count_once():
    gains = {"a-tiny": 0.3, "a-base": 0.3, "a-large": 0.3, "b": 0.0}
    values = [
        Value(t, s, gain * (t == "old")) for s, gain in gains.items() for t in (FLORES, "old")
    ]
    assert PanelFit(values, SDS).effects["old"] == pytest.approx(0.15, abs=0.01)


def test_a_test_set_that_widens_gaps_gets_a_tilt():
    values = [Value(t, s, n * (1 + (t == "old") / 4)) for n, s in enumerate("abc") for t in EFFECTS]
    fit = PanelFit(values, SDS)
    assert fit.tilt("old", 0.001, margin=0).slope == pytest.approx(1 - 1 / 1.25, abs=0.01)
    assert fit.tilt("new", 0.001, margin=0).slope == pytest.approx(0, abs=0.01)


def test_only_chains_of_systems_link():
    values = [
        Value(FLORES, "a", 0),
        Value("old", "a", 0),
        Value("old", "b", 0),
        Value("new", "b", 0),
    ]
    assert linked_to_standard([*values, Value("apart", "c", 0)]) == values


def test_a_noisy_test_set_is_told_from_the_others():
    random = np.random.default_rng(1)
    sds = SDS | {"new": 0.09}
    values = {Pair("en", str(number)): simulated(random, sds) for number in range(60)}
    fitted = estimate_interactions(values, Interactions(0.01))
    for name, sd in sds.items():
        mean_variance = np.mean([fitted.sd(pair, name) ** 2 for pair in values])
        assert mean_variance**0.5 == pytest.approx(sd, rel=0.3)


def test_a_relation_is_recovered_and_does_without_what_too_few_examples_have():
    random = np.random.default_rng(2)
    examples = [
        Example({"bleu": x, "chrf": 0.4 * x + random.normal(0, 0.01)})
        for x in random.normal(0, 0.2, 200)
    ]
    relation = Relations(examples).of("chrf", ["bleu", "comet-22"])
    assert relation.coefficients == {"bleu": pytest.approx(0.4, abs=0.01)}
    assert relation.error == pytest.approx(0.01, rel=0.15)


def results(name, pair, published, computed=None):
    return Results(
        TestSet(name, ["text"], pair=pair), {"bleu": published}, {"bleu": computed or {}}
    )


def test_a_system_that_changed_between_evaluations_is_two_versions():
    pair = [
        results(FLORES, "en-de", {"google": 40.0}, {"google": 44.0}),
        results("wmt14", "en-de", {"google": 30.0}),
        results("wmt22", "en-de", {"google": 38.0}, {"google": 38.02}),
    ]
    versions = [(value.testset, value.is_superseded) for value in values_of(pair, "bleu")]
    assert versions == [(FLORES, False), (FLORES, True), ("wmt14", True), ("wmt22", False)]


def test_only_a_correct_run_of_nllb_gives_its_standing():
    published = {
        "de-en": {"nllb": 31.0, "nllb-600m": 41.0, "google": 44.0},
        "ja-en": {"nllb": 23.0, "google": 31.0},
        "en-ja": {"nllb": 19.0, "google": 41.0},
    }
    on_standard = {Pair(*p.split("-")): results(FLORES, p, own) for p, own in published.items()}
    de_en, ja_en, en_ja = standings(on_standard, {}).values()
    assert de_en["nllb"]["bleu"].value == to_value("bleu", 41)
    assert "nllb" not in ja_en
    assert en_ja["nllb"]["bleu"].value == to_value("bleu", 19)
