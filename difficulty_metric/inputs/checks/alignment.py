"""Refuse a source and a reference that do not line up, wholly or from some line on.

A source segment should be more like its own reference than like the references around it, its
rivals. Length shows that in any language, and costs nothing. Where length leaves doubt, the
subwords' cross-lingual vectors are added, and decide.
"""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from difficulty_metric.arrays import Array, lengths, unit
from difficulty_metric.errors import InputError
from difficulty_metric.features.subwords import split
from difficulty_metric.inputs.checks.blanks import Mismatch, find_blanks
from difficulty_metric.inputs.checks.common_words import shows_language
from difficulty_metric.inputs.checks.excerpts import excerpt, named_references
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text, pick
from difficulty_metric.languages import Pair

RIVALS = 5
"""On each side. Near lines share a topic and style, so only the translation tells them apart."""
FEWEST_LINES = 12
"""A shorter test set has too few rivals to judge by."""
FEWEST_LETTERS = 4
"""A segment with fewer, such as a number or a blank, says nothing."""
LENGTH_WEIGHT = 0.5
"""What a difference of 1 in log length costs, in cosine."""
DOUBTFUL_RANK = 0.33
"""By length, a true reference is beaten by under 0.2 of its rivals, and a wrong one by half."""
DOUBT = 1.5
"""The sum of ranks above `DOUBTFUL_RANK` at which a stretch of lines is looked into."""
WRONG_RANK = 0.2
"""With vectors, a true reference is seldom beaten by this share of its rivals."""
UNFAMILIAR_WRONG_RANK = 0.42
"""In a language that the vectors may lack, only a rank near chance counts against a line."""
PROOF = 4.0
"""The evidence that a stretch needs: about its wrong lines less its right ones."""
REFUSED_SHARE = 0.2
"""Of the lines, for all stretches after which the texts line up again. Published test sets have
such stretches: TICO-19's French has one of 13%."""
NOTED_SHARE = 0.01
"""Fewer blank or misaligned lines move a score by less than a point, and get no note."""
FEW_LINES = 60
"""Lengths can agree by chance over this many lines. A text this short is always looked into, and
so is this much on each side of a doubtful stretch."""
MOST_LINES = 2000
"""How much of a doubtful stretch is looked into, from its start."""
CHARACTERS_READ = 400
"""The start of a paragraph is enough to recognise its translation by."""
POORLY_EMBEDDED = {"fuv", "kab", "lg", "ln", "om"}
"""The language check knows these, but by vectors over a fifth of the rivals beat their true
references in FLORES-200."""

_OFFSETS = np.array([0, *range(-RIVALS, 0), *range(1, RIVALS + 1)])


class _Stretch(NamedTuple):
    start: int
    stop: int
    total: float


class _Mismatches(NamedTuple):
    blanks: list[Mismatch]
    stretches: list[Mismatch]


_known_mismatches: WeakKeyDictionary[TestSet, _Mismatches] = WeakKeyDictionary()


def check_alignment(testset: TestSet) -> None:
    """Stop if much of a reference, or all of it from some line on, does not line up."""
    blanks, stretches = _mismatches(testset)
    for blank in blanks:
        if blank.is_grave:
            raise InputError(f"{blank.finding} Fill them in, or take them out of every file.")
    for stretch in stretches:
        if stretch.is_grave:
            raise InputError(
                f"{stretch.finding} Look for a line that was lost, added or sorted, or for a file "
                "from another test set."
            )


def unpaired_lines(testset: TestSet) -> list[int]:
    """The blank and misaligned lines that `check_alignment` lets pass, counted from 0."""
    return sorted({line for mismatch in _passed(testset) for line in mismatch.lines})


def alignment_notes(testset: TestSet) -> list[str]:
    """Notes on those lines, where they are enough to matter."""
    noted = [mismatch for mismatch in _passed(testset) if mismatch.share >= NOTED_SHARE]
    outcome = "The raw score counts them, and the adjusted score rests on the other lines."
    return [f"{mismatch.finding} {outcome}" for mismatch in noted]


def _passed(testset: TestSet) -> list[Mismatch]:
    blanks, stretches = _mismatches(testset)
    return [mismatch for mismatch in [*blanks, *stretches] if not mismatch.is_grave]


def _mismatches(testset: TestSet) -> _Mismatches:
    if testset not in _known_mismatches:
        stretches: list[Mismatch] = []
        for name, reference in named_references(testset):
            stretches += _stretches(testset, name, reference)
        _known_mismatches[testset] = _Mismatches(list(find_blanks(testset)), stretches)
    return _known_mismatches[testset]


