"""Blank and misaligned lines that are too few to refuse do not move an adjusted score."""

import pytest
from sacrebleu import BLEU
from samples import demo

from difficulty_metric import InputError, Run, TestSet, adjust, leaderboard
from difficulty_metric.inputs.checks.alignment import unpaired_lines
from difficulty_metric.integrations.sacrebleu import AdjustedBLEU

SOURCE, REFERENCE, OUTPUT = (
    (demo(f"manual.{name}") + demo(f"posts.{name}")) * 5 for name in ("en", "de", "baseline")
)


def slipped(text, *starts):
    """Twenty lines from each start are off by one, and then the text lines up again."""
    text = list(text)
    for start in starts:
        text[start : start + 20] = text[start + 1 : start + 21]
    return text


def blanked(text, step):
    return ["" if line % step == 3 else segment for line, segment in enumerate(text)]


FAULTS = {
    "a stretch of the source": (slipped(SOURCE, 100), REFERENCE),
    "two stretches of the reference": (SOURCE, slipped(REFERENCE, 30, 200)),
    "blank source lines": (blanked(SOURCE, 79), REFERENCE),
    "blank reference lines": (SOURCE, blanked(REFERENCE, 7)),
}


def bleu(source=SOURCE, reference=REFERENCE, **run):
    run = run or {"hypothesis": OUTPUT}
    return adjust(source, "en-de", references=[reference], metric="bleu", **run)


@pytest.mark.parametrize("fault", FAULTS)
def test_the_adjusted_score_is_that_of_the_other_lines(fault):
    source, reference = FAULTS[fault]
    spoiled = {n for n in range(300) if (source[n], reference[n]) != (SOURCE[n], REFERENCE[n])}
    unpaired = set(unpaired_lines(TestSet("mine", source, [reference], pair="en-de")))
    assert len(spoiled ^ unpaired) <= len(spoiled) / 5

    def others(text):
        return [segment for line, segment in enumerate(text) if line not in unpaired]

    clean = bleu(others(source), others(reference), hypothesis=others(OUTPUT))
    faulty = bleu(source, reference)
    assert faulty.adjusted == pytest.approx(clean.adjusted, abs=0.1)
    assert any("rests on the other lines" in note for note in faulty.notes)
    assert faulty.raw == pytest.approx(BLEU().corpus_score(OUTPUT, [reference]).score)

    board = leaderboard(
        [Run("mine", TestSet("both", source, [reference]), OUTPUT)], "en-de", "bleu"
    )
    flag = AdjustedBLEU(source, "en-de").corpus_score(OUTPUT, [reference])
    assert board.runs[0].adjusted == pytest.approx(faulty.adjusted)
    assert flag.score == pytest.approx(faulty.adjusted)


def test_a_published_score_has_an_interval_that_allows_for_the_lines_cost():
    source, reference = FAULTS["blank reference lines"]
    clean = bleu(score=bleu().raw)
    faulty = bleu(source, reference, score=bleu(source, reference).raw)
    assert faulty.low < clean.adjusted < faulty.high
    assert faulty.high / faulty.low > 1.1 * clean.high / clean.low


def test_stretches_that_add_up_to_a_fifth_are_refused():
    with pytest.raises(InputError, match="do not line up"):
        bleu(slipped(SOURCE, 10, 85, 160, 235))
