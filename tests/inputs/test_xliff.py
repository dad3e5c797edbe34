"""XLIFF as the standard has it, and as Trados, Phrase and memoQ write it."""

import io
import sys
from itertools import islice

import pytest
from exports import save, unit, xliff_1, xliff_2

from difficulty_metric import InputError, read_lines
from difficulty_metric.inputs.aligned import read_texts
from difficulty_metric.inputs.reading import Segment, stream_segments

DONE = unit("done", "Yes.", "Ja.", "Jawohl.")


@pytest.fixture
def job(tmp_path):
    return lambda content: save(tmp_path / "job.xlf", content)


def rows(path):
    texts = read_texts(path, [path], [path])
    return list(zip(texts.ids, texts.source, *texts.references, *texts.outputs, strict=True))


def offered(origin, text):
    more = f'<alt-trans origin="{origin}"><target>{text}</target></alt-trans>'
    return unit(1, "No.", "Nein.", more=more)


def marked(*sentences):
    return " ".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in sentences)


@pytest.mark.parametrize(
    "skipped",
    [
        unit(1, "Brand", "Brand", "Marke", 'translate="no"'),
        f'<group translate="no">{unit(1, "Brand", "Brand", "Marke")}</group>',
        unit(1, "Brand", "Brand", "Marke", 'm:locked="true"'),
        unit(1, "Brand", "Brand", "Marke", 'mq:locked="locked"'),
        unit(1, '<mrk mtype="protected">Brand</mrk>', "Brand", "Marke"),
        unit(1, '<x id="1"/> {0}', '<x id="1"/>', "{0}"),
    ],
)
def test_what_is_not_to_be_translated_is_skipped_on_every_side(job, skipped):
    path = job(xliff_1(skipped, DONE))
    assert rows(path) == [("done", "Yes.", "Ja.", "Jawohl.")]
    assert read_lines(f"{path}:mt") == ["Jawohl."]


@pytest.mark.parametrize(
    ("left_out", "cause"),
    [
        (unit(1, "No.", "Nein."), "have no mt"),
        (offered("machine-trans", ""), "have no mt"),
        (offered("TM", "Nein."), "have no mt"),
        (offered("Our archive", "Nein."), "have no mt"),
        (unit(1, "No.", "", "Nein."), "have no target"),
        (
            unit(1, "No.", "No.", "Nein.").replace("target", 'target state="new"', 1),
            "a copy of the source",
        ),
        (unit(1, "No.", "Nein.", "Nein.", 'm:confirmed="0"'), "unconfirmed MT"),
    ],
)
def test_a_segment_without_mt_or_a_translators_target_is_left_out_with_a_note(job, left_out, cause):
    path = job(xliff_1(left_out, DONE))
    assert rows(path) == [("done", "Yes.", "Ja.", "Jawohl.")]
    (note,) = read_texts(path, [path], [path]).notes
    assert cause in note and "1 of 2" in note
    assert read_texts(path).source == ["No.", "Yes."]


def test_a_side_read_alone_stays_aligned_and_warns_of_its_gaps(job):
    with pytest.warns(UserWarning, match="lacks 1 of its 2 segments"):
        assert read_lines(f"{job(xliff_1(unit(1, 'No.'), DONE))}:mt") == ["", "Jawohl."]


def test_a_target_is_never_scored_against_itself_by_default(job):
    with pytest.raises(InputError, match="as it was before post-editing"):
        rows(job(xliff_1(unit(1, "No.", "Nein."))))


def test_trados_gives_its_segments_under_their_numbers(job):
    edited = '<mrk mtype="x-sdl-deleted">Ein</mrk><mrk mtype="x-sdl-added">Eins</mrk>.'
    path = job(
        xliff_1(
            '<trans-unit translate="no" id="structure"><source><x id="0"/></source></trans-unit>',
            '<trans-unit id="guid"><source>One. Two. Three.</source><seg-source><g id="1">'
            f"{marked((4, 'One.'), (5, 'Two.'), (6, 'Three.'))}</g></seg-source>"
            f"<target>{marked((6, 'Drei.'), (5, 'Zwei.'), (4, edited))}</target><sdl:seg-defs>"
            '<sdl:seg id="4" conf="Translated"/><sdl:seg id="5" locked="true"/>'
            '<sdl:seg id="6" conf="Draft" origin="nmt"/></sdl:seg-defs></trans-unit>',
        )
    )
    assert list(stream_segments(path, "output")) == [
        Segment("Eins.", "4", "a.docx"),
        Segment("Drei.", "6", "a.docx"),
    ]
    assert read_texts(path, [path]).references == [["Eins."]]


def test_mt_for_a_whole_unit_keeps_the_unit_whole(job):
    divided = f"<seg-source>{marked((1, 'One.'), (2, 'Two.'))}</seg-source>"
    target = marked((1, "Eins."), (2, "Zwei."))
    by_sentence = divided + "".join(
        f'<alt-trans mid="{n}" origin="DeepL"><target>{n}.</target></alt-trans>' for n in (2, 1)
    )
    path = job(xliff_1(unit("a", "One. Two.", target, "1. 2.", more=divided)))
    assert rows(path) == [("a", "One. Two.", "Eins. Zwei.", "1. 2.")]
    path = job(xliff_1(unit("a", "One. Two.", target, more=by_sentence)))
    assert rows(path) == [("a/1", "One.", "Eins.", "1."), ("a/2", "Two.", "Zwei.", "2.")]


