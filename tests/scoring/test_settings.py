"""A metric's settings: in signatures, in sacreBLEU's objects, and for languages without spaces."""

import pytest
from sacrebleu import BLEU, CHRF, TER
from samples import demo, demo_runs, demo_testset

from difficulty_metric import InputError, Run, TestSet, adjust, leaderboard
from difficulty_metric.integrations.sacrebleu import AdjustedBLEU
from difficulty_metric.scoring.signature import Signature

SOURCE = [f"The train to the city leaves from platform {n} this evening." for n in range(30)]
THAI_WORDS = [f"รถไฟ ไป เมือง ออก จาก ชานชาลา {n} เย็น นี้" for n in range(30)]
THAI = [segment.replace(" ", "") for segment in THAI_WORDS]


def beside_an_output(metric, signature):
    cited = Run("cited", demo_testset("posts"), None, metric, score=40, signature=signature)
    return leaderboard([demo_runs()[-1], cited], "en-de", metric)


@pytest.mark.parametrize("tool", [BLEU(), CHRF(word_order=2), TER(normalized=True)])
def test_short_and_long_keys_state_the_same(tool):
    tool.corpus_score(["a"], [["a"]])
    short, long = (Signature.parse(tool.get_signature().format(short)) for short in (True, False))
    assert short.settings == long.settings


@pytest.mark.parametrize(
    ("metric", "signature"),
    [
        ("bleu", "BLEU+case.mixed+lang.en-de+numrefs.1+smooth.exp+tok.13a+version.1.5.1"),
        ("bleu", "BLEU+c.mixed+l.en-de+#.1+s.exp+t.wmt14/full+tok.13a+v.1.4.2 = 40.0 60/45"),
        ("chrf", "chrF2+case.mixed+numchars.6+numrefs.1+space.False+tok.13a+version.1.4.2"),
        ("ter", "TER+tok.tercom-nonorm-punct-noasian-uncased+version.1.5.1"),
    ],
)
def test_the_default_settings_pass_in_version_1s_form(metric, signature):
    assert len(beside_an_output(metric, signature).runs) == 2


@pytest.mark.parametrize(
    ("metric", "signature", "field"),
    [
        ("bleu", "BLEU+case.lc+numrefs.1+tok.13a", "case:lc"),
        ("bleu", "BLEU+c.mixed+#.4+tok.13a", "nrefs:4"),
        ("bleu", "#:1|c:mixed|s:none|v:2.0.0", "smooth:none"),
        ("chrf", "chrF2|#:1|nc:6|s:yes", "space:yes"),
        ("chrf", "chrF2+n.4+s.false+v.1.5.1", "nc:4"),
        ("ter", "#:1|c:lc|t:tercom|nr:yes", "norm:yes"),
        ("ter", "TER+tok.tercom-nonorm-nopunct-noasian-uncased", "punct:no"),
    ],
)
def test_other_settings_are_refused_in_any_spelling(metric, signature, field):
    with pytest.raises(InputError, match=field):
        beside_an_output(metric, signature)


@pytest.mark.parametrize("signature", ["nrefs:1|tok:char", "BLEU+numrefs.1+tok.char"])
def test_published_character_bleu_does_not_get_word_bleus_shift(signature):
    run = Run("a", demo_testset("posts"), None, "bleu", score=60, signature=signature)
    board = leaderboard([run], "en-de")
    assert board.runs[0].shift == 0
    assert f"no bleu with the settings {signature}" in " ".join(board.notes)


@pytest.mark.parametrize(("tool", "name"), [(BLEU(), "bleu"), (CHRF(), "chrf"), (TER(), "ter")])
def test_a_sacrebleu_object_gives_what_its_name_does(tool, name):
    by_name = leaderboard(demo_runs(), "en-de", name).runs
    assert leaderboard(demo_runs(), "en-de", tool).runs == by_name
    assert leaderboard(demo_runs(), "en-de", [tool]).runs == by_name


def test_a_sacrebleu_object_keeps_its_settings():
    tool = CHRF(word_order=2)
    output, references = demo("posts.fluent"), [demo("posts.de")]
    result = adjust(
        demo("posts.en"), "en-de", hypothesis=output, references=references, metric=tool
    )
    assert result.raw == tool.corpus_score(output, references).score


@pytest.mark.parametrize(
    ("metrics", "message"), [(BLEU, "not a metric"), ([CHRF(), CHRF(beta=1)], "called chrf")]
)
def test_what_is_not_one_metric_a_name_is_refused(metrics, message):
    with pytest.raises(InputError, match=message):
        leaderboard(demo_runs(), "en-de", metrics)


def test_word_metrics_are_refused_for_thai_everywhere(cli, write):
    testset = TestSet("t", SOURCE, [THAI])
    for attempt in (
        lambda: leaderboard([Run("a", testset, THAI)], "en-th", "bleu"),
        lambda: leaderboard([Run("a", testset, THAI)], "en-th", "ter"),
        lambda: adjust(SOURCE, "en-th", metric="bleu", score=12),
        lambda: AdjustedBLEU(SOURCE, "en-th").corpus_score(THAI, [THAI]),
    ):
        with pytest.raises(InputError, match=r"cannot cut Thai.*chrF.*char"):
            attempt()
    thai = write("thai", THAI)
    flags = ["-l", "en-th", "--source", write("source", SOURCE), "--adjust"]
    assert "cannot cut Thai" in cli("sacrebleu", thai, "-i", thai, *flags, status=2).stderr


@pytest.mark.parametrize(
    ("metric", "text"), [("chrf", THAI), (BLEU(tokenize="char"), THAI), ("bleu", THAI_WORDS)]
)
def test_thai_is_scored_by_characters_or_when_already_cut(metric, text):
    result = adjust(SOURCE, "en-th", hypothesis=text, references=[text], metric=metric)
    assert result.raw == pytest.approx(100)


@pytest.mark.parametrize(
    ("language", "name", "segment"),
    [
        ("yue", "Cantonese", "去市區嘅火車今晚喺{}號月台開出。"),
        ("bo", "Tibetan", "མེ་འཁོར་{}་དོ་དགོང་འགྲོ།"),
    ],
)
def test_word_bleu_is_refused_for_other_scripts_without_spaces(language, name, segment):
    text = [segment.format(n) for n in range(30)]
    with pytest.raises(InputError, match=f"cannot cut {name}"):
        adjust(SOURCE, f"en-{language}", hypothesis=text, references=[text], metric="bleu")


def test_the_chinese_tokenizer_serves_cantonese_but_not_thai():
    text, tool = [f"去市區嘅火車今晚喺{n}號月台開出。" for n in range(30)], BLEU(tokenize="zh")
    result = adjust(SOURCE, "en-yue", hypothesis=text, references=[text], metric=tool)
    assert result.raw == pytest.approx(100)
    with pytest.raises(InputError, match="cannot cut Thai"):
        adjust(SOURCE, "en-th", hypothesis=THAI, references=[THAI], metric=tool)
