import subprocess
import sys

import numpy as np
import pytest

from difficulty_metric import InputError, TestSet, audit_reference
from difficulty_metric.inputs.editions import find_pair, read_edition
from difficulty_metric.inputs.reading import read_lines


def world(rates, segments=300, seed=0):
    """A source, an independent reference, and outputs that each reword a share of the words."""
    random = np.random.default_rng(seed)
    words = np.array(["".join(random.choice(list("abcdefghijklmnop"), 6)) for _ in range(3000)])
    meaning = random.integers(len(words), size=(segments, 9))

    def reworded(text, rate):
        other = random.integers(len(words), size=text.shape)
        return np.where(random.random(text.shape) < rate, other, text)

    def written(text):
        return [" ".join(row) for row in words[text]]

    outputs = {name: reworded(meaning, rate) for name, rate in rates.items()}
    edits = {name: written(reworded(text, 0.17)) for name, text in outputs.items()}
    source = [f"source {line}" for line in range(segments)]
    return (
        source,
        written(reworded(meaning, 0.1)),
        {n: written(t) for n, t in outputs.items()},
        edits,
    )


def flagged(source, reference, outputs):
    return [s.system for s in audit_reference(TestSet("t", source, [reference]), outputs)]


EQUALS = dict.fromkeys("abcd", 0.07)


def test_each_reference_is_audited_and_named():
    source, human, outputs, edits = world(EQUALS)
    testset = TestSet("t", source, [human, edits["c"]], reference_names=["human", "edited"])
    (suspect,) = audit_reference(testset, outputs)
    assert (suspect.reference, suspect.system) == ("edited", "c")
    assert "edited looks post-edited from c" in suspect.message
    assert "300 segments" in suspect.message


def test_names_and_order_do_not_matter():
    source, _, outputs, edits = world(EQUALS)
    renamed = dict(zip(["NA", "007", "1.10", "None"], reversed(outputs.values()), strict=True))
    assert flagged(source, edits["c"], renamed) == ["007"]


def test_duplicates_neither_hide_a_suspect_nor_count_as_rivals():
    source, _, outputs, edits = world(EQUALS)
    near = [text if line % 4 else f"{text}!" for line, text in enumerate(outputs["c"])]
    assert flagged(source, edits["c"], outputs | {"copy": outputs["c"]}) == ["c", "copy"]
    assert "c" in flagged(source, edits["c"], outputs | {"near": near})
    assert (
        flagged(source, edits["c"], {"c": outputs["c"], "a": outputs["a"], "b": outputs["a"]}) == []
    )
    assert flagged(source, edits["c"], dict.fromkeys("abc", outputs["c"])) == []


def test_equally_good_systems_raise_no_false_alarms():
    worlds = (world(dict.fromkeys("abc", 0.06), 150, seed) for seed in range(40))
    assert not any(flagged(source, human, outputs) for source, human, outputs, _ in worlds)


def test_a_strong_system_beside_weak_or_broken_ones_is_no_suspect():
    source, human, outputs, _ = world({"strong": 0.02, "weak": 0.4, "weaker": 0.5})
    assert flagged(source, human, outputs) == []
    assert flagged(source, human, outputs | {"empty": [""] * 300, "copy": source}) == []


def test_too_little_evidence_gives_nothing():
    source, _, outputs, edits = world(EQUALS, 60)
    assert flagged(source, edits["c"], outputs) == []
    repeated = {name: text * 10 for name, text in outputs.items()}
    assert flagged(source * 10, edits["c"] * 10, repeated) == []
    assert flagged(source, [""] * 60, outputs) == []
    assert flagged(source, edits["c"], {}) == []
    assert audit_reference(TestSet("t", source), outputs) == []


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


@pytest.mark.parametrize(("name", "edits"), [("iwslt.en-de", 8), ("iwslt.en-fr", 5)])
def test_each_iwslt_post_edit_points_to_its_own_system(shared, name, edits):
    texts = {path.stem: read_lines(path) for path in (shared("posteditese") / name).glob("*.txt")}
    outputs = {key: text for key, text in texts.items() if key[:3] in ("nmt", "smt")}
    assert len(outputs) == edits
    for system in outputs:
        assert flagged(texts["src"], texts[f"pe{system}"], outputs) == [system]
    assert flagged(texts["src"], texts["ht"], outputs) == []


def test_under_five_percent_of_wmt_references_are_flagged(shared):
    found = []
    for edition in ("wmt17", "wmt18", "wmt19", "wmt21", "wmt21.tedtalks", "wmt22", "wmt23"):
        for pair in read_edition(shared(edition)):
            outputs = pair.outputs()
            found += [bool(audit_reference(pair.testset(r), outputs)) for r in pair.reference_paths]
    assert len(found) > 100
    assert 0 < np.mean(found) < 0.05
