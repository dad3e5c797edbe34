"""Further references with gaps, and other sequences than lists."""

import numpy as np
import pandas as pd
import pytest
import sacrebleu
from samples import demo

from difficulty_metric import InputError, adjust
from difficulty_metric.integrations.sacrebleu import AdjustedBLEU
from difficulty_metric.integrations.sacrebleu_bulk import BULK

# Half from each test set, so that the shift is not at its bound.
SOURCE, FIRST, OUTPUT = (
    demo(f"manual.{name}")[:15] + demo(f"posts.{name}")[15:] for name in ("en", "de", "baseline")
)
SECOND = demo("manual.wordwise")[:15] + demo("posts.fluent")[15:]
PADDED = [SECOND[line] if line % 2 else FIRST[line] for line in range(30)]


def with_gaps(gap, text=SECOND, step=2):
    return [segment if line % step else gap for line, segment in enumerate(text)]


def adjusted(second, metric):
    return adjust(SOURCE, "en-de", hypothesis=OUTPUT, references=[FIRST, second], metric=metric)


@pytest.mark.parametrize("metric", ["bleu", "chrf", "ter"])
@pytest.mark.parametrize("gap", ["", " ", None, float("nan"), pd.NA])
def test_a_gap_in_a_further_reference_is_one_reference_fewer(metric, gap):
    padded, result = adjusted(PADDED, metric), adjusted(with_gaps(gap), metric)
    at_same_score = adjust(
        SOURCE, "en-de", references=[FIRST, with_gaps(gap)], metric=metric, score=padded.raw
    )
    assert at_same_score.shift == pytest.approx(padded.shift)
    # A bounded shift would be equal whatever the gaps did.
    assert at_same_score.shift != pytest.approx(adjusted(FIRST, metric).shift, abs=0.05)
    assert result == adjusted(with_gaps(None), metric)
    assert (result.adjusted, result.notes) == (pytest.approx(padded.adjusted), padded.notes)


@pytest.mark.parametrize("name", ["BLEU", "CHRF", "TER"])
def test_raw_scores_are_sacrebleus_without_the_missing_references(name):
    for gap in ("", None):
        references = [FIRST, with_gaps(gap), with_gaps(gap, PADDED[::-1], 3)]
        clean = [[segment or None for segment in reference] for reference in references]
        ours, theirs = BULK[name](), getattr(sacrebleu, name)()
        score = ours.corpus_score(OUTPUT, references).score
        assert score == pytest.approx(theirs.corpus_score(OUTPUT, clean).score)
        assert str(ours.get_signature()) == str(theirs.get_signature())


def test_the_sacrebleu_metric_takes_none():
    score = AdjustedBLEU(SOURCE, "en-de").corpus_score(OUTPUT, [FIRST, with_gaps(None)])
    assert score.score == pytest.approx(adjusted(PADDED, "bleu").adjusted)


def test_a_segment_needs_one_reference():
    with pytest.raises(InputError, match="Segment 1 is None in every reference"):
        adjust(SOURCE, "en-de", hypothesis=OUTPUT, references=[with_gaps(None)])


@pytest.mark.parametrize("kind", [tuple, np.array, lambda x: pd.Series(x, range(len(x), 0, -1))])
def test_any_sequence_does_for_a_list(kind):
    def results(kind):
        documents = kind([str(line // 3) for line in range(30)])
        texts = {"references": kind([kind(FIRST)]), "documents": documents}
        return [
            adjust(kind(SOURCE), "en-de", hypothesis=kind(OUTPUT), **texts).to_dict(),
            adjust(kind(SOURCE), "en-de", scores=kind(list(range(40, 70))), **texts).to_dict(),
        ]

    assert results(kind) == results(list)


@pytest.mark.parametrize("text", [set(OUTPUT), pd.DataFrame(columns=OUTPUT)], ids=["set", "frame"])
def test_a_set_or_a_data_frame_is_not_a_text(text):
    with pytest.raises(InputError, match=f"not {type(text).__name__}"):
        adjust(SOURCE, "en-de", hypothesis=text, references=[FIRST])
    with pytest.raises(InputError, match=f"a list of {type(text).__name__}"):
        adjust(SOURCE, "en-de", hypothesis=OUTPUT, references=[text])
