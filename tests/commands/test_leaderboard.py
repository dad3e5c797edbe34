import json
import re
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import sacrebleu
from samples import demo, demo_runs, demo_testset

from difficulty_metric import InputError, Run, TestSet, adjust, leaderboard, read_runs, render
from difficulty_metric.inputs.editions import find_pair

FRENCH = [
    f"Veuillez {verb} la machine à café avant de commencer, et gardez cette notice avec vous."
    for verb in ["nettoyer", "brancher", "vérifier", "éteindre", "ouvrir", "remplir"] * 5
]


def scored(system, name, metric, level, spread, seed=0):
    scores = level + spread * np.random.default_rng(seed).normal(size=30)
    return Run(system, demo_testset(name), metric=metric, scores=scores)


def order(board):
    return [system.system for system in board.systems]


@pytest.mark.parametrize("metric", ["bleu", "chrf", "ter"])
def test_an_anchor_puts_right_the_ranking_that_raw_scores_get_wrong(metric):
    board = leaderboard(demo_runs(), "en-de", metric)
    assert order(board) == ["fluent", "baseline", "wordwise"]
    tool = {"bleu": sacrebleu.BLEU, "chrf": sacrebleu.CHRF, "ter": sacrebleu.TER}[metric]()
    for run in board.runs:
        output, reference = demo(f"{run.testset}.{run.system}"), demo(f"{run.testset}.de")
        assert run.raw == tool.corpus_score(output, [reference]).score
        assert run.low < run.adjusted < run.high
        assert (run.shift > 0) == ((run.testset == "posts") != (metric == "ter"))
    assert "evidence:estimator+anchors" in board.signatures[metric]
    assert list(board.to_frame()["adjusted"]) == [run.adjusted for run in board.runs]


def test_a_single_run_gets_what_the_flag_gives():
    (run,) = leaderboard(demo_runs()[:1], "en-de", "chrf").runs
    flag = adjust(
        demo("manual.en"),
        "en-de",
        hypothesis=demo("manual.wordwise"),
        references=[demo("manual.de")],
    )
    assert (flag.adjusted, flag.low, flag.high) == pytest.approx((run.adjusted, run.low, run.high))


def test_relative_to_leaves_that_test_sets_scores_raw():
    board = leaderboard(demo_runs(), "en-de", "chrf", relative_to="posts")
    assert [run.shift == 0 for run in board.runs] == [run.testset == "posts" for run in board.runs]
    assert "scale:posts" in board.signatures["chrf"]


def test_identical_systems_differ_by_nothing():
    runs = demo_runs()
    runs.append(Run("twin", runs[-1].testset, runs[-1].hypothesis))
    board = leaderboard(runs, "en-de")
    twins = [c for c in board.comparisons if {c.a, c.b} == {"twin", "fluent"}]
    assert [(c.difference, c.p, c.tie) for c in twins] == [(0, 1, True)] * 2
    assert {s.rank for s in board.systems if s.system in ("twin", "fluent")} == {1}


def test_a_published_number_gets_the_shift_of_its_output_and_an_interval():
    runs = demo_runs()
    full = next(r for r in leaderboard(runs, "en-de", "bleu").runs if r.system == "fluent")
    runs[-1] = Run("fluent", runs[-1].testset, metric="BLEU", score=full.raw)
    cited = next(r for r in leaderboard(runs, "en-de", "bleu").runs if r.system == "fluent")
    assert cited.adjusted == pytest.approx(full.adjusted)
    assert cited.low < 0.8 * cited.adjusted


def test_a_published_number_without_its_reference_gets_no_shift_as_the_source_does_not_help():
    result = adjust(demo("posts.en"), "en-de", metric="chrf", score=50)
    assert result.shift == 0 and "source alone did not help" in result.notes[0]
    assert result.shift_margin > 10


def test_a_tie_is_shown_with_the_run_that_would_narrow_it():
    wordwise, *_, fluent = demo_runs()
    board = leaderboard([wordwise, fluent], "en-de", "chrf")
    assert [(s.rank_low, s.rank_high) for s in board.systems] == [(1, 2)] * 2
    assert "to narrow it most, run" in render(board)


