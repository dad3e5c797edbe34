"""The checks on texts hold for the indicators and tag models too."""

import pytest
from samples import demo

from difficulty_metric import InputError, TestSet, fit_tag_model, measure_posteditese
from difficulty_metric.posteditese.measure import measure_testset

SOURCE, REFERENCE, OUTPUT = (demo(f"manual.{name}") for name in ("en", "de", "baseline"))
UNTAGGED = "en-gsw"


@pytest.mark.parametrize(
    ("source", "pair", "reference", "cause"),
    [
        (SOURCE, "de-en", REFERENCE, "not de-en"),
        (SOURCE, "en-fr", None, "translated text: it seems to be in 'de', not 'fr'"),
        (SOURCE[::-1], "en-de", REFERENCE, "do not line up"),
        (SOURCE, "en-de", [s.replace("en ", "@@ en ") for s in REFERENCE], "subword marks"),
    ],
)
def test_texts_that_would_give_wrong_indicators_are_refused(source, pair, reference, cause):
    with pytest.raises(InputError, match=cause):
        measure_posteditese(source, {"mt": OUTPUT}, pair, reference)


def test_a_text_that_is_off_by_a_line_gets_a_note():
    texts = {"good": OUTPUT, "slipped": OUTPUT[1:] + OUTPUT[:1]}
    notes = measure_posteditese(SOURCE, texts, UNTAGGED, REFERENCE).notes
    assert [note.split()[0] for note in notes if "off by a line" in note] == ["slipped"]


def test_gaps_in_the_first_reference_are_filled_from_the_next():
    def reference_length_ratio(references):
        testset = TestSet("mine", SOURCE, references, pair=UNTAGGED)
        return measure_testset(testset, {"mt": OUTPUT}).reference.indicators["length_ratio"]

    with_gaps = [None] * 15 + REFERENCE[15:]
    assert reference_length_ratio([with_gaps, REFERENCE]) == reference_length_ratio([REFERENCE])


def test_a_tag_model_is_not_fitted_on_another_language():
    with pytest.raises(InputError, match="seems to be in 'de', not 'en'"):
        fit_tag_model(REFERENCE, "en")
