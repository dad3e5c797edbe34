import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from difficulty_metric.features.tags import UNIVERSAL, Tokens
from difficulty_metric.jackknife import estimate, group_segments, ratio
from difficulty_metric.posteditese.density import lexical_density
from difficulty_metric.posteditese.length import length_ratio
from difficulty_metric.posteditese.perplexity import perplexity_difference
from difficulty_metric.posteditese.tag_model import bundled_model
from difficulty_metric.posteditese.variety import (
    mtld,
    rarefied_type_token_ratio,
    split_words,
    type_token_ratio,
)

SEGMENTS = 300
GROUPS = group_segments(SEGMENTS)
STATISTICS = {
    "type_token_ratio": lambda t: type_token_ratio(t, 3500, GROUPS),
    "rarefied": lambda t: rarefied_type_token_ratio(t, 3500, GROUPS),
    "mtld": lambda t: mtld(t, GROUPS),
    "density": lambda t: lexical_density(as_tags(t), GROUPS),
    "length": lambda t: length_ratio(np.full(SEGMENTS, 12), t.sizes, GROUPS),
    "perplexity": lambda t: perplexity_difference(
        as_tags(t), bundled_model("en"), bundled_model("de"), GROUPS
    ),
}


def zipf_text(random, segments=SEGMENTS, length=12):
    sizes = 1 + random.poisson(length, segments)
    return Tokens(np.exp(random.uniform(0, 8, sizes.sum())).astype(int), sizes)


def as_tags(words):
    return Tokens(words.numbers % len(UNIVERSAL), words.sizes)


@pytest.mark.parametrize("name", STATISTICS)
def test_intervals_cover_and_paired_tests_keep_their_level(name):
    random = np.random.default_rng(0)
    samples = [STATISTICS[name](zipf_text(random)) for _ in range(1000)]
    truth = np.mean([sample[0] for sample in samples])
    found = list(map(estimate, samples))
    assert np.mean([e.low <= truth <= e.high for e in found]) >= 0.92
    half_width = np.mean([e.high - e.value for e in found])
    assert half_width < 3 * np.std([e.value for e in found])
    pairs = zip(samples[::2], samples[1::2], strict=True)
    assert np.mean([estimate(a - b).p < 0.05 for a, b in pairs]) <= 0.075


def test_intervals_hold_when_documents_differ_and_are_shuffled():
    random, covered = np.random.default_rng(0), []
    documents = random.permutation(np.repeat(np.arange(20), 15))
    groups = group_segments(300, list(map(str, documents)))
    for _ in range(1000):
        values = 5 + random.normal(size=20)[documents] + random.normal(size=300)
        found = estimate(ratio(values, np.ones(300), groups))
        covered.append(found.low <= 5 <= found.high)
    assert 0.93 <= np.mean(covered) <= 0.97


@pytest.mark.parametrize("replace", [True, False])
def test_the_closed_forms_agree_with_resampling(replace):
    random = np.random.default_rng(0)
    words = zipf_text(random)
    rows = np.split(words.numbers, np.cumsum(words.sizes)[:-1])
    draws = (random.choice(SEGMENTS, SEGMENTS, replace=replace) for _ in range(500))
    types = [len(set(np.concatenate([rows[n] for n in draw])[:3000])) for draw in draws]
    statistic = type_token_ratio if replace else rarefied_type_token_ratio
    assert statistic(words, 3000, GROUPS)[0] == pytest.approx(np.mean(types) / 3000, abs=0.001)


def test_only_the_ratio_with_replacement_favours_a_longer_text():
    random = np.random.default_rng(0)
    pairs = [(zipf_text(random, length=15), zipf_text(random)) for _ in range(100)]
    drawn, rarefied = (
        np.mean([STATISTICS[name](long)[0] - STATISTICS[name](short)[0] for long, short in pairs])
        for name in ("type_token_ratio", "rarefied")
    )
    assert drawn > 0.008
    assert abs(rarefied) < 0.002


def test_worked_examples():
    one, three = group_segments(1), group_segments(3)
    # Forwards "a b a" is a factor and "c" adds none; backwards four tokens reach a ratio of 0.75.
    assert mtld(split_words(["a b a c"]), one)[0] == pytest.approx((4 + 4 / (0.25 / 0.28)) / 2)
    assert lexical_density(Tokens.of_tags([["DET", "NOUN", "VERB", "PUNCT"]]), one)[0] == 2 / 3
    assert length_ratio(np.array([10, 0, 0]), np.array([15, 0, 80]), three)[0] == 0.5


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("A well-known 5,000.5 sum.", 5), ("l'eau l’eau", 4), ("'Yes'", 3), ("हिन्दी में 👍🏽", 3)],
)
def test_words_are_split_from_punctuation(text, tokens):
    assert split_words([text]).sizes.tolist() == [tokens]


@given(st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1), min_size=1), st.data())
def test_type_token_ratios_are_shares(rows, data):
    words, groups = Tokens.of_words(rows), group_segments(len(rows))
    size = data.draw(st.integers(1, len(words.numbers)))
    for statistic in (type_token_ratio, rarefied_type_token_ratio):
        assert 0 < statistic(words, size, groups)[0] <= 1 + 1e-9


def test_groups_that_are_all_alike_give_no_interval():
    assert estimate(np.full(31, 0.3)) == (0.3, None, None, None)
    assert estimate(np.zeros(31)) == (0, 0, 0, 1)
