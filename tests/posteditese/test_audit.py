import subprocess
import sys

import numpy as np
import pytest
from translators import Job

from difficulty_metric import InputError, TestSet, audit_reference
from difficulty_metric.inputs.editions import find_pair
from difficulty_metric.inputs.reading import read_lines
from difficulty_metric.posteditese.audit import check_post_editing


def audit(source, reference, outputs):
    (only,) = check_post_editing(TestSet("t", source, [reference]), outputs)
    return only


def flagged(source, reference, outputs):
    return [s.system for s in audit_reference(TestSet("t", source, [reference]), outputs)]


def test_each_reference_is_audited_and_named():
    job = Job()
    outputs = job.engines("abcd")
    references = [job.translation(), job.edited(outputs["c"])]
    testset = TestSet("t", job.source, references, reference_names=["human", "edited"])
    assert [a.verdict for a in check_post_editing(testset, outputs)] == ["no sign", "post-edited"]
    (suspect,) = audit_reference(testset, outputs)
    assert (suspect.reference, suspect.system) == ("edited", "c")
    assert "edited looks post-edited from c" in suspect.message
    assert "300 long segments" in suspect.message


@pytest.mark.parametrize("systems", ["a", "ab", "abcdef"])
@pytest.mark.parametrize("segments", [30, 300])
def test_a_post_edit_is_told_from_a_translation_with_any_number_of_systems(systems, segments):
    job = Job(segments)
    outputs = job.engines(systems)
    assert flagged(job.source, job.edited(outputs["a"]), outputs) == ["a"]
    assert flagged(job.source, job.translation(), outputs) == []


def test_names_and_order_do_not_matter():
    job = Job()
    outputs = job.engines("abcd")
    renamed = dict(zip(["NA", "007", "1.10", "None"], reversed(outputs.values()), strict=True))
    assert flagged(job.source, job.edited(outputs["c"]), renamed) == ["007"]


def test_near_duplicates_neither_hide_an_origin_nor_count_as_its_rivals():
    job = Job()
    outputs = job.engines("abc")
    delivery, near = job.edited(outputs["c"]), job.edited(outputs["c"], 0.03)
    assert flagged(job.source, delivery, outputs | {"a twin": near}) == ["c", "a twin"]
    assert flagged(job.source, delivery, dict.fromkeys("xy", outputs["c"])) == ["x", "y"]
    twins = audit(job.source, job.translation(), {"c": outputs["c"], "near": near})
    assert twins.leads["c"].rival is None


@pytest.mark.parametrize("rate", [0.1, 0.25], ids=["formulaic", "free"])
def test_equally_good_systems_raise_no_false_alarms_however_easy_the_text(rate):
    jobs = [Job(60, seed) for seed in range(40)]
    alarms = [flagged(j.source, j.translation(rate), j.engines("abc", rate)) for j in jobs]
    assert sum(map(bool, alarms)) <= 1


def test_a_post_edit_of_an_engine_that_is_not_given_is_neither_traced_nor_cleared():
    job = Job()
    delivery = job.edited(job.translation(0.05), 0.05)
    result = audit(job.source, delivery, job.engines("ab", 0.1))
    assert (result.verdict, result.reason) == ("cannot tell", "close to several engines")


def test_weak_or_broken_rivals_do_not_make_a_good_system_a_suspect():
    job = Job()
    human, good = job.translation(0.2), job.translation(0.2)
    broken = {"empty": [""] * 300, "copy": job.source, "off by one": [*good[1:], ""]}
    assert audit(job.source, human, {"good": good}).leads["good"].value > 0.15
    assert flagged(job.source, human, {"good": good} | broken) == []
    assert flagged(job.source, human, {"good": good, "weak": job.translation(0.75)}) == []


def test_a_few_untouched_segments_give_away_a_delivery_that_is_otherwise_rewritten():
    job = Job()
    mt, human = job.translation(0.5), job.translation()
    result = audit(job.source, mt[:30] + human[30:], {"mt": mt})
    assert result.leads["mt"].high < result.leads["mt"].limit
    assert result.verdict == "post-edited"
    assert "10.0% of 300 long segments are unchanged" in result.message


@pytest.mark.parametrize("segments", [2, 300])
def test_a_copy_is_called_identical_and_no_other_system_is_blamed(segments):
    job = Job(segments)
    outputs = job.engines("abc", 0.1)
    result = audit(job.source, [f" {segment}" for segment in outputs["b"]], outputs)
    assert result.verdict == "identical"
    assert [suspect.system for suspect in result.suspects] == ["b"]
    assert "is identical to b" in result.message


def test_short_repeated_and_copied_strings_that_anyone_renders_alike_are_no_evidence():
    job = Job(60)
    human, mt = job.translation(), job.translation()
    buttons = [segment[:20] for segment in Job(200, seed=1).translation()]
    template = [
        f"Ihre Bestellung Nummer {n} wurde heute an Ihre Adresse versandt" for n in range(200)
    ]
    links = [f"https://example.org/{segment}" for segment in Job(200, seed=2).translation()]
    alike = buttons + template + links
    source = job.source + [f"string {number}" for number in range(400)] + links
    result = audit(source, human + alike, {"mt": mt + alike})
    assert (result.verdict, result.segments) == ("no sign", 61)


