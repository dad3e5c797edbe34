"""Inline tags and placeholders neither lift a score nor make a segment hard."""

from html import escape

import pytest
from exports import delimited, save, unit, with_header, workbook, xliff_1
from sacrebleu import corpus_chrf
from samples import demo

from difficulty_metric import Run, difficulty, leaderboard, read_lines
from difficulty_metric.inputs.aligned import read_texts
from difficulty_metric.inputs.markup import without_markup

ROWS = list(zip(*(demo(f"posts.{name}") for name in ("en", "de", "baseline")), strict=True))
AS_TEXT = '<span class="note-title">{}</span> {{user_name}} {} %1$s<br/>'
AS_ELEMENTS = '<bpt id="1">&lt;b></bpt>{}<ept id="1">&lt;/b></ept> <x id="2"/> <g id="3">{}</g>'


def half_tagged(pattern, written=str):
    """The rows, with tags around the words of every second one."""
    return [
        [pattern.format(*written(s).split(" ", 1)) if number % 2 else written(s) for s in row]
        for number, row in enumerate(ROWS)
    ]


def as_xliff(rows):
    return xliff_1(*(unit(number, *row) for number, row in enumerate(rows)))


def plain_files(write, rows):
    return [write(f"{n}.txt", text) for n, text in enumerate(zip(*rows, strict=True))]


def scored(source, reference, output):
    texts = read_texts(source, [reference], [output], pair="en-de")
    board = leaderboard([Run("a", texts.testset("t"), texts.outputs[0])], metrics="chrf")
    return board.runs[0], board.notes


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlf", lambda: as_xliff(half_tagged(AS_ELEMENTS, escape))),
        ("a.xlf", lambda: as_xliff(map(escape, row) for row in half_tagged(AS_TEXT))),
        ("a.csv", lambda: delimited(with_header(half_tagged("{{1>{}<1}} {{2}} {}")))),
        ("a.xlsx", lambda: workbook(Sheet=with_header(half_tagged(AS_TEXT)))),
    ],
)
def test_tagging_half_the_segments_changes_no_score_and_no_difficulty(
    tmp_path, write, name, content
):
    path = save(tmp_path / name, content())
    assert scored(path, path, path)[0] == scored(*plain_files(write, ROWS))[0]
    hardest = difficulty(read_lines(path, role="source"), "en", hardest=10)
    assert hardest.to_dict() == difficulty(demo("posts.en"), "en", hardest=10).to_dict()


def test_an_output_in_plain_text_loses_nothing_for_the_tags_that_it_copied(tmp_path, write):
    path = save(tmp_path / "a.xlf", as_xliff(half_tagged(AS_ELEMENTS, escape)))
    output = write("out.txt", [row[2] for row in half_tagged(AS_ELEMENTS)])
    assert scored(path, path, output)[0] == scored(*plain_files(write, ROWS))[0]


def test_plain_text_keeps_sacrebleus_score_with_a_note_that_tags_lift_it(write):
    _, reference, output = zip(*half_tagged(AS_TEXT), strict=True)
    clean, clean_notes = scored(*plain_files(write, ROWS))
    run, notes = scored(*plain_files(write, half_tagged(AS_TEXT)))
    assert run.raw == pytest.approx(corpus_chrf(output, [reference]).score)
    assert run.raw > clean.raw + 5
    assert any("lift the scores" in note for note in set(notes) - set(clean_notes))


def test_tags_in_plain_text_make_no_segment_hard():
    tagged = difficulty([row[0] for row in half_tagged(AS_TEXT)], "en").to_dict()
    assert tagged == difficulty(demo("posts.en"), "en").to_dict()


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ("Un<b>believ</b>able", "Unbelievable"),
        ("First line<br>second line", "First line second line"),
        ("Hi {{ name }}, you owe ${total} or %.2f.", "Hi, you owe or."),
        ("%1 of %2 files", "of files"),
        ("共%d个文件", "共个文件"),
        ("[1}Bold{2] and <5>more</5>", "Bold and more"),
    ],
)
def test_markup_leaves_the_words_as_a_reader_sees_them(segment, text):
    assert without_markup(segment) == text


@pytest.mark.parametrize(
    "segment",
    [
        "3 < 4 and 5 > 2, I <3 you",
        "Up 5% since May, 100%ig sicher, a 20 % share",
        "Enflasyon %5 ve %12 arttı",
        "Write to <anna@example.org>  [1]",
        "The set {a or b} & so on",
        "example.org/a%20file%2d1",
    ],
)
def test_text_that_resembles_markup_stays(segment):
    assert without_markup(segment) == segment
