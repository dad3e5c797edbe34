"""Finished tables, the paragraph, and the text tables' direct results and changes."""

import json
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from samples import demo, demo_runs

from difficulty_metric import InputError, Run, TestSet, adjust, leaderboard, render
from difficulty_metric.report.rows import Change, DirectComparison, Outlier

HOSTILE = [
    "a|b_c <i>& $x^2$ 100% #1",
    "[1] \\input{x}\ttab\nline",
    "(x) *y* a--b !`",
    "Яндекс 系统 ðą 🙂",
    "Économie Øl",
    "W" * 120,
]


def published(scores, **options):
    """From rows of a system, a pair, a test set and its BLEU."""
    runs = [Run(s, TestSet(t, pair=p), None, "bleu", score=score) for s, p, t, score in scores]
    return leaderboard(runs, **options)


@pytest.fixture
def two_pairs():
    scores = {"top": 45.0, "close": 44.9, "middle": 35.0, "last": 20.0}
    rows = [(s, p, "wmt18", score) for s, score in scores.items() for p in ("en-de", "de-en")]
    return published([*rows, ("partial", "en-de", "wmt18", 10.0)])


def markdown_rows(board):
    lines = [line for line in render(board, "markdown").splitlines() if line[:1] == "|"]
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in lines]


@pytest.fixture
def compiled(needs, tmp_path):
    """The text of the PDF, from a plain article in which everything fits its page."""
    needs(shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex and pdftotext")

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-500:]
        return done.stdout

    def compile_result(result):
        start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        source = f"{start}\n{render(result, 'latex')}\\end{{document}}"
        (tmp_path / "t.tex").write_text(source, encoding="utf-8")
        log = run("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex")
        assert not re.findall("Overfull.*|Float too large.*|multiply defined", log)
        return run("pdftotext", "-layout", "t.pdf", "-")

    return compile_result


def test_systems_by_pairs_have_the_best_group_in_bold_with_marks_and_dashes(two_pairs):
    header, _, *rows = markdown_rows(two_pairs)
    assert header[2::2] == ["Overall raw", "de-en raw", "en-de raw"]
    assert [row[:2] for row in rows] == [
        ["1-2", "top"],
        ["1-2", "close"],
        ["3", "middle"],
        ["4", "last"],
        ["", "partial"],
    ]
    assert [row[1] for row in rows if "**" in row[3]] == ["top", "close"]
    assert [row[1] for row in rows if "†" in row[3]] == ["close", "middle"]
    assert rows[-1][2:7] == ["\N{EN DASH}"] * 4 + ["10.0"]
    top = two_pairs.overall[0]
    margin = max(top.high - top.adjusted, top.adjusted - top.low)
    assert rows[0][2:4] == ["45.0", f"**{top.adjusted:.1f}** ±{margin:.1f}"]


def test_bold_and_caption_follow_the_correction():
    rows = [(f"s{n}", "en-de", "wmt18", 30 - n / 10) for n in range(25)]
    holm, plain = (published(rows, correction=name) for name in ("holm", "none"))
    assert render(holm, "markdown").count("**") > render(plain, "markdown").count("**")
    assert "Holm" in holm.paper().tables[0].caption and "Holm" in render(holm)
    for format in ("text", "markdown", "latex"):
        assert "not corrected" in render(plain, format) and "Holm" not in render(plain, format)


def test_the_lowest_error_rate_is_bold():
    scores = {"good": 30, "bad": 70}
    runs = [Run(s, TestSet("wmt18"), None, "ter", score=ter) for s, ter in scores.items()]
    board = leaderboard(runs, "en-de")
    assert [row[1] for row in markdown_rows(board) if "**" in row[3]] == ["good"]
    assert "lower is better" in board.paper().tables[0].caption


def test_one_pair_goes_by_test_sets_and_several_do_on_request(two_pairs):
    header, *_ = markdown_rows(leaderboard(demo_runs(), "en-de", "chrf"))
    assert header[2::2] == ["All raw", "manual raw", "posts raw"]
    two_pairs.columns = "testsets"
    titles = [table.title for table in two_pairs.paper().tables]
    assert titles == ["BLEU overall", "BLEU for de-en", "BLEU for en-de"]
    two_pairs.columns = "systems"
    with pytest.raises(InputError, match="pairs or testsets"):
        render(two_pairs, "latex")


