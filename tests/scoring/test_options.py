"""chrF++, spBLEU, and sacreBLEU's other settings in a metric's name."""

import io
import sys
from urllib.error import URLError

import pytest
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.tokenizers import tokenizer_spm
from samples import demo, demo_runs, demo_testset

from difficulty_metric import InputError, Run, TestSet, leaderboard
from difficulty_metric.scoring import subwords
from difficulty_metric.scoring.definitions import DEFINITIONS


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    """sacreBLEU's folder of models: empty, and with no way to download one."""

    def offline(url, path):
        raise URLError("offline")

    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tokenizer_spm, "SACREBLEU_DIR", str(tmp_path))
    monkeypatch.setattr(tokenizer_spm, "download_file", offline)
    subwords._load.cache_clear()
    (tmp_path / "models").mkdir()
    return tmp_path / "models"


def published(metric, signature=None, testset="wmt18", system="a"):
    return Run(system, TestSet(testset), None, metric, score=45, signature=signature)


def assert_scores_as(name, tool):
    run = demo_runs()[-1]
    board = leaderboard([run], "en-de", name)
    assert board.runs[0].raw == tool.corpus_score(run.hypothesis, run.testset.references).score
    assert board.signatures[name].startswith(f"{name}|{tool.get_signature()}|")


@pytest.mark.parametrize(
    ("name", "tool"),
    [
        ("chrf++", CHRF(word_order=2)),
        ("chrf++:case=lc", CHRF(word_order=2, lowercase=True)),
        ("chrf:beta=1,eff=no,nc=4,space=yes", CHRF(4, beta=1, whitespace=True, eps_smoothing=True)),
        ("bleu:case=lc,tok=intl", BLEU(lowercase=True, tokenize="intl")),
        ("bleu:tok=ja-mecab", BLEU(tokenize="ja-mecab")),
        ("bleu:eff=yes,smooth=add-k[2.00]", BLEU(False, False, None, "add-k", 2, 4, True)),
        ("ter:asian=yes,case=mixed,norm=yes,punct=no", TER(True, True, True, True)),
    ],
)
def test_a_name_gives_sacrebleus_score_and_signature(name, tool):
    assert_scores_as(name, tool)


def test_spbleu_is_sacrebleus_with_the_model_in_its_folder(models):
    sentencepiece = pytest.importorskip("sentencepiece")
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(demo("posts.de")), model_writer=model, vocab_size=150, minloglevel=2
    )
    (models / "flores200sacrebleuspm").write_bytes(model.getvalue())
    assert_scores_as("spbleu", BLEU(tokenize="flores200"))


def test_a_missing_model_is_named_with_its_place():
    pytest.importorskip("sentencepiece")
    with pytest.raises(InputError, match=r"Download https.* save it as .*flores200sacrebleuspm"):
        leaderboard(demo_runs(), "en-de", "spbleu")


def test_only_outputs_need_sentencepiece(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentencepiece", None)
    cited = Run("cited", demo_testset("posts"), None, "spBLEU", score=40)
    assert leaderboard([cited], "en-de").runs[0].raw == 40
    with pytest.raises(InputError, match="pip install sentencepiece"):
        leaderboard(demo_runs(), "en-de", "spbleu")


def test_two_configurations_stand_in_one_board_and_spellings_are_one():
    cited = Run("cited", demo_testset("posts"), None, "BLEU:tok:intl|case:lc", score=40)
    board = leaderboard([*demo_runs(), cited], "en-de", ["bleu", "bleu:tok=intl,case=lc"])
    assert list(board.signatures) == ["bleu", "bleu:case=lc,tok=intl"]
    assert [run.metric for run in board.runs if run.system == "cited"] == ["bleu:case=lc,tok=intl"]


@pytest.mark.parametrize("name", ["spBLEU", "bleu:tok=intl"])
def test_other_tokens_get_the_atlas_effect_of_bleu_with_a_wider_interval(name):
    (plain,), (other,) = (leaderboard([published(m)], "en-de").runs for m in ("bleu", name))
    assert other.evidence == "atlas: wmt18"
    assert other.adjusted == pytest.approx(plain.adjusted, abs=0.01)
    assert other.high - other.low > 1.1 * (plain.high - plain.low)


def test_published_chrf_plus_plus_has_its_own_atlas_effect_and_no_note():
    named, signed, plain = (
        leaderboard([run], "en-de")
        for run in (published("chrF++"), published("chrf", "nc:6|nw:2"), published("chrf"))
    )
    assert named.runs[0].adjusted == signed.runs[0].adjusted != plain.runs[0].adjusted
    assert named.notes == []


def test_settings_in_a_name_count_as_a_signatures_do():
    assert leaderboard([published("bleu:tok=char")], "en-de").runs[0].shift == 0
    assert leaderboard([published("spbleu", testset="flores200-devtest")], "en-th").runs


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([published("bleu:token=intl")], "no option 'token'.*tok, case"),
        ([published("bleu:tok=14a")], "tok is 13a or intl"),
        ([published("bleu:tok=intl,tok=zh")], "two values"),
        ([published("spbleu:tok=13a")], "tok is flores101 or flores200"),
        ([published("chrf++", "nc:6|nw:0")], "means nw:2"),
        ([published("spbleu"), published("spbleu", "tok:flores101", system="b")], "different"),
    ],
)
def test_unknown_and_contradictory_settings_are_refused(runs, message):
    with pytest.raises(InputError, match=message):
        leaderboard(runs, "en-de")


def test_a_fit_computes_only_the_three_standard_metrics():
    assert [d.name for d in DEFINITIONS if d.make] == ["bleu", "chrf", "ter"]
