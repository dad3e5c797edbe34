import re
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from samples import demo

from difficulty_metric import InputError, adjust
from difficulty_metric.features import pipelines
from difficulty_metric.features.alignment import align, in_context
from difficulty_metric.features.linguistic import measure
from difficulty_metric.features.sets import FEATURE_SETS
from difficulty_metric.features.subwords import split
from difficulty_metric.features.wordnet import count_senses
from difficulty_metric.training.wordnet import open_wordnet


def test_sense_counts_are_nltks(needs):
    folder = Path("/usr/share/wordnet")
    needs(folder.exists(), "WordNet 3.0, as Debian's wordnet-base installs it")
    wordnet = open_wordnet(folder)
    lemmas = [lemma for lemma in sorted(wordnet.all_lemma_names()) if "_" not in lemma][::150]
    words = re.findall(r"\w+", " ".join(demo("manual.en") + demo("posts.en")))
    words += ["men", "better", "axes", "geese"] + [
        w + end for w in lemmas for end in ("", "s", "ed", "ing")
    ]
    assert list(map(count_senses, words)) == [len(wordnet.synsets(word)) for word in words]


def test_polysemy_sums_senses_over_words_that_are_not_stop_words():
    found = measure(["The man who the boy attacked escaped."], "en")
    assert found["polysemy"][0] == sum(map(count_senses, ["man", "boy", "attacked", "escaped"]))


def test_offline_a_missing_pipeline_says_how_to_install_it(monkeypatch, tmp_path):
    async def unreachable(name, folder):
        raise OSError("no route")

    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE", str(tmp_path))
    monkeypatch.setattr(pipelines, "_fetch", unreachable)
    with pytest.raises(InputError, match=r"python -m spacy download sl_core_news_md-3\.8\.0"):
        pipelines.locate_pipeline("sl")
    assert not list(tmp_path.glob("pipelines/*/"))


def test_translations_have_closer_vectors_than_other_words():
    cosines = split(["water dog green"]).vectors @ split(["Wasser собака 緑"]).vectors.T
    assert list(cosines.argmax(axis=1)) == [0, 1, 2]


def test_subwords_cover_every_character_that_is_not_a_space():
    texts = ["Donaudampfschifffahrt!", "", "猫 😀😀 3.5", "ᚠᚢᚦ" * 20]
    found = split(texts)
    assert list(found.total(found.widths)) == [len(text.replace(" ", "")) for text in texts]


def test_a_literal_reference_aligns_better_than_a_free_one():
    def cosine(name):
        found = FEATURE_SETS["surface"].measure(demo("posts.en"), demo(name))
        return found["literalness.reference_cosine"].values.mean()

    assert cosine("posts.baseline") > cosine("posts.de") > cosine("manual.de")


def test_rounding_does_not_choose_between_the_places_of_a_repeated_phrase():
    source, reference = split(["the red house"]), split(["and the red house and " * 30])
    vectors = in_context(reference)
    noise = np.random.default_rng(0).normal(0, 1e-7, vectors.shape).astype(np.float32)
    forward, _ = align(source, in_context(source), reference, vectors + noise)
    assert forward.partner.tolist() == [1, 2, 3]


@pytest.fixture
def neural(needs):
    needs(find_spec("ctranslate2"), "the neural extra")


def test_subwords_are_the_encoders_own(neural):
    from transformers import AutoTokenizer

    from difficulty_metric.features.encoder import ENCODER

    texts = [
        *demo("posts.en"),
        *demo("manual.de"),
        "我们喜欢猫，これはテストです。",
        "Привіт, світе!",
    ]
    expected = AutoTokenizer.from_pretrained(ENCODER)(texts, add_special_tokens=False)["input_ids"]
    assert split(texts).ranks.tolist() == [rank for row in expected for rank in row]


def test_the_neural_estimator_tells_the_demo_sets_apart_and_reads_long_segments_to_the_end(neural):
    easy, hard = (
        adjust(
            demo(f"{n}.en"),
            "en-de",
            metric="chrf",
            score=50,
            references=[demo(f"{n}.de")],
            estimator="neural",
        )
        for n in ("manual", "posts")
    )
    assert easy.adjusted < 50 < hard.adjusted
    start = "word " * 600
    found = FEATURE_SETS["neural"].measure([start + "cat " * 99, start + "tax " * 99, ""], None)
    assert np.abs(np.diff(found["meaning.source"].values[:2], axis=0)).max() > 0.005


def test_the_network_estimates_closer_links_for_a_translation_than_for_other_text():
    def cosines(reference):
        features = FEATURE_SETS["surface"].measure(demo("posts.en"), reference)
        return features["literalness.estimated_source_cosine"].values

    assert np.mean(cosines(demo("posts.de")) > cosines(demo("manual.de"))) > 0.8


@pytest.mark.parametrize(("source", "reference"), [("", "Ja."), ("Yes.", ""), ("", "")])
@pytest.mark.parametrize("others", [[], ["Tom"]])
def test_a_blank_side_gives_finite_features(source, reference, others):
    features = FEATURE_SETS["surface"].measure([source, *others], [reference, *others])
    assert all(np.isfinite(feature.values).all() for feature in features.values())
