"""Every format gives the segments that were put into it."""

import gzip
import warnings

import pytest
from exports import EXPORTS, delimited, save, tmx, with_header, workbook
from hypothesis import given
from hypothesis import strategies as st
from samples import demo

from difficulty_metric import InputError, read_lines
from difficulty_metric.inputs.aligned import read_texts
from difficulty_metric.inputs.reading import stream_segments

TEXTS = [demo(f"posts.{name}") for name in ("en", "de", "fluent")]
ROWS = list(zip(*TEXTS, strict=True))


def sides(path, **settings):
    texts = read_texts(path, [path], [path], **settings)
    return [texts.source, *texts.references, *texts.outputs]


@pytest.mark.parametrize("name", EXPORTS)
def test_the_role_picks_the_field_whatever_the_file_is_called(tmp_path, name):
    path = save(tmp_path / name, EXPORTS[name](ROWS))
    assert sides(path) == TEXTS
    assert sides(save(tmp_path / f"{name}.gz", gzip.compress(path.read_bytes()))) == TEXTS
    assert sides(save(tmp_path / "no suffix", path.read_bytes())) == TEXTS


@pytest.mark.parametrize("name", sorted(EXPORTS.keys() - {"a.fairseq"}))
def test_the_pair_comes_from_the_file_and_another_is_refused(tmp_path, name):
    path = save(tmp_path / name, EXPORTS[name](ROWS))
    assert read_texts(path).pair == stream_segments(path).pair == "en-de"
    assert sides(path, pair="eng_Latn-deu_Latn") == TEXTS
    for pair in ("de-en", "en-fr"):
        with pytest.raises(InputError, match=f"states that .* the pair is given as {pair}"):
            sides(path, pair=pair)
        with pytest.raises(InputError, match=f"the pair is given as {pair}"):
            stream_segments(path, pair=pair)


@pytest.mark.parametrize("name", sorted(EXPORTS.keys() - {"a.xlsx"}))
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings_and_line_ends_change_nothing(tmp_path, name, encoding):
    content = EXPORTS[name](ROWS).replace("\r\n", "\n").replace("\n", "\r\n")
    path = save(tmp_path / name, content.encode(encoding))
    assert sides(path, encoding=encoding.removesuffix("-sig")) == TEXTS


@pytest.mark.parametrize("name", EXPORTS)
def test_a_file_that_is_cut_short_is_refused(tmp_path, name):
    content = EXPORTS[name]([(f'"{source}" said', *rest) for source, *rest in ROWS])
    end = len(content) // 2 if name == "a.xlsx" else content.index(TEXTS[0][20][:12]) + 5
    with pytest.raises(InputError, match=name):
        sides(save(tmp_path / name, content[:end]))


@pytest.mark.parametrize("name", EXPORTS)
def test_an_empty_output_and_a_long_segment_are_kept(tmp_path, name):
    long = "word " * (6_000 if name == "a.xlsx" else 20_000) + "end."  # Excel's cells are smaller.
    rows = [*ROWS[:5], (long, long, long), ("Yes.", "Ja.", ""), *ROWS[5:]]
    if name == "a.mxliff":  # Its empty MT means that none was asked for.
        del rows[6]
    assert sides(save(tmp_path / name, EXPORTS[name](rows))) == list(
        map(list, zip(*rows, strict=True))
    )


WORDS = st.lists(st.text("aé語\"',;&\u2028\x85", min_size=1, max_size=4), min_size=1, max_size=3)
SEGMENTS = WORDS.map(lambda words: "\t".join(words).strip() + " x.")


@pytest.mark.parametrize("name", ["a.xlf", "two.xlf", "a.xml", "a.jsonl", "a.csv", "a.tsv"])
@given(st.lists(st.tuples(SEGMENTS, SEGMENTS, SEGMENTS), min_size=3, max_size=6))
def test_quotes_and_delimiters_in_a_segment_survive(tmp_path, name, rows):
    rows = [tuple(segment.strip() for segment in row) for row in rows]
    assert list(zip(*sides(save(tmp_path / name, EXPORTS[name](rows))), strict=True)) == rows


def test_a_field_is_needed_where_the_role_leaves_doubt(tmp_path):
    path = save(tmp_path / "a.xlf", EXPORTS["a.xlf"](ROWS))
    with pytest.raises(InputError, match=r"output could be target, mt. .* such as .*a\.xlf:mt"):
        read_lines(path, role="output")
    with pytest.raises(InputError, match="text could be source, target, mt"):
        read_lines(path)
    assert [read_lines(f"{path}:{field}") for field in ("source", "target", "mt")] == TEXTS
    texts = read_texts(path, [path], [path])
    assert (texts.names[1], texts.output_names) == (f"{path}:target", [f"{path}:mt"])


def test_wmts_references_and_systems_go_by_their_names(tmp_path):
    second = '<ref lang="de" translator="B"><p><seg id="2">Nur hier.</seg></p></ref></doc>'
    path = save(tmp_path / "a.xml", EXPORTS["a.xml"](ROWS).replace("</doc>", second))
    with pytest.raises(InputError, match=r"reference could be ref\.A, ref\.B"):
        sides(path)
    texts = read_texts(path, [f"{path}:ref.A", f"{path}:ref.B"], [f"{path}:hyp.S"])
    assert texts.references == [TEXTS[1], ["", "Nur hier.", *[""] * 28]]
    assert texts.outputs == [TEXTS[2]]


