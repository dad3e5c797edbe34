import json
import unicodedata
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from difficulty_metric import InputError, measure_posteditese
from difficulty_metric.features import annotating, tags
from difficulty_metric.posteditese.result import INDICATORS
from difficulty_metric.report.formats import FORMATS, render

# Model-written.
NOUNS = ["café", "dog", "river", "teacher", "window", "garden", "letter", "train", "cloud", "song"]
SOURCE = [f"Das ist der Satz Nummer {n}{' hier' * (n % 4)}." for n in range(40)]
HUMAN = [f"The {NOUNS[n % 10]}{n} saw {'a very ' * (n % 3)}old {NOUNS[n % 7]}." for n in range(40)]
PLAIN = [f"It is the {NOUNS[n % 9]} that it is{' here' * (n % 3)}." for n in range(40)]


def measured(text, pair="de-en", source=SOURCE):
    return measure_posteditese(source, {"t": text}, pair).texts[0].indicators


def test_a_plainer_text_points_to_simplification():
    result = measure_posteditese(SOURCE, {"plain": PLAIN, "same": HUMAN}, "de-en", HUMAN)
    plain, same = result.texts
    for key in ("type_token_ratio", "lexical_density"):
        found = plain.indicators[key]
        assert found.low < found.value < found.high
        assert found.difference == pytest.approx(
            found.value - result.reference.indicators[key].value
        )
        assert found.difference_high < 0
        assert found.reading.endswith("points to simplification")
    assert {(found.difference, found.p) for found in same.indicators.values()} == {(0, 1)}
    assert "do not measure quality" in render(result)
    assert any("is identical to same" in note for note in result.notes)
    assert result.to_frame()["role"].tolist() == ["reference", "text", "text"]


def test_a_merely_shorter_text_is_not_called_simpler():
    random = np.random.default_rng(0)
    long, short = (
        [" ".join(map(str, row)) for row in np.exp(random.uniform(0, 8, (1000, n))).astype(int)]
        for n in (20, 14)
    )
    found = measure_posteditese(long, {"t": short}, "en-cs", long).texts[0].indicators
    assert found["type_token_ratio"].p < 0.05
    assert "due to length" in found["type_token_ratio"].reading


@pytest.mark.parametrize(
    ("pair", "missing", "reason"),
    [
        ("en-cs", {"lexical_density", "perplexity_difference"}, "tagger for 'cs'"),
        ("cs-en", {"perplexity_difference"}, "no tag model, for 'cs'"),
        ("es-en", {"perplexity_difference"}, "--source-model"),
        ("en-th", set(INDICATORS) - {"length_ratio"}, "'th'"),
    ],
)
def test_what_a_language_lacks_is_null_with_the_reason(pair, missing, reason):
    found = measured(HUMAN, pair)
    assert {key for key in found if found[key].value is None} == missing
    assert all(reason in found[key].reason for key in missing)


def test_a_pipeline_that_cannot_be_fetched_leaves_the_other_indicators(monkeypatch):
    def offline(language):
        raise InputError("Could not fetch it.")

    monkeypatch.setattr(annotating, "locate_pipeline", offline)
    found = measured(HUMAN, "en-fr")
    assert found["lexical_density"].reason == "Could not fetch it."
    assert found["type_token_ratio"].value == measured(HUMAN)["type_token_ratio"].value


@pytest.mark.parametrize("pair", ["DE-EN", "deu-eng", "de-en_GB", "deu_Latn-eng_Latn"])
def test_language_codes(pair):
    assert measured(HUMAN, pair) == measured(HUMAN)


def test_decomposed_accents_are_composed_and_noted():
    decomposed = [unicodedata.normalize("NFD", segment) for segment in HUMAN]
    result = measure_posteditese(SOURCE, {"t": decomposed}, "de-en", HUMAN)
    assert {found.difference for found in result.texts[0].indicators.values()} == {0}
    assert any("t has decomposed" in note for note in result.notes)


def test_odd_segments_are_scored():
    text = ["", "?!", "🙂", "https://example.org/a?b=c", "\ud800", *HUMAN[5:]]
    found = measured(text, source=["Hallo", "", *SOURCE[2:]])
    assert all(np.isfinite(m.value) for m in found.values())
    assert found["length_ratio"].low > 0


def test_broken_outputs_are_noted_and_do_not_change_the_others():
    texts = {"t": HUMAN, "empty": [""] * 40, "cut": ["No."] * 40, "copy": SOURCE}
    result = measure_posteditese(SOURCE, texts, "de-en", HUMAN)
    good, empty, cut, _ = (text.indicators for text in result.texts)
    assert good == measure_posteditese(SOURCE, {"t": HUMAN}, "de-en", HUMAN).texts[0].indicators
    assert empty["length_ratio"].value == 1
    assert "so few words" in empty["lexical_density"].reason
    assert "sample size" in cut["type_token_ratio"].reason
    assert any("copy mostly copies" in note for note in result.notes)


def test_a_few_lines_get_no_interval_and_no_verdict():
    result = measure_posteditese(SOURCE[:3], {"t": PLAIN[:3]}, "de-en", HUMAN[:3])
    found = result.texts[0].indicators["lexical_density"]
    assert (found.low, found.p) == (None, None)
    assert "too little text" in found.reading
    assert any("fewer than 10 segments" in note for note in result.notes)


@pytest.mark.parametrize(("language", "piece"), [("en", "The dog ran. "), ("ja", "犬が走った。")])
def test_a_segment_of_100000_characters_is_tagged_whole(needs, language, piece):
    if language == "ja":
        needs(find_spec("sudachipy"), "the ja extra")
    count = 100_000 // len(piece) + 1
    short, long = tags.tag_texts([[piece], [piece * count]], language)
    assert long.tags.sizes[0] == short.tags.sizes[0] * count


def test_a_damaged_cache_entry_is_computed_again(cache):
    clean = measured(HUMAN)
    entries = list((cache / "tags").glob("*.npz"))
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:100])
    assert entries
    assert measured(HUMAN) == clean


@given(st.lists(st.tuples(st.text(), st.text(), st.text()), min_size=1, max_size=4))
def test_any_text_gives_a_result_in_every_format(rows):
    """With more lines, random text can be refused as blank or misaligned."""
    source, text, reference = zip(*rows, strict=True)
    result = measure_posteditese(source, {"t": text}, "de-en", reference)
    assert json.loads(render(result, "json"))["texts"][0]["length_ratio"] >= 0
    assert all(render(result, name) for name in FORMATS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": "text"}, "list of strings"),
        ({"texts": [HUMAN]}, "must map names"),
        ({"texts": {"t": "text"}}, "list of strings"),
        ({"texts": {}}, "empty"),
        ({"texts": {"t": HUMAN[1:]}}, "t has 39 lines but the source has 40"),
        ({"reference": [HUMAN]}, "list of strings"),
        ({"reference": HUMAN[1:]}, "39 lines"),
        ({"documents": ["a"]}, "documents has 1"),
        ({"sample_size": 0}, "sample size"),
        ({"pair": "english"}, "not a language pair"),
        ({"source": ["a" * 200_001] * 40}, "limit of 200,000"),
    ],
)
def test_bad_arguments_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        measure_posteditese(**{"source": SOURCE, "texts": {"t": HUMAN}, "pair": "de-en"} | change)
