import pytest
from samples import demo

from difficulty_metric.features import tagger
from difficulty_metric.features.pipelines import annotate, load_pipeline
from difficulty_metric.features.shared_contexts import can_share_contexts
from difficulty_metric.features.tags import UNIVERSAL, Tokens, tag_texts

# Model-written.
ODD = ["", "  ", "There's no way I'm gonna, y'all.", "x", "Yes, yes. " * 500]
TEXTS = {
    "en": [demo("posts.en") + ODD, demo("posts.en")[::-1], demo("manual.en")],
    "de": [demo("posts.de") + ODD, demo("posts.fluent"), demo("posts.baseline")],
}


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("shares_work", [True, False])
def test_tags_are_spacys_own(language, shares_work, monkeypatch):
    assert can_share_contexts(load_pipeline(language, parser=False))
    texts = TEXTS[language]
    if not shares_work:
        monkeypatch.setattr(tagger, "can_share_contexts", lambda pipeline: False)
        monkeypatch.setattr(tagger, "_has_rules_by_word", lambda language: False)
        texts = [[*text, "This one is not in the cache."] for text in texts]
    for text, tagged in zip(texts, tag_texts(texts, language), strict=True):
        rows = [
            [token.pos_ for doc in docs for token in doc if not token.is_space]
            for docs in annotate(text, language, parser=False)
        ]
        expected = Tokens.of_tags(rows)
        assert tagged.tags.sizes.tolist() == expected.sizes.tolist()
        assert [UNIVERSAL[n] for n in tagged.tags.numbers] == [
            UNIVERSAL[n] for n in expected.numbers
        ]


def test_texts_without_a_word_have_no_tags():
    (tagged,) = tag_texts([["", " "]], "en")
    assert tagged.tags.sizes.tolist() == [0, 0]
