import pickle

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics.lib_ter import translation_edit_rate

from difficulty_metric import TestSet
from difficulty_metric.inputs.editions import find_pair
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.definitions.bleu import Bleu
from difficulty_metric.scoring.definitions.chrf import Chrf
from difficulty_metric.scoring.definitions.ter import Ter
from difficulty_metric.scoring.edits import Reference, count_edits

EN_DE = Pair("en", "de")
PIECES = [
    *"ab AB.,-1'\t\n猫狗，Σ😀\u2028\xa0\0",
    "&amp;",
    "<skipped>",
    " the ",
    " cat ",
    "1.5",
    "'s ",
]
segment = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("kind", "tool"),
    [
        (Bleu, sacrebleu.BLEU()),
        (Bleu, sacrebleu.BLEU(lowercase=True, max_ngram_order=2)),
        (Bleu, sacrebleu.BLEU(tokenize="zh")),
        (Bleu, sacrebleu.BLEU(tokenize="intl")),
        (Chrf, sacrebleu.CHRF()),
        (Chrf, sacrebleu.CHRF(word_order=2, lowercase=True, whitespace=True, beta=1)),
        (Ter, sacrebleu.TER()),
        (Ter, sacrebleu.TER(normalized=True, asian_support=True, no_punct=True)),
    ],
)
@given(st.lists(st.tuples(*[segment] * 4), min_size=1, max_size=6), st.integers(1, 2))
def test_statistics_are_sacrebleus(kind, tool, rows, count):
    first, second, *references = map(list, zip(*rows, strict=True))
    outputs, references = [first, second, first, references[0]], references[:count]
    for output, table in zip(outputs, kind(tool, EN_DE).count(references, outputs), strict=True):
        assert table.tolist() == tool._extract_corpus_statistics(output, references)


@pytest.mark.parametrize("seed", range(40))
def test_edits_are_sacrebleus_also_where_its_band_and_its_search_limit_bite(seed):
    random = np.random.default_rng(seed)
    reference = random.integers(random.choice([4, 30, 200]), size=random.choice([3, 40, 90]))
    output = np.roll(reference, random.integers(60))[: random.choice([1, 30, 90])]
    output = np.concatenate([random.integers(200, size=random.choice([0, 40])), output])
    words = [list(map(str, text)) for text in (output, reference)]
    assert count_edits(words[0], Reference(words[1])) == translation_edit_rate(*words)[0]


@pytest.mark.parametrize("pair", ["en-cs", "en-zh", "en-ja"])
@pytest.mark.parametrize("kind", [Bleu, Chrf, Ter])
def test_scores_on_wmt_are_sacrebleus(shared, pair, kind):
    data = find_pair(shared("wmt23"), pair)
    testset, output = data.testset().part("some", range(150)), data.outputs()["ONLINE-B"][:150]
    metric = pickle.loads(pickle.dumps(kind.standard(data.pair)))
    (table,) = metric.statistics(testset, [output])
    assert metric.score(table.sum(0)) == metric.tool.corpus_score(output, testset.references).score


def test_a_damaged_cache_entry_is_computed_again(tmp_path, monkeypatch):
    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE", str(tmp_path))
    metric, testset = Chrf.standard(EN_DE), TestSet("t", ["a"], [["ein Hund"]])
    (first,) = metric.statistics(testset, [["ein Mund"]])
    (entry,) = tmp_path.glob("statistics/*")
    whole = entry.read_bytes()
    for damaged in (b"", whole[:100], whole[:200] + b"\x07" + whole[201:]):
        entry.write_bytes(damaged)
        assert (metric.statistics(testset, [["ein Mund"]])[0] == first).all()


def test_edits_are_counted_in_a_segment_of_100_000_characters():
    reference = [f"w{n % 997}" for n in range(21_000)]
    output = reference[:5000] + reference[5003:5010] + reference[5000:5003] + reference[5010:-2]
    assert count_edits(output, Reference(reference)) == 3
