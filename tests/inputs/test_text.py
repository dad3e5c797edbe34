import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from difficulty_metric import InputError, read_lines
from difficulty_metric.languages import Pair, parse_pair

letters = st.sampled_from([*"ab ü猫😀\t\x0c\x85\u2028", "\rx"])
texts = st.lists(st.lists(letters, max_size=5).map("".join), min_size=1, max_size=6)


@given(texts, st.sampled_from(["\n", "\r\n"]), st.booleans(), st.booleans(), st.booleans())
def test_only_lf_ends_a_segment_however_the_file_is_saved(tmp_path, lines, end, mark, last, zipped):
    content = ("\ufeff" * mark + end.join(lines) + end * (last or not lines[-1])).encode()
    path = tmp_path / ("text.gz" if zipped else "text")
    path.write_bytes(gzip.compress(content) if zipped else content)
    assert read_lines(path) == lines


@given(st.integers(1, 5000))
def test_a_wrong_encoding_is_reported_at_its_line(tmp_path, line):
    path = tmp_path / "text"
    path.write_bytes(b"plain\n" * (line - 1) + "grün\n".encode("cp1252") + b"more\n" * 3)
    with pytest.raises(InputError, match=f"text, line {line}: .*--encoding"):
        read_lines(path)
    assert read_lines(path, "cp1252")[line - 1] == "grün"


def test_limits_are_named(tmp_path):
    (tmp_path / "long").write_text("x" * 200_001)
    (tmp_path / "many").write_text("\n" * 1_000_001)
    for name, limit in (("long", "200,000 characters"), ("many", "1,000,000 segments")):
        with pytest.raises(InputError, match=limit):
            read_lines(tmp_path / name)


@pytest.mark.parametrize("text", ["en-de", "EN-DE", "eng-deu", "en-de_DE", "eng_Latn-deu_Latn"])
def test_spellings_of_a_pair(text):
    assert parse_pair(text) == Pair("en", "de")


@pytest.mark.parametrize("text", ["en", "en-pt-BR", "en-jp", "en-", "1-2"])
def test_what_is_not_a_pair_is_refused(text):
    with pytest.raises(InputError, match="not a language"):
        parse_pair(text)
