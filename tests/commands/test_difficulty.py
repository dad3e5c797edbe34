import json

import numpy as np
import pytest
from samples import demo

from difficulty_metric import InputError, difficulty
from difficulty_metric.inputs.editions import find_pair

SOURCE = demo("manual.en") + demo("posts.en")


def test_slang_is_harder_than_a_manual_and_percentiles_follow():
    frame = difficulty(SOURCE, "en-de").to_frame()
    assert list(frame["line"]) == list(range(1, 61))
    assert frame["difficulty"][30:].mean() > frame["difficulty"][:30].mean() + 0.1
    assert frame.sort_values("difficulty")["percentile"].is_monotonic_increasing


def test_a_segments_difficulty_does_not_depend_on_its_neighbours():
    alone = difficulty(SOURCE, "en").columns["difficulty"]
    streamed = difficulty(iter(SOURCE[::-1] * 200), "en").columns["difficulty"]
    assert streamed[::-1] == pytest.approx(np.tile(alone, 200), abs=1e-5)


def test_hardest_keeps_those_segments_with_their_text(cli):
    every = difficulty(SOURCE, "en").to_frame().sort_values("difficulty", ascending=False)
    done = cli(
        "difficulty", "-", "-l", "en-de", "--hardest", 3, "-f", "json", stdin="\n".join(SOURCE)
    )
    found = json.loads(done.stdout)
    assert [row["source"] for row in found["segments"]] == [
        SOURCE[n - 1] for n in every["line"][:3]
    ]
    assert found["summary"]["segments"] == 60


def test_wmt_segments_spread_over_the_percentiles(shared):
    found = difficulty(find_pair(shared("wmt22"), "de-en").source, "de-en").columns["percentile"]
    assert np.percentile(found, 5) < 15 < 70 < np.percentile(found, 95)


@pytest.mark.parametrize("estimator", ["surface", "linguistic"])
def test_odd_segments_have_finite_features(estimator):
    odd = ["", " ", "?!", "😀", "https://example.org/", "word " * 20_000, "\ud800"]
    assert np.isfinite(difficulty(odd, "en-de", estimator=estimator).to_frame().to_numpy()).all()


def test_the_linguistic_estimator_adds_the_papers_features():
    result = difficulty(["The man who the boy attacked escaped."], "en-de", estimator="linguistic")
    (row,) = result.to_dict()["segments"]
    assert (row["length"], row["structural_complexity"]) == (7, 15)
    assert row["polysemy_per_word"] == pytest.approx(row["polysemy"] / 7)


def test_a_language_without_wmt_sources_gets_a_note():
    assert "percentiles are among all" in difficulty(["Bom dia."], "pt-en").notes[0]
    with pytest.raises(InputError, match="list of strings"):
        difficulty("Bom dia.", "pt-en")
