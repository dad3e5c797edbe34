"""Segments for a translator, within a budget of words."""

import json
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from samples import demo

from difficulty_metric import InputError, difficulty
from difficulty_metric.commands.budget import count_words, pick_within
from difficulty_metric.inputs.editions import find_pair

SOURCE = demo("manual.en") + demo("posts.en")
WORDS = sum(len(segment.split()) for segment in SOURCE)


def xliff(segments):
    units = [
        f'<trans-unit id="00{n}"><source>{escape(segment)}</source></trans-unit>'
        for n, segment in enumerate(segments)
    ]
    return [
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">',
        '<file original="help.html" source-language="en-US" target-language="de-DE"><body>',
        *units,
        "</body></file></xliff>",
    ]


@pytest.mark.parametrize(
    ("budget", "words"),
    [("20%", WORDS // 5), ("12,5 %", WORDS // 8), (50, 50), ("50 words", 50), ("9,000", WORDS)],
)
def test_the_picks_fill_the_budget_and_never_pass_it(budget, words):
    result = difficulty(iter(SOURCE), "en", budget=budget)
    rows = list(result.records())
    assert all(row["source"] == SOURCE[row["line"] - 1] for row in rows)
    assert words - 5 < sum(row["words"] for row in rows) == result.budget.picked_words <= words
    assert result.budget.random_error_share == result.budget.picked_words / WORDS
    assert result.budget.expected_error_share >= result.budget.random_error_share - 1e-9
    assert result.summary["segments"] == 60


@given(st.lists(st.tuples(st.floats(0.01, 9), st.integers(0, 30)), min_size=1), st.integers(1, 90))
def test_no_segment_that_still_fits_is_left_out(segments, budget):
    errors, words = map(np.array, zip(*segments, strict=True))
    rows = pick_within(budget, errors, words)
    left = budget - words[rows].sum()
    assert left >= 0
    assert len(set(rows)) == len(rows)
    assert all(count == 0 or count > left for count in np.delete(words, rows))


@pytest.mark.parametrize("budget", ["0.2", 0.2, "0", "0%", "120%", "-5", "many", "1.000", ""])
def test_a_budget_that_could_be_misread_is_refused(budget):
    with pytest.raises(InputError, match="such as 20%"):
        difficulty(SOURCE, "en", budget=budget)


def test_a_budget_that_buys_nothing_says_so():
    with pytest.raises(InputError, match="the shortest segment has 3"):
        difficulty(["Close the lid.", ""], "en", budget=2)


def test_the_sheet_has_the_picks_with_their_ids_as_text(cli, write, tmp_path):
    segments = ["=SUM(A1) is a formula", "It takes {0} hours.", *SOURCE]
    job, sheet = write("job.xlf", xliff(segments)), tmp_path / "picks.xlsx"
    printed = cli("difficulty", job, "--budget", "100%", "--sheet", sheet, "-f", "json").stdout
    picks = json.loads(printed)["segments"]
    header, *rows = load_workbook(sheet)["Segments"].rows
    cells = [dict(zip((title.value for title in header), row, strict=True)) for row in rows]
    assert [row["Id"].value for row in cells] == [f"00{pick['line'] - 1}" for pick in picks]
    assert [row["Source"].value for row in cells] == [segments[pick["line"] - 1] for pick in picks]
    assert {row[key].data_type for row in cells for key in ("Id", "Source")} == {"s"}
    assert {row["Document"].value for row in cells} == {"help.html"}


def test_the_sheet_never_replaces_its_input_or_cuts_a_segment(cli, write, tmp_path):
    sheet = tmp_path / "picks.xlsx"
    difficulty(SOURCE, "en", hardest=30).save_sheet(sheet)
    again = ["difficulty", f"{sheet}:Source", "-l", "en", "--hardest", 1, "--sheet", sheet]
    assert "is an input" in cli(*again, status=2).stderr
    with pytest.raises(InputError, match="32,767 characters"):
        difficulty(["word " * 9000], "en", hardest=1).save_sheet(sheet)


def test_on_wmt_a_fifth_of_the_words_has_more_than_a_fifth_of_the_mqm_errors(shared):
    data = find_pair(shared("wmt21.tedtalks"), "zh-en")
    errors = -np.nanmean(np.array(list(data.scores("mqm").values()), dtype=float), axis=0)
    picks = difficulty(data.source, "zh", budget="20%")
    assert picks.budget.total_words == sum(map(count_words, data.source)) > 10 * len(data.source)
    assert errors[picks.columns["line"] - 1].sum() > 0.22 * errors.sum()
