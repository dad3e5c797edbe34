"""The bundled atlas, on the real test sets and through the commands."""

import json
from importlib.util import find_spec

import numpy as np
import pytest

from difficulty_metric import (
    Run,
    TestSet,
    adjust,
    leaderboard,
    load_atlas,
    load_calibration,
    read_lines,
)
from difficulty_metric.atlas.panel import automatic_probe
from difficulty_metric.atlas.recognition import recognise
from difficulty_metric.inputs.editions import find_pair
from difficulty_metric.languages import parse_pair
from difficulty_metric.training.collection import read_collection


def flag(cli, folder, system, *more):
    """The entries that the flag prints for BLEU on one en-de test set of the panel."""
    process = cli(
        *("sacrebleu", folder / "references/en-de.refA.txt", "-l", "en-de", "--adjust"),
        *("-i", folder / f"system-outputs/en-de/{system}.txt"),
        *("--source", folder / "sources/en-de.txt", *more),
    )
    return json.loads(process.stdout)[1]


def test_it_was_built_with_the_bundled_calibration():
    assert load_atlas().calibration == load_calibration("surface").hash


def test_one_system_gets_nearly_one_score_on_two_years(cli, shared):
    old, new = (flag(cli, shared("panel") / year, "microsoft") for year in ("wmt14", "wmt18"))
    assert new["raw"] - old["raw"] > 15
    assert abs(new["score"] - old["score"]) < 2
    assert (old["evidence"], old["known"], old["scale"]) == ("atlas", "wmt14", "flores200-devtest")
    assert (
        flag(cli, shared("panel") / "wmt14", "microsoft", "--atlas", "none")["evidence"]
        == "estimator"
    )
    on_wmt18 = flag(cli, shared("panel") / "wmt14", "microsoft", "--relative-to", "newstest2018")
    assert on_wmt18["low"] < new["raw"] < on_wmt18["high"]


@pytest.mark.parametrize("collection", ["panel", "benchmarks"])
def test_each_collection_is_recognised_as_itself(shared, collection):
    for public in read_collection(shared(collection))[::7]:
        testset = public.data.testset()
        if testset.references:
            testset.name = "mine"
        match = recognise(testset, load_atlas())
        assert match.is_whole
        assert match.entry.is_called(public.data.edition)


def test_domains_halves_and_further_references_are_known(shared):
    def name(edition, reference, domain=None):
        data = find_pair(shared(edition), "en-de")
        testset = data.testset(reference)
        part = testset.part("mine", data.domains()[domain]) if domain else testset
        return recognise(part, load_atlas()).entry.name

    assert name("wmt22", "refA") == "wmt22"
    assert name("wmt22", "refB") == "wmt22/refB"
    assert name("wmt22", "refB", "social") == "wmt22/refB/social"
    assert name("wmt18", "refA", "origlang_de") == "wmt18/origlang_de"


@pytest.mark.parametrize(
    ("pair", "source", "target"),
    [("es-sw", "spa", "swh"), ("en-zh_Hant", "eng", "cmn_Hant"), ("qu-no", "quy", "nob")],
)
def test_a_run_on_flores_keeps_its_score_in_any_pair(shared, pair, source, target):
    source, reference = (read_lines(shared("flores200") / f"{n}.txt") for n in (source, target))
    result = adjust(source, pair, references=[reference], score=45.0)
    assert (result.adjusted, result.evidence) == (45, "atlas: flores200-devtest")


def test_a_table_of_names_and_scores_is_ranked(cli, write):
    rows = ["system,testset,metric,score", "a,newstest2018,bleu,39.7", "b,wmt14,bleu,32.2"]
    board = json.loads(cli("leaderboard", write("t.csv", rows), "-l", "en-de", "-f", "json").stdout)
    assert [row["system"] for row in board["systems"]] == ["b", "a"]
    assert [row["atlas"] for row in board["testsets"]] == ["wmt18", "wmt14"]
    assert not board["comparisons"][0]["tie"]


def test_testsets_lists_the_shifts_that_a_leaderboard_makes(cli):
    listed = json.loads(cli("testsets", "-l", "en-de", "-f", "json").stdout)["testsets"]
    assert {row["metric"] for row in listed} == {"bleu", "chrf", "chrf++", "ter", "comet-22"}
    for row in (row for row in listed if row["name"] == "wmt14"):
        atlas = load_atlas()
        level = atlas.page(parse_pair("en-de")).panel_levels[row["metric"]]
        typical = abs(float(atlas.scales[row["metric"]].unlink(level)))
        run = Run("a", TestSet("wmt14"), metric=row["metric"], score=typical - row["shift"])
        assert leaderboard([run], "en-de").runs[0].shift == pytest.approx(row["shift"], rel=0.03)
        assert row["low"] < row["shift"] < row["high"]
    assert "It has: bleu" in cli("testsets", "-m", "mqm", status=2).stderr


def test_an_anchor_on_the_flag_brings_a_score_near_the_real_one(cli, shared):
    """A second copy of the reference changes no score, and hides the test set from the atlas."""
    folder = shared("panel") / "wmt14"
    real = flag(cli, shared("panel") / "flores-devtest", "bergamot-base-memory")["raw"]
    process = cli(
        *("sacrebleu", *[folder / "references/en-de.refA.txt"] * 2, "-l", "en-de", "--adjust"),
        *("-i", folder / "system-outputs/en-de/bergamot-base-memory.txt"),
        *("--source", folder / "sources/en-de.txt"),
        *("--anchor", f"microsoft={folder}/system-outputs/en-de/microsoft.txt"),
    )
    tied = json.loads(process.stdout)[1]
    assert (tied["tie"], "atlas" in tied["evidence"]) == ("microsoft", False)
    assert abs(tied["score"] - real) < 3 < abs(tied["raw"] - real)
    assert tied["low"] < real < tied["high"]


def test_the_automatic_probe_is_one_that_the_atlas_knows_for_the_pair():
    chosen = [automatic_probe(parse_pair(p), load_atlas()) for p in ("en-de", "de-en", "sw-yo")]
    assert chosen == [
        "google-t5/t5-small",
        "Helsinki-NLP/opus-mt-de-en",
        "facebook/nllb-200-distilled-600M",
    ]


def test_a_real_probe_ties_an_own_test_set_to_the_scale(shared, needs):
    needs(find_spec("ctranslate2"), "the neural extra")
    data = find_pair(shared("wmt21.tedtalks"), "en-de")
    testset = data.testset().part("talks", range(150))
    options = {"references": testset.references, "hypothesis": data.outputs()["Online-W"][:150]}
    alone = adjust(testset.source, "en-de", **options)
    probed = adjust(testset.source, "en-de", probe="auto", **options)
    assert "tie:t5-small" in probed.signature
    assert np.log(probed.high / probed.low) < 0.9 * np.log(alone.high / alone.low)