def test_an_anchor_that_is_broken_on_one_test_set_hardly_counts():
    wordwise, good, _, fluent = demo_runs()
    broken = Run("baseline", fluent.testset, [""] * 30)
    alone, linked = (
        next(r for r in leaderboard(runs, "en-de", "chrf").runs if r.system == "fluent")
        for runs in ([wordwise, fluent], [wordwise, good, broken, fluent])
    )
    assert linked.low < alone.adjusted < linked.high


def test_a_pair_without_a_standard_is_compared_within_the_table():
    """Scots and Swiss German are beyond the language check, so the demo's texts pass for them."""
    board = leaderboard(demo_runs(), "sco-gsw", "chrf")
    assert order(board) == ["fluent", "baseline", "wordwise"]
    assert "scale:mean" in board.signatures["chrf"]
    assert any("no standard test set for sco-gsw" in note for note in board.notes)


def test_a_language_that_cannot_be_read_gets_no_shift_and_a_wide_interval():
    texts = {"hypothesis": demo("posts.fluent"), "references": [demo("posts.de")]}
    unread = adjust(demo("posts.en"), "sco-gsw", **texts)
    assert unread.shift == 0 and "cannot read 'sco'" in " ".join(unread.notes)
    assert unread.high / unread.low > 1.7
    assert "cannot read 'gsw'" in " ".join(adjust(demo("posts.en"), "en-gsw", **texts).notes)


def test_a_calibration_of_format_1_keeps_its_own_scale_and_invents_no_level():
    own = {"estimator": Path(__file__).parents[1] / "calibration" / "format-1.json"}
    texts = {"hypothesis": demo("posts.fluent"), "references": [demo("posts.de")]}
    assert not re.search(
        "atlas|flores", adjust(demo("posts.en"), "en-de", **texts, **own).signature
    )
    with pytest.raises(InputError, match="Only a comparison between two test sets"):
        adjust(demo("posts.en"), "sco-gsw", **texts, **own)


@pytest.mark.parametrize("metric", ["metricx-23", "MQM"])
def test_counts_of_errors_give_the_same_board_plain_or_negated(metric):
    table = [("a", "posts", 6), ("b", "manual", 4), ("x", "posts", 9), ("x", "manual", 3)]
    plain, negated = (
        leaderboard(
            [scored(s, t, metric, sign * level, sign * 0.8) for s, t, level in table], "en-de"
        )
        for sign in (1, -1)
    )
    assert order(plain) == order(negated) == ["a", "x", "b"]
    assert [s.adjusted for s in plain.systems] == pytest.approx(
        [-s.adjusted for s in negated.systems]
    )
    assert not plain.higher_is_better[metric]


def test_an_unknown_metric_has_any_range_and_the_direction_that_the_user_gives():
    runs = [scored("a", "posts", "mine", -400, 50), scored("b", "posts", "mine", 900, 50, 1)]
    board = leaderboard(runs, "en-de", lower_is_better=["Mine"])
    assert order(board) == ["a", "b"]
    assert all(run.high - run.low > 90 for run in board.runs)
    assert "has no mine" in board.notes[0]


def test_an_unknown_metric_gets_a_shrunk_slope_from_its_own_scores(shared):
    runs = read_runs(shared("wmt23"), "zh-en", by="domain")
    mine = [
        Run(r.system, r.testset, None, "mine", r.scores) for r in runs if r.metric == "MetricX-23"
    ]
    own = [run for run in mine if run.system == "ONLINE-B"]
    apart = [Run(run.testset.name, run.testset, None, "mine", run.scores) for run in own]
    board = leaderboard(apart, "zh-en")
    assert "slope comes from your segment scores" in board.notes[0]
    assert np.std([r.adjusted for r in board.runs]) < np.std([r.raw for r in board.runs])


def test_comet_times_100_is_divided_with_a_note():
    board, plain = (
        leaderboard([scored("a", "posts", "comet", 0.85 * factor, 0.05 * factor)], "en-de")
        for factor in (100, 1)
    )
    assert "divided by 100 for a on posts" in board.notes[0]
    assert board.notes[1:] == plain.notes
    for key in ("raw", "adjusted", "low", "high"):
        assert getattr(board.runs[0], key) == pytest.approx(getattr(plain.runs[0], key))


