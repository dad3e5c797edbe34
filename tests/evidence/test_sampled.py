"""A slow feature set reads a sample of a long test set."""

import random
from dataclasses import replace

import pytest

from difficulty_metric import adjust, read_lines
from difficulty_metric.evidence.sampled import lines_to_read
from difficulty_metric.features.sets import FEATURE_SETS


def test_a_sample_gives_nearly_the_shift_of_the_whole_in_any_order(shared, monkeypatch, tmp_path):
    """`surface` stands in for the slow set. The regression lacks its vectors, and so must err."""
    folder = shared("wmt22")
    source = read_lines(folder / "sources" / "en-de.txt")
    reference = read_lines(folder / "references" / "en-de.refA.txt")
    surface = FEATURE_SETS["surface"]
    read = []

    def counting(source, reference):
        read.extend(source)
        return surface.measure(source, reference)

    def shift(rows):
        source, reference = zip(*rows, strict=True)
        return adjust(source, "en-de", references=[reference], score=60, atlas="none").shift

    rows = list(zip(source, reference, strict=True))
    of_whole = shift(rows)
    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE", str(tmp_path))
    slow = replace(surface, measure=counting, reads_a_sample=True)
    monkeypatch.setitem(FEATURE_SETS, "surface", slow)
    of_sample = shift(rows)
    assert 500 < len(read) < 800
    assert 0 < abs(of_sample - of_whole) < 0.3
    assert shift(random.Random(0).sample(rows, len(rows))) == pytest.approx(of_sample, abs=0.01)


@pytest.mark.parametrize(
    ("segments", "read"), [(1000, 1000), (3000, 1500), (6000, 2220), (20_000, 3000)]
)
def test_the_sample_grows_with_the_test_set_between_its_bounds(segments, read):
    twenty_subwords = " ".join(["house"] * 20)
    assert len(lines_to_read([twenty_subwords] * segments, None)) == read