def test_tokenizing_and_case_change_nothing():
    job = Job(100)
    mt = [f"{segment.title()}, it's so." for segment in job.translation()]
    delivery = job.edited(mt)
    tokenized = [s.lower().replace(",", " ,").replace("'", " '") for s in mt]
    assert audit(job.source, delivery, {"mt": tokenized}) == audit(job.source, delivery, {"mt": mt})


@pytest.mark.parametrize(
    ("first", "word_size"), [("一", 2), ("ぁ", 3), ("가", 3)], ids=["Han", "kana", "Hangul"]
)
def test_dense_scripts_are_audited_at_their_own_length(first, word_size):
    job = Job(100, alphabet=[chr(ord(first) + n) for n in range(80)], word_size=word_size)
    mt = job.translation()
    texts = mt, job.edited(mt), job.translation()
    mt, delivery, human = ([segment.replace(" ", "") for segment in text] for text in texts)
    assert audit(job.source, delivery, {"mt": mt}).verdict == "post-edited"
    assert audit(job.source, human, {"mt": mt}).verdict == "no sign"


def test_it_says_why_it_cannot_tell():
    job = Job(9)
    mt = job.translation()
    for repeats in (1, 20):
        result = audit(job.source * repeats, job.edited(mt) * repeats, {"mt": mt * repeats})
        assert (result.verdict, result.reason) == ("cannot tell", "too few long segments")
        assert "and has 9" in result.message
    assert audit(job.source, [""] * 9, {"mt": [""] * 9}).verdict == "cannot tell"
    assert audit(job.source, mt, {}).reason == "no output"
    assert check_post_editing(TestSet("t", job.source), {"mt": mt}) == []


def test_the_interval_of_a_lead_covers_its_value_in_endless_text():
    def lead(job):
        outputs = job.engines("ab")
        return audit(job.source, job.edited(outputs["a"], 0.2), outputs).leads["a"]

    leads = [lead(Job(40, seed)) for seed in range(200)]
    true_lead = np.mean([own.value for own in leads])
    assert 0.92 <= np.mean([own.low < true_lead < own.high for own in leads]) <= 0.99


def test_a_long_text_is_sampled_from_end_to_end():
    job = Job(4000)
    mt, human = job.translation(), job.translation()
    result = audit(job.source, human[:3000] + mt[3000:], {"mt": mt})
    assert result.segments < 2000
    assert result.leads["mt"].unchanged == pytest.approx(0.25, abs=0.02)


def test_misshapen_outputs_are_refused():
    with pytest.raises(InputError, match="a has 1 lines but the source has 2"):
        flagged(["x", "y"], ["x", "y"], {"a": ["x"]})
    with pytest.raises(InputError, match="must map names"):
        flagged(["x"], ["x"], [["x"]])


def test_the_audit_imports_nothing_heavy():
    code = "import sys, difficulty_metric.posteditese.audit; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in modules
    assert not {"spacy", "scipy", "pandas"} & set(modules)


@pytest.mark.parametrize(("reference", "expected"), [("refA", ["ONLINE-B"]), ("refB", [])])
def test_wmt23_hebrew_english(shared, reference, expected):
    pair = find_pair(shared("wmt23"), "he-en")
    assert [s.system for s in audit_reference(pair.testset(reference), pair.outputs())] == expected


def read_corpus(folder):
    texts = {path.stem: read_lines(path) for path in folder.glob("*.txt")}
    return texts, {key: text for key, text in texts.items() if "mt" in key and key[:2] != "pe"}


@pytest.mark.parametrize(
    ("collection", "name", "caught"),
    [
        ("posteditese", "iwslt.en-de", 8),
        ("posteditese", "iwslt.en-fr", 4),
        ("postedits", "taraxu.en-de", 3),
    ],
)
def test_torals_post_edits_point_to_their_own_systems(shared, collection, name, caught):
    texts, outputs = read_corpus(shared(collection) / name)
    named = {system: flagged(texts["src"], texts[f"pe{system}"], outputs) for system in outputs}
    assert all(suspects in ([], [system]) for system, suspects in named.items())
    assert sum(map(bool, named.values())) >= caught
    assert flagged(texts["src"], texts["ht"], outputs) == []
    for system, output in outputs.items():
        assert flagged(texts["src"], texts["ht"], {system: output}) == []


def test_one_engine_is_enough_for_six_of_mlqes_pairs(shared):
    corpora = [read_corpus(folder) for folder in shared("postedits").glob("mlqe.*")]
    assert sum(bool(flagged(texts["src"], texts["pe"], mt)) for texts, mt in corpora) >= 6
    texts, mt = read_corpus(shared("postedits") / "mlqe-references.et-en")
    assert [audit(texts["src"], texts[ht], mt).verdict for ht in ("ht1", "ht2")] == ["no sign"] * 2