def test_where_the_estimator_does_not_help_the_shift_is_zero_and_the_output_says_so():
    found = adjust(demo("posts.en"), "en-de", metric="da", scores=[70, 80] * 15)
    assert (found.adjusted, found.shift) == (75, 0)
    assert found.shift_margin > 5
    assert "did not help" in found.notes[0]
    assert "evidence:none" in found.signature


def test_unscored_segments_are_left_out_and_counted():
    scores = [None] * 10 + [-1.0, -4.0] * 10
    board = leaderboard([Run("a", demo_testset("posts"), metric="mqm", scores=scores)], "en-de")
    part = TestSet("posts", demo("posts.en")[10:], [demo("posts.de")[10:]])
    (alone,) = leaderboard([Run("a", part, metric="mqm", scores=scores[10:])], "en-de").runs
    assert (board.runs[0].raw, board.runs[0].segments) == (-2.5, 20)
    # The kind of text is judged from the whole test set.
    assert board.runs[0].adjusted == pytest.approx(alone.adjusted, rel=0.01)
    assert "20 of its 30" in board.notes[0]


@pytest.mark.parametrize(
    ("reference", "suspect_on", "is_anchor"),
    [("refA", {"news", "user_review"}, True), ("refB", {"news"}, False)],
    ids=["suspect on both", "suspect on one"],
)
def test_a_system_that_a_reference_was_edited_from_links_only_equally_suspect_test_sets(
    shared, reference, suspect_on, is_anchor
):
    apart = [
        Run(r.system if r.system == "ONLINE-B" else f"{r.system} {domain}", r.testset, r.hypothesis)
        for domain, name in (("news", "refA"), ("user_review", reference))
        for r in read_runs(shared("wmt23"), "he-en", by="domain", reference=name)
        if r.hypothesis and r.testset.name == domain
    ]
    board = leaderboard(apart, "he-en", "chrf")
    named = {(found["system"], found["testset"]) for found in board.suspect_references}
    assert named == {("ONLINE-B", testset) for testset in suspect_on}
    assert ("anchor" in board.signatures["chrf"]) == is_anchor


@pytest.mark.parametrize(
    "odd",
    [[""], ["😀😀", "?!", "https://example.org/a?b=c", ""], ["x " * 50_000], ["字" * 100_000]],
    ids=["empty", "symbols", "long", "long Han"],
)
@pytest.mark.parametrize("alone", [True, False])
def test_odd_segments_are_scored_with_finite_numbers(odd, alone):
    source, reference, output = (
        odd + demo(f"posts.{n}") * (not alone) for n in ("en", "de", "fluent")
    )
    testset = TestSet("odd", source, [reference])
    runs = [Run("a", testset, output), Run("b", testset, [""] * len(output)), *demo_runs()[:2]]
    board = leaderboard(runs, "en-de", ["bleu", "chrf", "ter"])
    assert all(0 <= run.low <= run.adjusted <= run.high for run in board.runs)
    assert json.loads(render(board, "json"))["runs"]


def test_a_few_lines_or_strange_text_get_a_bounded_shift_a_wider_interval_and_a_note(shared):
    data = find_pair(shared("wmt23"), "en-cs")
    source, (reference,), output = (
        data.source,
        data.testset().references,
        data.outputs()["ONLINE-B"],
    )

    def on(lines, references=reference):
        texts = {"hypothesis": output[lines], "references": [references[lines]]}
        return adjust(source[lines], "en-cs", atlas="none", **texts)

    letter_spaced = [" ".join(segment) for segment in reference]
    whole, few, strange = on(slice(None)), on(slice(3)), on(slice(None), letter_spaced)
    assert not whole.notes
    assert "Only 3 segments" in few.notes[0]
    assert "outside the range" in strange.notes[0]
    assert strange.adjusted < 1.5 * strange.raw
    assert min(few.high / few.low, strange.high / strange.low) > 1.1 * whole.high / whole.low


def test_decomposed_accents_keep_the_raw_score_and_the_features_and_get_a_note():
    source, reference, output = demo("manual.en"), demo("manual.de"), demo("manual.baseline")
    loose = [unicodedata.normalize("NFD", segment) for segment in reference]
    usual, found = (
        adjust(source, "en-de", hypothesis=output, references=[r]) for r in (reference, loose)
    )
    assert found.raw == sacrebleu.corpus_chrf(output, [loose]).score < usual.raw
    assert found.adjusted / found.raw == pytest.approx(usual.adjusted / usual.raw, abs=0.01)
    assert "decomposed" in " ".join(found.notes)


