"""The reference audit: was a reference post-edited from one of the systems that it scores?

A good system is close to a reference where its rivals are close too. A post-editor also leaves
whole segments as they are, in a wording that no other system chose. The audit asks for both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import Pair
from difficulty_metric.posteditese.texts import as_named_texts
from difficulty_metric.scoring.overlap import Chrf

MIN_SYSTEMS = 3
MIN_SEGMENTS = 100
_MIN_CHARACTERS = 20
"""Shorter segments have few translations, so that they agree by chance."""
_CLOSE, _CLOSE_SHARE = 0.8, 0.375
_DIFFERENT = 0.9
_KEPT_SHARE, _KEPT_COUNT, _KEPT_Z = 0.035, 10, 3.0
_BLATANT_SHARE = 0.1
_TWIN_DISTANCE, _TWIN_SAMPLE = 0.015, 500


@dataclass(frozen=True)
class Suspect:
    """A reference that looks post-edited from a system, and the evidence as a sentence."""

    reference: str
    system: str
    message: str


@dataclass(frozen=True)
class Evidence:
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
        for row, evidence in find_origins(similarity).items():
            suspects.append(Suspect(name, systems[row], _message(name, systems[row], evidence)))
    return suspects


def similarities(
    source: Sequence[str], reference: Sequence[str], outputs: Sequence[Sequence[str]]
) -> Array:
    """By output and telling segment: chrF's matched n-grams over those of the longer text.

    A segment tells nothing if its reference is short, copies the source, or was seen before.
    """
    tables = Chrf.standard(Pair("und", "und")).statistics(TestSet("", source, [reference]), outputs)
    first = {text: line for line, text in reversed(list(enumerate(reference)))}
    lines = np.array(sorted(n for text, n in first.items() if text != source[n]), dtype=int)
    lines = lines[tables[0][lines, 1] >= _MIN_CHARACTERS]
    over_orders = np.tile(np.eye(3), (tables[0].shape[1] // 3, 1))
    totals = np.array([(table @ over_orders)[lines] for table in tables])
    similarity: Array = totals[..., 2] / np.maximum(totals[..., 0], totals[..., 1])
    return similarity


def find_origins(similarity: Array) -> dict[int, Evidence]:
    """The rows of a system-by-segment table of similarities that the reference derives from.

    A segment is *close* at a similarity of 0.8, and *kept* from a system if it has 1 there and at
    most 0.9 with every rival. An origin has 37.5% of the segments close and 3.5% (and 10) kept,
    and passes a sign test against the rival with the most: (k - k') / sqrt(k + k') >= 3.
    """
    segments = similarity.shape[1]
    close = (similarity >= _CLOSE).sum(axis=1)
    candidates = np.flatnonzero(close >= _CLOSE_SHARE * segments).tolist()
    if segments < MIN_SEGMENTS or not candidates:
        return {}
    twins, origins = _twins(similarity), {}
    kept, levels = _count_kept(similarity, twins), similarity.mean(axis=1)
    for row in candidates:
        if _has_rivals(row, levels, twins, blatant=kept[row] >= _BLATANT_SHARE * segments):
            own, rival = int(kept[row]), int(kept[~twins[row]].max())
            enough = own >= max(_KEPT_SHARE * segments, _KEPT_COUNT)
            if enough and own - rival >= _KEPT_Z * (own + rival) ** 0.5:
                origins[row] = Evidence(segments, int(close[row]), own, rival)
    return origins


def _twins(similarity: Array) -> Array:
    """Which systems are the same, or nearly, in most segments. Each is its own twin."""
    sample = similarity[:, :: max(similarity.shape[1] // _TWIN_SAMPLE, 1)]
    return np.array([np.median(abs(sample - row), axis=1) <= _TWIN_DISTANCE for row in sample])


def _count_kept(similarity: Array, twins: Array) -> Array:
    near = similarity > _DIFFERENT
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


def _message(reference: str, system: str, evidence: Evidence) -> str:
    return (
        f"{reference} looks post-edited from {system}, or from a system much like it: of "
        f"{evidence.segments:,} segments, {evidence.close / evidence.segments:.0%} are close to "
        f"its output, and {evidence.kept:,} repeat it exactly where every rival differs (at most "
        f"{evidence.kept_from_rival:,} for any rival). Scores against this reference, "
        f"BLEU and chrF above all, may overrate {system}."
    )
