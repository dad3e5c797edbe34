"""The plots that `--plot` saves."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from difficulty_metric import leaderboard, read_runs, save
from difficulty_metric.report import plots
from difficulty_metric.report.fonts import USUAL_FONT, fonts_for

CHINESE = "百度翻译"
IN_NO_FONT = "\U00030000"
"""A rare Chinese character, from an extension that common fonts lack."""


@pytest.fixture
def board_with(write):
    """board_with(name, pairs) has a system of that name, on test sets that are only names."""

    def board(name, pairs=("en-de",)):
        rows = [f"{name},wmt22,chrf,60", "other,wmt22,chrf,55", "other,wmt21,chrf,52"]
        lines = [f"{pair},{row}" for pair in pairs for row in rows]
        return leaderboard(read_runs(write("s.csv", ["pair,system,testset,metric,score", *lines])))

    return board


@pytest.fixture
def chinese_font(needs):
    files = shutil.which("fc-list") and subprocess.check_output(["fc-list", ":charset=767e"])
    needs(files, "a Chinese font")


def test_several_pairs_give_the_overall_ranking_first(board_with, tmp_path):
    paths = save(board_with("_ours", ["en-cs", "en-de"]), plot=tmp_path / "f.svg")
    singly = [f"f-en-{to}-chrf-{kind}" for to in ("cs", "de") for kind in ("scores", "difficulty")]
    assert [path.stem for path in paths] == ["f", "f-chrf-pairs", *singly]
    overall, by_pair = (path.read_text(encoding="utf-8") for path in paths[:2])
    assert "overall" in overall and ">_ours<" in overall
    assert ">en-cs<" in by_pair and ">_ours<" in by_pair


def test_many_pairs_are_not_drawn_singly(board_with, tmp_path, monkeypatch):
    monkeypatch.setattr(plots, "MOST_PAIRS_DRAWN_SINGLY", 1)
    paths = save(board_with("ours", ["en-cs", "en-de"]), plot=tmp_path / "f.svg")
    assert [path.stem for path in paths] == ["f", "f-chrf-pairs"]


def test_a_test_set_without_segments_is_drawn(board_with, tmp_path):
    board = board_with("ours")
    board.testsets = [replace(testset, segment_shifts=np.array([])) for testset in board.testsets]
    _, difficulty = save(board, plot=tmp_path / "f.svg")
    text = difficulty.read_text(encoding="utf-8")
    assert ">wmt21<" in text and "segments" not in text


def test_european_scripts_need_only_the_usual_font():
    assert fonts_for("Größe, Ελλάδα, Яндекс") == ([USUAL_FONT], set())


def test_chinese_is_drawn_with_an_installed_font(board_with, chinese_font, needs, tmp_path):
    needs(shutil.which("pdffonts"), "pdffonts")
    board = board_with(CHINESE)
    path, _ = save(board, plot=tmp_path / "f.pdf")
    fonts = subprocess.check_output(["pdffonts", path], text=True).splitlines()[2:]
    assert [font for font in fonts if "DejaVu" not in font and "LastResort" not in font]
    assert not [note for note in board.notes if "font" in note]


@pytest.mark.parametrize(("suffix", "notes"), [("png", 1), ("pdf", 1), ("svg", 0)])
def test_a_character_in_no_font_gives_one_note(board_with, tmp_path, suffix, notes):
    listed = shutil.which("fc-list") and subprocess.check_output(["fc-list", ":charset=30000"])
    if listed:
        pytest.skip("a font here has the character")
    board = board_with(IN_NO_FONT)
    save(board, plot=tmp_path / f"f.{suffix}")
    assert sum("No installed font has U+30000" in note for note in board.notes) == notes