def test_an_anchor_that_is_spelled_in_two_ways_gets_a_note():
    runs = demo_runs()
    runs[1].system = "Baseline"
    assert "'Baseline' and 'baseline' count as two" in leaderboard(runs, "en-de").notes[0]


def test_an_output_that_copies_the_source_is_scored_with_a_note():
    board = leaderboard([Run("lazy", demo_testset("posts"), demo("posts.en"))], "en-de")
    assert "lazy on posts mostly copies the source." in board.notes


@pytest.mark.parametrize(("pair", "tokenizer"), [("en-zh_CN", "zh"), ("ENG-jpn", "ja-mecab")])
def test_the_target_language_picks_the_tokenizer(pair, tokenizer):
    run = Run("a", TestSet("t", ["I like cats."], [["猫が好きです。"]]), ["猫は好きです。"])
    assert f"tok:{tokenizer}" in leaderboard([run], pair, "bleu").signatures["bleu"]


def refusals():
    manual, posts, output = demo_testset("manual"), demo_testset("posts"), demo("manual.baseline")
    good = Run("a", manual, output)
    two = TestSet("two", posts.source, [demo("posts.de"), demo("posts.fluent")])
    yield "two runs of bleu", [good, Run("a", manual, output)]
    yield "two sources", [good, Run("b", TestSet("manual", posts.source, posts.references), output)]
    yield "nrefs:1 .* nrefs:2", [good, Run("b", two, output)]
    yield (
        "tok:13a .* tok:intl",
        [good, Run("b", posts, None, "bleu", score=30, signature="BLEU|tok:intl")],
    )
    yield "mean of segment scores", [good, Run("b", posts, None, "bleu", [30] * 30)]
    yield (
        "looks like 'de'.* like 'fr'",
        [good, Run("b", TestSet("fr", posts.source, [FRENCH]), FRENCH)],
    )
    yield "needs? a reference", [Run("a", TestSet("t", posts.source), output)]
    yield "one sign", [scored("a", "posts", "mqm", 5, 1), scored("b", "posts", "mqm", -5, 1)]
    yield "which way it points", [scored("a", "posts", "mqm", 95, 1)]
    yield "must come from segment scores", [Run("a", posts, metric="mine", score=3)]
    yield "between 0 and 100", [Run("a", posts, metric="bleu", score=312)]
    yield "limit of 500", [Run(str(n), posts, metric="bleu", score=3) for n in range(501)]
    yield "no runs", []
    yield "list of Run", ["runs.csv"]


@pytest.mark.parametrize(
    ("message", "runs"), list(refusals()), ids=lambda x: x if isinstance(x, str) else ""
)
def test_what_cannot_be_compared_is_refused_with_the_reason(message, runs):
    with pytest.raises(InputError, match=message):
        leaderboard(runs, "en-de")


@pytest.mark.parametrize(
    ("message", "arguments"),
    [
        ("source of the test set must be a list", {"source": "one string"}),
        ("flat list", {"references": ["x", "y", "z"]}),
        ("each a list of 3 strings", {"references": [["x"], ["y"], ["z"]]}),
        ("has 2 lines but .* has 3", {"hypothesis": ["x", "y"]}),
        ("item 2 is NoneType", {"hypothesis": ["x", None, "y"]}),
        ("exactly one", {"score": 3}),
        ("not a finite number", {"hypothesis": None, "scores": [1, float("nan"), 2]}),
        ("not a language", {"pair": "english-german"}),
        ("limit of 200,000", {"hypothesis": ["x", "y", "z" * 200_001]}),
        ("work in any language", {"pair": "cs-uk", "estimator": "linguistic"}),
    ],
)
def test_bad_arguments_get_the_expected_shape(message, arguments):
    good = {"source": [*"abc"], "pair": "en-de", "hypothesis": [*"xyz"], "references": [[*"xyz"]]}
    with pytest.raises(InputError, match=message):
        adjust(**good | arguments)