def test_a_memory_serves_in_either_direction_and_may_lack_a_language(tmp_path):
    path = save(
        tmp_path / "tm.tmx",
        tmx(
            {"en-US": 'A <bpt i="1">&lt;b></bpt>cat<ept i="1">&lt;/b></ept>', "de-DE": "Katze"},
            {"EN-us": "A dog", "fr": "Chien"},
            {"de-DE": "Kuh", "en-US": "A <hi>cow</hi>"},
        ).encode("utf-16"),
    )
    texts = read_texts(path, [f"{path}:de"])
    assert (texts.source, texts.references) == (["A cat", "A cow"], [["Katze", "Kuh"]])
    assert (texts.pair, texts.ids) == ("en-de", ["u1", "u3"])
    assert read_texts(path, [path], pair="fr-en").references == [["A dog"]]
    with pytest.raises(InputError, match="reference could be de-de, fr"):
        read_texts(path, [path])
    with pytest.raises(InputError, match="plainly the source in 'ja'"):
        read_texts(path, pair="ja-en")


@pytest.mark.parametrize(
    ("header", "pair"),
    [
        (["English", "German", "Raw MT"], "en-de"),
        (["en_US", "de_DE", "hypothesis"], "en-de"),
        (["source_text", "Target text", "machine translation"], None),
        (["English source", "Post edit [de-DE]", "MT (raw)"], "en-de"),
        ([" SRC ", "Reference", "Target"], None),
    ],
)
def test_columns_are_known_by_their_usual_names(tmp_path, header, pair):
    for name in ("a.csv", "misnamed.tsv"):
        assert sides(save(tmp_path / name, delimited([header, *ROWS])), pair=pair) == TEXTS


def test_other_columns_go_by_their_name_number_or_letter(tmp_path):
    named = save(tmp_path / "a.csv", delimited([["Eins", "Zwei: neu", "Drei"], *ROWS]))
    assert read_lines(f"{named}:zwei: neu") == TEXTS[1]
    bare = save(tmp_path / "a.xlsx", workbook(Sheet=ROWS))
    assert read_lines(f"{bare}:3") == read_lines(f"{bare}:C") == TEXTS[2]


def test_a_table_of_one_column_loses_its_header_and_keeps_its_blanks(tmp_path):
    path = save(tmp_path / "a.csv", 'MT\nEins\n\n"Zwei, drei"\n')
    assert read_lines(path) == ["Eins", "", "Zwei, drei"]


def test_a_column_that_says_where_a_text_is_from_is_no_source(tmp_path):
    path = save(
        tmp_path / "a.csv", delimited([["source", "text"], *(["web", s] for s in TEXTS[0])])
    )
    assert read_lines(path, role="source") == TEXTS[0]


def test_quotes_in_a_tsv_that_no_spreadsheet_wrote_are_text(tmp_path):
    rows = [('"Yes," he said.', '"Ja"'), ('"It begins', "Es beginnt"), ('and ends."', "und endet.")]
    for own in (rows, rows[1:]):
        path = save(tmp_path / "a.tsv", "".join(f"{a}\t{b}\n" for a, b in [("src", "mt"), *own]))
        assert read_lines(f"{path}:src") == [source for source, _ in own]


def test_a_row_with_too_many_cells_is_refused(tmp_path):
    path = save(tmp_path / "a.csv", "source,target\nYes.,Ja.\nNo, thanks.,Nein danke.\n")
    with pytest.raises(InputError, match="row 3: more cells than the header"):
        read_lines(f"{path}:target")


def test_a_sheet_gives_ids_documents_and_cells_as_text(tmp_path):
    rows = [
        ["Client: a shop"],
        ["File", "Key", "Source", "Locked"],
        ["a.docx", 7, "Two_x000D_\nlines", "No"],
        [],
        [None, 8, "A brand", "Yes"],
        ["b.docx", 9, 42, None],
        [None, 10, "The end", None],
    ]
    texts = read_texts(save(tmp_path / "a.xlsx", workbook(Sheet=rows)))
    assert texts.source == ["Two lines", "42", "The end"]
    assert (texts.ids, texts.documents) == (["7", "9", "10"], ["a.docx", "b.docx", "b.docx"])


def test_one_of_several_sheets_must_be_named(tmp_path):
    path = save(tmp_path / "a.xlsx", workbook(Jan=with_header(ROWS), Feb=with_header(ROWS[:4])))
    with pytest.raises(InputError, match=r"sheets Jan, Feb. .*a\.xlsx:Jan!MT"):
        read_lines(f"{path}:MT")
    assert read_lines(f"{path}:Feb!MT") == TEXTS[2][:4]
    assert read_lines(f"{path}:Jan!", role="source") == TEXTS[0]


def test_the_public_samples_are_read_without_any_markup(shared):
    refused = set()
    for path in shared("formats").glob("*/*.*[lf]"):
        try:
            with warnings.catch_warnings(action="error"):
                source = read_lines(path, role="source")
        except InputError:
            refused.add(path.name)
        else:
            assert not any("</" in segment or "\ufff9" in segment for segment in source), path
    assert refused == {"almostEmpty.xlf", "typeSubTypeValues.xlf"}  # They hold no text.
    wmt = shared("formats") / "wmt"
    texts = read_texts(*[wmt / "sample-src-ref.xml"] * 2, wmt / "sample-hyp.xml")
    assert (texts.pair, texts.total, len(set(texts.documents))) == ("en-ha", 1005, 71)
