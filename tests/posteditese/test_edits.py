import pytest
import sacrebleu
from samples import demo
from translators import Job

from difficulty_metric import measure_posteditese, render
from difficulty_metric.posteditese import edits


def job(name):
    return demo(f"posts.{name}") + demo(f"manual.{name}")


def check(mt, delivery):
    return measure_posteditese(job("en"), {"mt": mt}, "en-de", delivery, reference_name="job")


def test_edits_are_the_unchanged_share_and_sacrebleus_ter():
    mt = job("baseline")
    delivery = mt[:20] + [f"{segment} Ja." for segment in mt[20:]]
    result = check(mt, delivery)
    ter = sacrebleu.corpus_ter(mt, [delivery]).score
    assert result.to_dict()["edits"] == [
        {"reference": "job", "system": "mt", "unchanged": 1 / 3, "ter": pytest.approx(ter)}
    ]
    assert [suspect["system"] for suspect in result.to_dict()["suspect_references"]] == ["mt"]
    assert "Independent translations" in render(result)


@pytest.mark.parametrize("format", ["text", "json", "tsv", "markdown", "latex"])
def test_every_format_says_that_a_delivery_is_identical(format):
    assert "identical" in render(check(job("de"), job("de")), format)


def test_in_a_large_job_only_the_closest_outputs_get_ter(monkeypatch):
    made_up = Job(50)
    outputs = {f"{rate}": made_up.translation(rate) for rate in (0.8, 0.1, 0.6, 0.2, 0.3)}
    arguments = made_up.source, outputs, "en-sw", made_up.translation()
    whole = {row.system: row.ter for row in measure_posteditese(*arguments).edits}
    assert None not in whole.values()
    monkeypatch.setattr(edits, "TER_CHARACTERS", 1000)
    result = measure_posteditese(*arguments)
    assert {row.system: row.ter for row in result.edits} == whole | {"0.8": None, "0.6": None}
    assert "only the closest have it" in render(result)