def _stretches(testset: TestSet, name: str, reference: Text) -> Iterator[Mismatch]:
    """The worst stretch, then the worst among the other lines, until there is a grave one."""
    pairs = zip(testset.source, reference, strict=True)
    judged = [n for n, (one, other) in enumerate(pairs) if _has_words(one) and _has_words(other)]
    lines = judged
    while len(lines) >= FEWEST_LINES:
        wrong = _misaligned(pick(testset.source, lines), pick(reference, lines), testset.pair)
        if not wrong:
            return
        first, last = lines[wrong[0]], lines[wrong[-1]]
        reaches_end = wrong.stop > len(lines) - RIVALS
        where = f"from about line {first + 1} to line {last + 1}"
        if reaches_end:
            where = f"from about line {first + 1} on" if wrong.start >= RIVALS else "from the start"
        finding = (
            f"The lines of {testset.source_name} and {name} do not line up {where}: "
            "they are not translations of each other."
        )
        lines = lines[: wrong.start] + lines[wrong.stop :]
        is_grave = reaches_end or len(lines) <= (1 - REFUSED_SHARE) * len(judged)
        yield Mismatch(range(first, last + 1), len(wrong) / len(judged), finding, is_grave)
        if is_grave:
            return


def _misaligned(source: Text, reference: Text, pair: Pair) -> range:
    """The worst stretch of lines that are not translations of each other; empty if none."""
    by_length = _length_likeness(source, reference)
    doubtful = _worst_stretch(np.nan_to_num(_ranks(by_length) - DOUBTFUL_RANK))
    if doubtful.total < DOUBT and len(source) > FEW_LINES:
        return range(0)
    start = max(doubtful.start - FEW_LINES, 0)
    rows = slice(start, min(doubtful.stop + FEW_LINES, start + MOST_LINES))
    likeness = _meaning_likeness(source[rows], reference[rows]) + LENGTH_WEIGHT * by_length[rows]
    ranks = _ranks(likeness)
    if _is_familiar(source, pair.source) and _is_familiar(reference, pair.target):
        evidence = (ranks / WRONG_RANK - 1).clip(max=1)
    else:
        evidence = ranks - UNFAMILIAR_WRONG_RANK
    wrong = _worst_stretch(np.nan_to_num(evidence))
    if wrong.total < PROOF:
        return range(0)
    reaches_limit = wrong.stop > MOST_LINES - FEW_LINES
    return range(start + wrong.start, doubtful.stop if reaches_limit else start + wrong.stop)


def _is_familiar(text: Text, language: str) -> bool:
    """Whether the vectors know the language in the text's script: not so for romanised Arabic."""
    return language not in POORLY_EMBEDDED and shows_language(excerpt(text), language)


def _has_words(segment: str) -> bool:
    return len(segment) >= FEWEST_LETTERS and not segment.isspace()


def _candidates(count: int) -> Array:
    """For each line, itself and then its rivals. They wrap around at the ends."""
    candidates: Array = (np.arange(count)[:, None] + _OFFSETS) % count
    return candidates


def _length_likeness(source: Text, reference: Text) -> Array:
    """By line and candidate, minus the distance from the usual ratio of lengths, in logs."""
    source_sizes, reference_sizes = np.log(lengths(source)), np.log(lengths(reference))
    expected = source_sizes + reference_sizes.mean() - source_sizes.mean()
    likeness: Array = -np.abs(reference_sizes[_candidates(len(source))] - expected[:, None])
    return likeness


def _meaning_likeness(source: Text, reference: Text) -> Array:
    """By line and candidate, the cosine of the two segments' vectors."""
    source_vectors, reference_vectors = _vectors(source), _vectors(reference)
    columns = _candidates(len(source)).T
    return np.column_stack([(source_vectors * reference_vectors[c]).sum(axis=1) for c in columns])


def _vectors(text: Text) -> Array:
    """Each segment's direction from the text's mean, which takes out what the language adds."""
    subwords = split([segment[:CHARACTERS_READ] for segment in text])
    pooled = unit(subwords.pool(subwords.vectors))
    return unit(pooled - pooled.mean(axis=0))


def _ranks(likeness: Array) -> Array:
    """The share of each line's rivals that beat its own reference; NaN if most tie with it."""
    margins = likeness[:, 1:] - likeness[:, :1]
    better = (margins > 1e-6).sum(axis=1)
    ties = (np.abs(margins) <= 1e-6).sum(axis=1)
    ranks = (better + ties / 2) / margins.shape[1]
    return np.where(ties > RIVALS, np.nan, ranks)


def _worst_stretch(evidence: Array) -> _Stretch:
    """The consecutive lines with the largest sum."""
    sums = np.concatenate([[0], np.cumsum(evidence)])
    stop = int(np.argmax(sums - np.minimum.accumulate(sums)))
    start = int(np.argmin(sums[: stop + 1]))
    return _Stretch(start, stop, float(sums[stop] - sums[start]))
