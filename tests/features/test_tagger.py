import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from samples import demo

from difficulty_metric.features import annotating, tagger
from difficulty_metric.features.linguistic import describe, measure
from difficulty_metric.features.pipelines import load_pipeline, split_pieces
from difficulty_metric.features.shared_contexts import can_share_contexts
from difficulty_metric.features.tags import UNIVERSAL, Tokens, tag_texts

# Model-written.
ODD = ["", "  ", "There's no way I'm gonna, y'all.", "x", "Yes, yes. " * 500]
TEXTS = {
    "en": [demo("posts.en") + ODD, demo("posts.en")[::-1], demo("manual.en")],
    "de": [demo("posts.de") + ODD, demo("posts.fluent"), demo("posts.baseline")],
}


def by_spacy(text, language, parser):
    pipeline = load_pipeline(language, parser)
    return [list(pipeline.pipe(split_pieces(segment))) for segment in text]


@pytest.mark.parametrize("language", TEXTS)
def test_parses_are_spacys_own(language):
    text = TEXTS[language][0]
    expected = [describe(docs, language) for docs in by_spacy(text, language, parser=True)]
    measured = np.column_stack(list(measure(text, language).values()))
    np.testing.assert_array_equal(measured, expected)


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("shares_work", [True, False])
def test_tags_are_spacys_own(language, shares_work, monkeypatch):
    assert can_share_contexts(load_pipeline(language, parser=False))
    texts = TEXTS[language]
    if not shares_work:
        monkeypatch.setattr(annotating, "can_share_contexts", lambda pipeline: False)
        monkeypatch.setattr(tagger, "_has_rules_by_word", lambda language: False)
        texts = [[*text, "This one is not in the cache."] for text in texts]
    for text, tagged in zip(texts, tag_texts(texts, language), strict=True):
        rows = [
            [token.pos_ for doc in docs for token in doc if not token.is_space]
            for docs in by_spacy(text, language, parser=False)
        ]
        expected = Tokens.of_tags(rows)
        assert tagged.tags.sizes.tolist() == expected.sizes.tolist()
        assert [UNIVERSAL[n] for n in tagged.tags.numbers] == [
            UNIVERSAL[n] for n in expected.numbers
        ]


def test_texts_without_a_word_have_no_tags():
    (tagged,) = tag_texts([["", " "]], "en")
    assert tagged.tags.sizes.tolist() == [0, 0]


@pytest.mark.parametrize("is_ours", [True, False])
def test_only_our_own_processes_keep_torch_from_spacy(is_ours, needs, monkeypatch):
    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE_LIMIT", "0")
    needs(find_spec("torch"), "the neural extra")
    code = f"""
import sys
from difficulty_metric import process
if {is_ours}:
    process.claim()
from difficulty_metric.features.tags import tag_texts
tag_texts([["A text that only this test has."]], "en")
print("torch" in sys.modules)
import torch
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == str(not is_ours)
