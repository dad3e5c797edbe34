"""Where a text is expected, another format is read as that format or refused by its name."""

import csv
import io
import json

import pytest
from samples import demo

from difficulty_metric import InputError, read_lines, read_runs

TEXT = ["Salt & pepper, please.", "", 'She said "3 < 4".', "Grüße, Anna"]


def test_sgml_gives_its_segments(write):
    lines = [
        '<refset setid="mine" srclang="en" trglang="de">',
        '<DOC docid="a" sysid="ref"><p>',
        '<seg id="1">Salt &amp; pepper, please.</seg><seg id="2"/>',
        '</p></DOC><doc docid="b">',
        '<seg id="1"> She said "3 < 4". </seg>',
        '<SEG id="2">Grüße,',
        "Anna</SEG>",
        "</doc></refset>",
    ]
    assert read_lines(write("a", lines)) == TEXT
    assert read_lines(write("b", ['<?xml version="1.0"?>', "<mteval>", *lines])) == TEXT
    with pytest.raises(InputError, match="several references or systems"):
        read_lines(write("twice", lines * 2))
    with pytest.raises(InputError, match=r"line 6: .* do not pair up"):
        read_lines(write("cut", lines[:6]))


def test_fairseqs_output_is_sorted_and_gives_the_best_detokenized_line(write):
    lines = ["2020-01-01 | INFO | fairseq_cli.generate | loading model"]
    for n in (2, 0, 3, 1):
        lines += [f"S-{n}\tsource {n}", f"H-{n}\t-0.1\tpie@@ ces", f"D-{n}\t-0.1\t{TEXT[n]}"]
        lines += [f"P-{n}\t-0.1 -0.2", f"D-{n}\t-0.9\tsecond best"]
    path = write("out", lines)
    assert read_lines(path) == TEXT
    assert read_lines(f"{path}:S") == [f"source {n}" for n in range(4)]
    with pytest.raises(InputError, match="no line D-1"):
        read_lines(write("shard", lines[:-5]))


def test_jsonl_gives_its_only_text_or_the_named_field(write):
    rows = [{"id": f"s{n}", "score": 0.5, "mt": segment} for n, segment in enumerate(TEXT)]
    assert read_lines(write("one", map(json.dumps, rows))) == TEXT
    path = write("two", (json.dumps({"translation": {"en": "x", "de": s}}) for s in TEXT))
    assert read_lines(f"{path}:translation.de") == TEXT
    with pytest.raises(InputError, match=r"FILE:FIELD, such as .*two:translation\.de"):
        read_lines(path)
    with pytest.raises(InputError, match=r"no field 'fr'. It has translation.en"):
        read_lines(f"{path}:fr")
    with pytest.raises(InputError, match=r"line 5: .* not JSON"):
        read_lines(write("cut", [*map(json.dumps, rows), '{"mt": "x']))


def test_a_runs_table_can_name_a_field(write):
    source, output = demo("posts.en"), demo("posts.fluent")
    write(
        "all.jsonl", (json.dumps({"en": a, "de": b}) for a, b in zip(source, output, strict=True))
    )
    table = write("runs.csv", ["system,testset,source,hypothesis", "a,t,all.jsonl:en,all.jsonl:de"])
    (run,) = read_runs(table, "en-de")
    assert (run.testset.source, run.hypothesis) == (source, output)


def test_plain_text_has_no_fields(write):
    with pytest.raises(InputError, match="no field 'de'"):
        read_lines(f"{write('plain', TEXT)}:de")


def as_csv(rows):
    content = io.StringIO()
    csv.writer(content).writerows(rows)
    return content.getvalue().splitlines()


@pytest.mark.parametrize(
    ("name", "lines", "format_name"),
    [
        ("a", ["<?xml version='1.0'?>", "<resources>", "<string>Hi</string>"], "XML"),
        ("a", json.dumps([{"mt": s} for s in TEXT], indent=1).split("\n"), "JSON"),
        ("a", [json.dumps(TEXT)], "JSON"),
        ("a", as_csv([("source", "Target text"), *zip(TEXT, TEXT, strict=True)]), "a table"),
        ("a", ["de\tfr", *(f"{s}\t{s}" for s in TEXT)], "a table"),
        ("a", [f"{n}\t{s}" for n, s in enumerate(TEXT, 1)], "a table"),
        ("a.tsv", [f"{s}\t{s}" for s in TEXT], "a table"),
    ],
)
def test_other_formats_are_refused_by_name(write, name, lines, format_name):
    with pytest.raises(InputError, match=f"{name} is {format_name}"):
        read_lines(write(name, lines))


@pytest.mark.parametrize(
    "row",
    [
        "{source}\t{target}",
        "{source}\t{target}\tnews",
        '"{source}";"{target}"',
        "{source} ||| {target}",
        "-0.{number}\t{target}",
        "{target}\tdoc7_{number}",
    ],
)
@pytest.mark.parametrize("title", [[], ["Our test set"]])
def test_a_table_without_a_header_is_refused_by_name(write, row, title):
    pairs = enumerate(zip(demo("manual.en"), demo("manual.de"), strict=True), 400)
    lines = [row.format(number=n, source=source, target=target) for n, (source, target) in pairs]
    with pytest.raises(InputError, match=r"pairs\.txt is a table"):
        read_lines(write("pairs.txt", title + lines))


@pytest.mark.parametrize("names", [("manual.de", "manual.baseline"), ("posts.en", "posts.de")])
def test_texts_in_one_language_or_of_even_lengths_side_by_side_are_a_table(write, names):
    rows = zip(*map(demo, names), strict=True)
    with pytest.raises(InputError, match="is a table"):
        read_lines(write("both.txt", map("\t".join, rows)))


def with_tab_in_the_middle(segment):
    words = segment.split()
    return " ".join(words[: len(words) // 2]) + "\t" + " ".join(words[len(words) // 2 :])


@pytest.mark.parametrize(
    "with_tab",
    [
        with_tab_in_the_middle,
        lambda segment: segment.replace(" ", "\t", 1),
        lambda segment: f"{len(segment)}.\t{segment}",
        lambda segment: f"\t{segment}",
        lambda segment: f"Anna:\t{segment}",
    ],
)
@pytest.mark.parametrize("name", ["manual.en", "manual.de"])
def test_every_segment_may_hold_a_tab(write, with_tab, name):
    lines = list(map(with_tab, demo(name)))
    assert read_lines(write("text.txt", lines)) == lines


def test_sentences_between_tabs_stay_text(write):
    lines = list(map("\t".join, zip(demo("manual.en"), demo("posts.en"), strict=True)))
    assert read_lines(write("text.txt", lines)) == lines


@pytest.mark.parametrize(
    "lines",
    [
        ["<b>Save</b> the file.", "<p>Then close it.</p>"],
        ["{name} has left.", "{count} new messages"],
        ["[Applause]", '"Thank you."'],
        ["Yes, please.", "No, thanks.", "Well, maybe."],
        ["A tab\tinside.", "And\tanother.", "And one\tmore."],
    ],
)
def test_text_that_resembles_a_format_stays_text(write, lines):
    assert read_lines(write("text", lines)) == lines
