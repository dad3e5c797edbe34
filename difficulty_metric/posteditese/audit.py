"""The reference audit: was a reference post-edited from one of the systems that it scores?

A good system is close to a reference where its rivals are close too. A post-editor also leaves
whole segments as they are, in a wording that no other system chose. The audit asks for both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import UNKNOWN_PAIR
from difficulty_metric.posteditese.texts import as_named_texts
from difficulty_metric.scoring.definitions.chrf import Chrf

MIN_SYSTEMS = 3
"""A suspect needs two rivals to be compared with."""
MIN_SEGMENTS = 100
"""With fewer, the shares below are too rough."""
MIN_CHARACTERS = 20
"""Shorter segments have few translations, so that they agree by chance."""
CLOSE = 0.8
"""The similarity at which a segment is close: about one changed word in ten."""
CLOSE_SHARE = 0.375
"""The share of close segments that a suspect must have. Independent references rarely allow it."""
DIFFERENT = 0.9
"""The similarity up to which a rival counts as having other wording."""
KEPT_SHARE = 0.035
"""The share of segments that must be kept from the suspect alone, to rule out chance."""
KEPT_COUNT = 10
"""The same as a count, for small test sets."""
KEPT_Z = 3.0
"""The sign test against the best rival is strict, since every system is tested."""
BLATANT_SHARE = 0.1
"""With this share kept, weaker rivals are enough to compare with."""
TWIN_DISTANCE = 0.015
"""Two systems whose similarities typically differ by less are one engine, and not rivals."""
_TWIN_SEGMENTS = 500


@dataclass(frozen=True)
class Suspect:
    """A reference that looks post-edited from a system, and the reason as a sentence."""

    reference: str
    system: str
    message: str


@dataclass(frozen=True)
class SegmentCounts:
    """Counts among `segments`: those close to a system, and those kept from it or a rival alone."""

    segments: int
    close: int
    kept: int
    kept_from_rival: int


def audit_reference(testset: TestSet, outputs: Mapping[str, Sequence[str]]) -> list[Suspect]:
    """Each reference of the test set that looks post-edited from one of the outputs.

    Duplicates of a suspect system are suspects too. An empty list does not clear a reference:
    it is also the answer when there are too few segments, or too few comparable systems.
    """
    outputs = as_named_texts(outputs, "outputs", testset.source)
    if len(outputs) < MIN_SYSTEMS:
        return []
    systems, suspects = sorted(outputs), []
    for name, reference in zip(testset.reference_names, testset.references, strict=True):
        similarity = similarities(testset.source, reference, [outputs[s] for s in systems])
        for row, counts in find_origins(similarity).items():
            suspects.append(Suspect(name, systems[row], _message(name, systems[row], counts)))
    return suspects


def similarities(
    source: Sequence[str], reference: Sequence[str], outputs: Sequence[Sequence[str]]
) -> Array:
    """By output and telling segment: chrF's matched n-grams over those of the longer text.

    A segment tells nothing if its reference is short, copies the source, or was seen before.
    """
    tables = Chrf.standard(UNKNOWN_PAIR).statistics(TestSet("", source, [reference]), outputs)
    first = {text: line for line, text in reversed(list(enumerate(reference)))}
    lines = np.array(sorted(n for text, n in first.items() if text != source[n]), dtype=int)
    lines = lines[tables[0][lines, 1] >= MIN_CHARACTERS]
    over_orders = np.tile(np.eye(3), (tables[0].shape[1] // 3, 1))
    totals = np.array([(table @ over_orders)[lines] for table in tables])
    similarity: Array = totals[..., 2] / np.maximum(totals[..., 0], totals[..., 1])
    return similarity


def find_origins(similarity: Array) -> dict[int, SegmentCounts]:
    """The rows of a system-by-segment table of similarities that the reference derives from.

    A segment is *close* at a similarity of 0.8, and *kept* from a system if it has 1 there and at
    most 0.9 with every rival. An origin has 37.5% of the segments close and 3.5% (and 10) kept,
    and passes a sign test against the rival with the most: (k - k') / sqrt(k + k') >= 3.
    """
    segments = similarity.shape[1]
    close = (similarity >= CLOSE).sum(axis=1)
    candidates = np.flatnonzero(close >= CLOSE_SHARE * segments).tolist()
    if segments < MIN_SEGMENTS or not candidates:
        return {}
    twins, origins = _twins(similarity), {}
    kept, levels = _count_kept(similarity, twins), similarity.mean(axis=1)
    for row in candidates:
        if _has_rivals(row, levels, twins, blatant=kept[row] >= BLATANT_SHARE * segments):
            own, rival = int(kept[row]), int(kept[~twins[row]].max())
            enough = own >= max(KEPT_SHARE * segments, KEPT_COUNT)
            if enough and own - rival >= KEPT_Z * (own + rival) ** 0.5:
                origins[row] = SegmentCounts(segments, int(close[row]), own, rival)
    return origins


def _twins(similarity: Array) -> Array:
    """Which systems are the same, or nearly, in most segments. Each is its own twin."""
    some = similarity[:, :: max(similarity.shape[1] // _TWIN_SEGMENTS, 1)]
    return np.array([np.median(abs(some - row), axis=1) <= TWIN_DISTANCE for row in some])


def _count_kept(similarity: Array, twins: Array) -> Array:
    near = similarity > DIFFERENT
    return np.array(
        [
            (~near[:, row == 1][~own].any(axis=0)).sum()
            for row, own in zip(similarity, twins, strict=True)
        ]
    )


def _has_rivals(row: int, levels: Array, twins: Array, blatant: bool) -> bool:
    """Whether enough rivals are good enough that they could have had the same wording."""

    def count(share: float) -> float:
        rivals = ~twins[row] & (levels >= share * levels[row])
        return round(float((1 / twins[rivals][:, rivals].sum(axis=1)).sum()), 6)

    return count(0.8) >= 2 or (blatant and count(0.5) >= 3)


def _message(reference: str, system: str, counts: SegmentCounts) -> str:
    return (
        f"{reference} looks post-edited from {system}, or from a system much like it: of "
        f"{counts.segments:,} segments, {counts.close / counts.segments:.0%} are close to "
        f"its output, and {counts.kept:,} repeat it exactly where every rival differs (at most "
        f"{counts.kept_from_rival:,} for any rival). Scores against this reference, "
        f"BLEU and chrF above all, may overrate {system}."
    )