def test_version_2_matches_go_to_the_segments_that_they_cover(job):
    matches = [
        ("mt", "#m2", "2."),
        ("tm", "#s1", "Alt."),
        ("mt", "#m1", "Wort"),
        ("mt", "#s1", "1."),
    ]
    path = job(
        xliff_2(
            '<unit id="u"><mtc:matches>'
            + "".join(
                f'<mtc:match type="{kind}" ref="{span}"><target>{text}</target></mtc:match>'
                for kind, span, text in matches
            )
            + '</mtc:matches><segment id="s1"><source>One <mrk id="m1">word</mrk>.</source>'
            "<target>Eins.</target></segment><ignorable><source> </source></ignorable><segment>"
            '<source><mrk id="m2">Two <mrk id="k" translate="no">Acme</mrk>.</mrk></source>'
            "<target>Zwei Acme.</target></segment></unit>",
            '<unit id="no" translate="no"><segment><source>Acme</source></segment></unit>',
        )
    )
    assert rows(path) == [("u/s1", "One word.", "Eins.", "1."), ("u/2", "Two.", "Zwei.", "2.")]


def test_one_of_two_engines_must_be_named(job):
    rival = '<alt-trans origin="DeepL"><target>Doch.</target></alt-trans>'
    path = job(xliff_1(unit(1, "Yes.", "Ja.", "Jawohl.", more=rival)))
    with pytest.raises(InputError, match=r"'mt' could be mt\.MT, mt\.DeepL"):
        read_lines(f"{path}:mt")
    assert read_lines(f"{path}:mt.DeepL") == ["Doch."]


def test_suggestions_without_a_label_pass_for_mt_unless_they_are_for_another_source(job):
    def suggested(source):
        more = f"<alt-trans><source>{source}</source><target>Nö.</target></alt-trans>"
        return unit(source, "No.", "Nein.", more=more)

    path = job(xliff_1(suggested("No."), suggested("Not so.")))
    assert rows(path) == [("No.", "No.", "Nein.", "Nö.")]
    assert "taken to be MT" in read_texts(path, [path], [path]).notes[0]


def test_each_file_is_a_document_and_all_have_one_pair(job):
    second = '</body></file><file original="b" source-language="en" target-language="{}"><body>'
    path = job(xliff_1(DONE, second.format("de"), DONE))
    assert read_texts(path).documents == ["a.docx", "b"]
    with pytest.raises(InputError, match="holds both en-de and en-fr"):
        read_texts(job(xliff_1(DONE, second.format("fr"), DONE)))


def test_control_characters_that_tools_write_and_xml_forbids_are_read(job):
    path = job(xliff_1(unit(1, "E&#x1E;mail ad&#x1F;dress&#11;here")))
    assert read_lines(f"{path}:source") == ["E-mail address here"]


@pytest.mark.parametrize("padding", [0, 100_000])
def test_an_entity_is_never_expanded(job, tmp_path, padding):
    other = save(tmp_path / "other.txt", "other file")
    doctype = f'?><!DOCTYPE xliff [{" " * padding}<!ENTITY a SYSTEM "{other.as_uri()}">]>'
    with pytest.raises(InputError, match="never expanded"):
        read_texts(job(xliff_1(unit(1, "See &a;")).replace("?>", doctype, 1)))


@pytest.mark.parametrize("text", ["Salt & pepper", "A&nbsp;gap", "<g>open", "a < b"])
def test_malformed_xml_is_refused_with_its_line(job, text):
    with pytest.raises(InputError, match=r"job\.xlf, line 5: .* not well-formed"):
        read_texts(job(xliff_1(DONE, unit(1, text))))


def test_a_source_is_streamed(monkeypatch):
    content = io.BytesIO(xliff_1(*[DONE] * 20_000).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(content))
    assert [segment.text for segment in islice(stream_segments("-"), 2)] == ["Yes.", "Yes."]
    assert content.tell() < len(content.getvalue()) / 5


def test_unchanged_drafts_stay_in_a_job_where_nothing_is_confirmed(job):
    drafts = [unit(mt, "No.", "Nein.", mt, 'm:confirmed="0"') for mt in ("Nein.", "Nö.")]
    path = job(xliff_1(*drafts))
    assert len(rows(path)) == 2
    assert "1 are unchanged MT" in read_texts(path, [path], [path]).notes[0]


def test_what_a_memory_filled_is_not_the_engines_output(job):
    def filled(origin):
        return unit(origin, "No.", "Nein.", attributes=f'm:trans-origin="{origin}"')

    path = job(xliff_1(filled("tm"), filled("mt")))
    assert read_texts(path, [], [path]).ids == ["mt"]
    assert read_texts(path, [path]).ids == ["tm", "mt"]
