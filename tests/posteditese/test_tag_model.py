import gzip
import json
from importlib.util import find_spec

import numpy as np
import pytest
from nltk.lm import WittenBellInterpolated
from nltk.util import ngrams

from difficulty_metric import InputError, fit_tag_model, load_tag_model, measure_posteditese
from difficulty_metric.cli import posteditese, tagmodel
from difficulty_metric.features.tags import UNIVERSAL, Tokens, tag_texts
from difficulty_metric.jackknife import group_segments
from difficulty_metric.posteditese.perplexity import perplexity
from difficulty_metric.posteditese.tag_model import BUNDLED, TagModel, bundled_model

# Model-written.
SAMPLES = {
    "en": "The old man has bought a red car in the city.",
    "de": "Der alte Mann hat in der Stadt ein rotes Auto gekauft, weil er es brauchte.",
    "fr": "Le vieil homme a acheté une voiture rouge dans la ville.",
    "zh": "这位老人昨天在城里买了一辆红色的汽车。",
    "ja": "その老人は昨日町で赤い車を買いました。",
}


def events(rows, order):
    return [gram for row in rows for gram in ngrams(["<s>"] * (order - 1) + row + ["</s>"], order)]


@pytest.mark.parametrize("order", [1, 2, 3, 6])
def test_perplexity_is_nltks(order):
    random = np.random.default_rng(order)
    train, test = (
        [random.choice(UNIVERSAL[:kinds], random.integers(1, 12)).tolist() for _ in range(count)]
        for kinds, count in ((4, 200), (6, 30))
    )
    symbols = [*UNIVERSAL, "</s>"]
    suffixes = [gram[start:] for gram in events(train, order) for start in range(order)]
    theirs = WittenBellInterpolated(order)
    theirs.fit([suffixes, [(symbol,) for symbol in symbols]], [*symbols, "<s>"])
    ours = TagModel.of_tags(Tokens.of_tags(train), "en", order)
    found = perplexity(Tokens.of_tags(test), ours, group_segments(30))[0]
    assert found == pytest.approx(theirs.perplexity(events(test, order)), rel=1e-9)


@pytest.mark.parametrize("language", SAMPLES)
def test_a_language_is_segmented_and_fits_its_own_bundled_model_best(needs, language):
    if language == "ja":
        needs(find_spec("sudachipy"), "the ja extra")
    (tagged,) = tag_texts([[SAMPLES[language]]], language)
    assert 8 <= tagged.words.sizes[0] < len(SAMPLES[language]) - 3
    assert min(SAMPLES, key=lambda other: bundled_model(other).surprisal(tagged.tags)) == language
    assert "wmt17" not in bundled_model(language).fitted_on


def test_a_fitted_model_is_saved_and_used(write, tmp_path, capsys):
    text, model = write("é text.txt", [SAMPLES["en"], "", "Dogs bark."]), tmp_path / "m.json.gz"
    tagmodel.main([str(text), "-l", "eng", "-o", str(model), "--order", "2"])
    assert "rough" in capsys.readouterr().err
    assert load_tag_model(model).key == fit_tag_model([SAMPLES["en"], "Dogs bark."], "en", 2).key
    arguments = ["-s", text, "-t", text, "-l", "de-en", "--target-model", model, "-f", "json"]
    posteditese.main(list(map(str, arguments)))
    assert load_tag_model(model).key in json.loads(capsys.readouterr().out)["signature"]
    with pytest.raises(InputError, match="is an input"):
        tagmodel.main([str(text), "-l", "en", "-o", str(text)])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "of format 2"),
        ('"order": 3', '"order": 2', "damaged"),
        ("NOUN", "THING", "damaged"),
        (': 1,\n"ADJ', ': -1,\n"ADJ', "damaged"),
        ("}", "", "damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(write, old, new, message):
    content = gzip.decompress((BUNDLED / "fr.json.gz").read_bytes()).decode()
    with pytest.raises(InputError, match=rf"model\.json.*{message}"):
        load_tag_model(write("model.json", [content.replace(old, new)]))


def test_what_cannot_be_fitted_or_used_is_refused():
    with pytest.raises(InputError, match="no spaCy pipeline for 'cs'"):
        fit_tag_model(["Ahoj"], "cs")
    with pytest.raises(InputError, match="no words"):
        fit_tag_model([" "], "en")
    with pytest.raises(InputError, match="from 1 to 8"):
        fit_tag_model(["Hello"], "en", 9)
    with pytest.raises(InputError, match="list of strings"):
        fit_tag_model("Hello", "en")
    with pytest.raises(InputError, match="of 'fr' was given for 'en'"):
        measure_posteditese(["a"], {"t": ["b"]}, "en-de", source_model=bundled_model("fr"))