def test_the_command_takes_the_columns(cli, sample):
    options = ["-l", "en-de", "-f", "markdown", "--columns", "pairs"]
    assert "| en-de raw |" in cli("leaderboard", sample / "published.csv", *options).stdout


def test_hostile_names_compile_and_stay_readable(compiled):
    testsets = [TestSet("wmt18"), TestSet("Тест_" * 9, demo("posts.en"), [demo("posts.de")])]
    runs = [Run(s, testset, None, "bleu", score=30) for s in HOSTILE for testset in testsets]
    board = leaderboard(runs, "en-de")
    text = compiled(board)
    assert "100% #1" in text and "\\input{x} tab line" in text and "[U+7CFB]" in text
    assert "no font for Яндекс 系统" in render(board, "latex")


def test_a_wide_and_long_table_is_cut_into_parts_that_lose_no_score(compiled):
    pairs = [f"en-{target}" for target in ("de", "cs", "ru", "fi", "tr", "et")]
    rows = [(f"system{n}x", pair, "wmt18", 10 + n / 2) for n in range(60) for pair in pairs]
    lines = [line for line in compiled(published(rows)).splitlines() if "system" in line]
    for n in range(60):
        assert sum(line.count("±") for line in lines if f"system{n}x" in line) == len(pairs) + 1


def test_another_result_is_a_plain_table_with_no_paragraph():
    run = demo_runs()[0]
    result = adjust(run.testset.source, "en-de", metric="bleu", score=30)
    assert "\\begin{tabular}" in render(result, "latex")
    assert "table*" not in render(result, "latex")


def test_the_paragraph_states_only_what_was_done(two_pairs):
    own = leaderboard(demo_runs(), "en-de", "chrf++", relative_to="posts").paragraph()
    for fact in ("chrF++ (nrefs:1|", "nw:2", "on posts.", "surface estimator", "through baseline"):
        assert fact in own
    assert "no figure for manual and posts" in own and "looked up" not in own

    known = two_pairs.paragraph()
    assert "wmt18 was looked up" in known and "averages de-en and en-de" in known
    assert not re.search("estimator|linked|probe|outlier", known)
    assert json.loads(render(two_pairs, "json"))["paragraph"] == known
    assert render(two_pairs, "markdown").endswith(f"{known}\n")


def test_the_paragraph_names_the_model_behind_a_short_name():
    board = leaderboard([Run("a", TestSet("wmt18"), None, "COMET", score=0.8)], "en-de")
    assert board.paragraph().startswith("We report comet (comet-22).")


def test_the_paragraph_names_a_probe_and_the_metric_of_an_outlier():
    board = leaderboard(demo_runs(), "en-de")
    board.signatures = {m: f"{s}|probe:t5-small" for m, s in board.signatures.items()}
    board.outliers = [
        Outlier(system="fluent", testset="posts", pair="en-de", metric="chrf", message="")
    ]
    assert ". The probe t5-small " in board.paragraph()
    assert re.search(r"For chrF, [^.]*outliers[^.]*: fluent on posts\.", board.paragraph())
    assert ["‡" in table.caption for table in board.paper().tables] == [False, True]


def test_a_clear_direct_result_stands_beside_a_tie_and_a_large_board_stays_short():
    board = published([(f"s{n}", "en-de", "wmt18", 30) for n in range(12)])
    assert "Direct" not in render(board)
    direct = DirectComparison(testsets=1, difference=1.5, low=0.5, high=2.5, p=0.004)
    board.comparisons[7] = replace(board.comparisons[7], direct=direct)
    row = r"tie +1 +1\.5 +0\.5 +2\.5 +0\.004"
    assert len(re.findall(row, render(board))) == 1
    board.comparisons = [replace(comparison, direct=direct) for comparison in board.comparisons]
    assert len(re.findall(row, render(board))) == 10
    assert "10 of the 66" in render(board)


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_changes_are_shown(two_pairs, format):
    two_pairs.changes = [Change(kind="system", pair="en-de", metric="bleu", message="top is new.")]
    assert "top is new." in render(two_pairs, format)
