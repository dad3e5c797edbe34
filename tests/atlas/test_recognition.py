import random
import unicodedata

import pytest
from small_atlas import EASY, HARD, NO_REFERENCE, STANDARD, UNKNOWN, made_up, small_atlas, texts

from difficulty_metric import TestSet
from difficulty_metric.atlas.recognition import recognise

ATLAS = small_atlas()


def known(source, *references, name="mine", pair="en-de"):
    match = recognise(TestSet(name, source, references, pair=pair), ATLAS)
    return match and (match.entry.name, round(match.share, 2))


def shuffled(text):
    return random.Random(0).sample(text, len(text))


def edited(text, step):
    return [f"{line} Neu." if number % step == 0 else line for number, line in enumerate(text)]


@pytest.mark.parametrize(
    "change",
    [
        shuffled,
        lambda text: [f" {line.replace('.', ' .').replace(' ', chr(0xA0))}\t" for line in text],
        lambda text: [line.translate(str.maketrans('„“"', "«»'")) for line in text],
        lambda text: [unicodedata.normalize("NFD", line) for line in text],
        lambda text: edited(text, 25),
        lambda text: text[5:],
    ],
    ids=["order", "spacing", "quotes", "accents", "edits", "dropped lines"],
)
def test_small_changes_leave_a_test_set_the_same(change):
    assert known(*map(change, texts(HARD))) == ("wmt14", 1)


def test_another_reference_makes_another_test_set():
    source, reference = texts(HARD)
    assert known(source, edited(reference, 2)) is None
    assert known(source, reference, edited(reference, 1)) is None


def test_the_text_decides_and_not_the_name_or_a_share_of_known_lines():
    assert known(*texts(EASY), name="wmt14") == ("wmt18", 1)
    assert known(*texts(UNKNOWN), name="wmt14") is None
    mixed = [
        one[:300] + other[:300] for one, other in zip(texts(HARD), texts(UNKNOWN), strict=True)
    ]
    assert known(*mixed) is None


def test_a_part_is_found_with_its_share():
    match = recognise(made_up("mine", HARD, slice(60)), ATLAS)
    assert (match.entry.name, match.share, match.is_whole) == ("wmt14", 0.1, False)


def test_a_test_set_whose_reference_was_never_seen_needs_its_name_too():
    assert known(*texts(NO_REFERENCE)) is None
    assert known(*texts(NO_REFERENCE), name="mtedx/test") == ("mtedx", 1)


def test_the_standard_test_set_is_known_in_any_pair_of_its_languages():
    source, reference = texts(STANDARD)
    assert known(source, reference) == ("flores200-devtest", 1)
    assert known(reference, source, pair="de-en") == ("flores200-devtest", 1)
    assert known(source, reference, pair="en-fr") is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("newstest2014", "wmt14"),
        ("WMT 18", "wmt18"),
        ("generaltest2018", "wmt18"),
        ("flores-devtest", "flores200-devtest"),
        ("FLORES-200 devtest", "flores200-devtest"),
        ("wmt14/full", None),
        ("flores", None),
    ],
)
def test_a_name_alone_is_looked_up(name, expected):
    assert known(None, name=name) == (expected and (expected, 1))
