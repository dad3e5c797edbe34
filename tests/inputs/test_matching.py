"""A source and its translations may come from different files."""

import pytest
from exports import delimited, save, unit, xliff_1

from difficulty_metric import InputError, read_runs
from difficulty_metric.inputs.aligned import read_texts

UNITS = [
    unit("a", "Good morning.", "Guten Morgen."),
    unit("b", "Acme", attributes='translate="no"'),
    unit("c", "See you soon.", "Bis bald."),
    unit("d", "Thank you.", "Danke."),
]
OUTPUT = ["Guten Morgen.", "Bis bald.", "Danke."]


@pytest.fixture
def against(tmp_path):
    """against(name, content) reads that file as the output for UNITS."""
    source = save(tmp_path / "source.xlf", xliff_1(*UNITS))
    return lambda name, content: read_texts(source, [], [save(tmp_path / name, content)])


def table(*rows):
    return delimited([["id", "mt"], *rows])


def test_segments_are_matched_by_id_in_any_order(against):
    assert against("b.xlf", xliff_1(*reversed(UNITS))).outputs == [OUTPUT]
    assert against("b.csv", table(*zip("dca", reversed(OUTPUT), strict=True))).outputs == [OUTPUT]


def test_ids_that_differ_or_only_count_are_matched_by_place(against):
    assert against("b.csv", table(*enumerate(OUTPUT))).outputs == [OUTPUT]


def test_plain_text_may_hold_the_skipped_segments_or_not(against):
    assert against("b.txt", "\n".join(OUTPUT)).outputs == [OUTPUT]
    assert against("b.txt", "\n".join([OUTPUT[0], "Acme", *OUTPUT[1:]])).outputs == [OUTPUT]
    with pytest.raises(InputError, match=r"b\.txt has 2 lines but .*source\.xlf has 3"):
        against("b.txt", "\n".join(OUTPUT[1:]))


def test_a_segment_that_only_the_other_file_locks_is_left_out(against):
    locked = unit("a", "Good morning.", "Morgen.", attributes='m:locked="true"')
    texts = against("b.xlf", xliff_1(locked, *UNITS[1:]))
    assert (texts.ids, texts.outputs) == (["c", "d"], [OUTPUT[1:]])


def test_an_untranslated_segment_of_an_output_is_scored_as_empty(against):
    texts = against("b.xlf", xliff_1(unit("a", "Good morning."), *UNITS[1:]))
    assert texts.outputs == [["", *OUTPUT[1:]]]
    assert texts.notes[-1].endswith("b.xlf count as omissions: 1.")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.xlf", xliff_1(*UNITS[:3]), r"2 segments and .* 3, and only .*source.xlf has .* d"),
        ("b.xlf", xliff_1(*UNITS, unit("e", "No.", "Nein.")), r"only .*b.xlf has the segment e"),
        ("b.csv", table(*zip("ace", OUTPUT, strict=True)), "has the segment d"),
        ("b.xlf", xliff_1(*UNITS).replace("See you soon", "Next month"), "source 'Next month.'"),
    ],
)
def test_another_job_is_refused(against, name, content, message):
    with pytest.raises(InputError, match=message):
        against(name, content)


def test_a_corrected_source_is_still_the_same_segment(against):
    assert against("b.xlf", xliff_1(*UNITS).replace("you soon", "you son")).outputs == [OUTPUT]


def test_two_files_must_agree_on_the_language(tmp_path):
    german = save(tmp_path / "de.xlf", xliff_1(*UNITS))
    french = save(tmp_path / "fr.xlf", xliff_1(*UNITS).replace("de-DE", "fr-FR"))
    with pytest.raises(InputError, match=r"fr\.xlf states .* 'fr', but .*de\.xlf states 'de'"):
        read_texts(german, [german], [french])


def test_a_tables_runs_on_one_test_set_keep_the_same_segments(tmp_path, write):
    units = [unit(n, f"Line {n}.", f"Zeile {n}.", f"Linie {n}." if n else None) for n in range(3)]
    save(tmp_path / "job.xlf", xliff_1(*units))
    write("other.txt", ["a", "b", "c"])
    write("scores.txt", [10, 20, 30])
    rows = ["one,t,job.xlf,job.xlf,job.xlf,,", "two,t,job.xlf,job.xlf,other.txt,da,scores.txt"]
    header = "system,testset,source,reference,hypothesis,metric,scores"
    one, scored, two = read_runs(write("runs.csv", [header, *rows]))
    assert (one.hypothesis, two.hypothesis) == (["Linie 1.", "Linie 2."], ["b", "c"])
    assert (scored.scores, one.testset.ids) == ([20, 30], ["1", "2"])
    assert str(one.testset.pair) == "en-de"


def test_a_protected_span_goes_from_an_output_that_has_no_mark_for_it(tmp_path, write):
    source = 'Open <mrk mtype="protected">Acme Go</mrk> now.'
    job = save(tmp_path / "job.xlf", xliff_1(unit(1, source, "Jetzt Acme Go öffnen.")))
    texts = read_texts(job, [job], [write("out.txt", ["Jetzt Acme Go öffnen."])])
    assert texts.outputs == texts.references == [["Jetzt öffnen."]]


def test_tradoss_pretranslated_file_is_the_output_for_the_delivered_one(tmp_path):
    def job(name, *segments):
        units = (
            f'<trans-unit id="{name}{n}"><source>{source}</source><seg-source><mrk mtype="seg" '
            f'mid="{n}">{source}</mrk></seg-source><target><mrk mtype="seg" mid="{n}">{target}'
            f'</mrk></target><sdl:seg-defs><sdl:seg id="{n}" {state}/></sdl:seg-defs></trans-unit>'
            for n, (source, target, state) in enumerate(segments, 1)
        )
        return save(tmp_path / f"{name}.sdlxliff", xliff_1(*units))

    draft, done = 'conf="Draft" origin="nmt"', 'conf="Translated" origin="interactive"'
    match = ("Hello.", "Hallo.", 'conf="Translated" origin="tm"')
    before = job("before", match, ("Wi-Fi", "Wi-Fi", draft), ("Yes.", "Ja.", draft))
    after = job("after", match, ("Wi-Fi", "WLAN", done), ("Yes.", "Ja.", done))
    texts = read_texts(after, [after], [before])
    assert (texts.references, texts.outputs) == ([["WLAN", "Ja."]], [["Wi-Fi", "Ja."]])
