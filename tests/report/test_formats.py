import csv
import io
import json
import re

import pytest
from samples import demo_runs

from difficulty_metric import InputError, leaderboard, render, save

NAMES = ["=1+1", "a|b_c <i>& $x^2$ 100% #1", "[1] \\input{x}\ttab\nline"]


@pytest.fixture(scope="module")
def board():
    runs = demo_runs()
    for run, name in zip(runs, [0, 1, 1, 2], strict=True):
        run.system = NAMES[name]
    return leaderboard(runs, "en-de", ["chrf", "ter"])


def test_json_keeps_names_and_numbers_exactly(board):
    assert json.loads(render(board, "json")) == board.to_dict()


def test_tsv_has_a_row_for_each_run_and_no_formula(board):
    rows = list(csv.DictReader(io.StringIO(render(board, "tsv")), delimiter="\t"))
    assert [float(row["adjusted"]) for row in rows] == [run.adjusted for run in board.runs]
    assert "'=1+1" in {row["system"] for row in rows}


def test_markdown_keeps_its_columns_and_has_no_markup_from_names(board):
    text = render(board, "markdown")
    rows = [line for line in text.splitlines() if line[:1] == "|"]
    assert {len(re.findall(r"(?<!\\)\|", row)) for row in rows} == {9}
    assert r"\<i\>" in text and "<i>" not in text


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")]
)
def test_plots_are_saved_in_the_format_of_their_name(board, tmp_path, suffix, start):
    paths = save(board, plot=tmp_path / f"fig.{suffix}")
    assert [p.stem for p in paths] == [
        "fig",
        "fig-chrf-difficulty",
        "fig-ter-scores",
        "fig-ter-difficulty",
    ]
    assert all(path.read_bytes().startswith(start) for path in paths)


def test_exported_score_files_have_one_word_a_name_and_higher_is_better(board, tmp_path):
    save(board, export=tmp_path)
    folder = tmp_path / "metric-scores" / "en-de"
    rows = [line.split() for line in (folder / "adj_ter-refA.sys.score").read_text().splitlines()]
    assert [float(score) for _, score in rows] == [
        -s.adjusted for s in board.systems if s.metric == "ter"
    ]


def test_an_unknown_format_is_refused_with_the_choices(board):
    with pytest.raises(InputError, match=r"no format 'csv'. Choose from: text"):
        render(board, "csv")
