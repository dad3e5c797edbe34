"""TER's edit count, equal to sacreBLEU's but without its dynamic programme for every shift.

sacreBLEU limits each edit distance to a band around the diagonal. The unlimited distance is a
lower bound that is far cheaper, and the two agree whenever the best path stays in the band. So
shifts are ranked by the bound, and only the winner's path is checked.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import lib_ter

from difficulty_metric.arrays import codepoints


class _Reference:
    """A reference with one character for each word, ready to be aligned."""

    def __init__(self, words: str) -> None:
        self.words = words
        self.places: dict[str, list[int]] = defaultdict(list)
        self._masks: dict[str, int] = defaultdict(int)
        self._banded: lib_ter.BeamEditDistance | None = None
        for place, word in enumerate(words):
            self.places[word].append(place)
            self._masks[word] |= 1 << place

    def trace(self, hypothesis: str) -> str:
        """sacreBLEU's edit operations from the hypothesis to this reference."""
        if (trace := self.trace_in_band(hypothesis)) is not None:
            return trace
        self._banded = self._banded or lib_ter.BeamEditDistance(list(self.words))
        return self._banded(list(hypothesis))[1]

    def trace_in_band(self, hypothesis: str) -> str | None:
        """The best path by Myers's bit-vector algorithm; None if it leaves sacreBLEU's band."""
        full = rises = (1 << len(self.words)) - 1
        falls, rows = 0, []
        for word in hypothesis:
            equal = self._masks[word]
            free = (((equal & rises) + rises) ^ rises) | equal | falls
            grows = falls | ~(free | rises)
            rows.append((free, grows))
            grows = grows << 1 | 1
            rises, falls = ((free & rises) << 1 | ~(free | grows)) & full, grows & free & full
        i, j, steps = len(hypothesis), len(self.words), []
        slope, band = j / max(i, 1), lib_ter._BEAM_WIDTH
        while i:
            if not -band <= j - int(i * slope) < band:
                return None
            free, grows = rows[i - 1]
            if j and (hypothesis[i - 1] == self.words[j - 1] or not free >> j - 1 & 1):
                i, j = i - 1, j - 1
                steps.append(" " if hypothesis[i] == self.words[j] else "s")
            elif not j or grows >> j - 1 & 1:
                i -= 1
                steps.append("d")
            else:
                j -= 1
                steps.append("i")
        return "i" * j + "".join(reversed(steps))

    def banded_costs(self, hypotheses: list[str]) -> list[int]:
        """sacreBLEU's banded distance for hypotheses of one length, all at once."""
        words = codepoints(hypotheses)[0].reshape(len(hypotheses), -1).T
        reference = np.concatenate([[-1], codepoints([self.words])[0]])[:, None]
        size, slope = len(reference), len(self.words) / len(words)
        band = lib_ter._BEAM_WIDTH
        band = math.ceil(slope / 2 + band) if band < slope / 2 else band
        places, far = np.arange(size, dtype=np.int32)[:, None], 1 << 30
        # Row j + 1 holds the cost of the first j reference words.
        costs = np.tile(np.vstack([[far], places]).astype(np.int32), len(hypotheses))
        for i, word in enumerate(words, 1):
            low = max(int(i * slope) - band, 0)
            high = size if i == len(words) else min(int(i * slope) + band, size)
            kept = costs[low:high] + (reference[low:high] != word)
            row = np.minimum(kept, costs[low + 1 : high + 1] + 1) - places[low:high]
            costs[max(low - math.ceil(slope), 0) : low + 1] = far
            if i == 1:
                costs[high + 1 :] = far
            costs[low + 1 : high + 1] = np.minimum.accumulate(row) + places[low:high]
        found: list[int] = costs[-1].tolist()
        return found


def _cost(trace: str) -> int:
    return len(trace) - trace.count(" ")


def _shifts(hypothesis: str, reference: _Reference, trace: str) -> Iterator[tuple[int, int, int]]:
    """The start, length and destination of each shift that TER may try."""
    aligned, reference_wrong, wrong = lib_ter.trace_to_alignment(lib_ter._flip_trace(trace))
    aligned[-1] = -1
    for start, word in enumerate(hypothesis):
        for place in reference.places[word]:
            if abs(place - start) > lib_ter._MAX_SHIFT_DIST:
                continue
            for length in range(1, lib_ter._MAX_SHIFT_SIZE + 1):
                end = start + length
                if (
                    end > len(hypothesis)
                    or not reference.words.startswith(hypothesis[start:end], place)
                    or start <= aligned[place] < end
                ):
                    break
                if any(wrong[start:end]) and any(reference_wrong[place : place + length]):
                    for target in {aligned[at] + 1 for at in range(place - 1, place + length)}:
                        yield start, length, target


def count_edits(hypothesis_words: Sequence[str], reference_words: Sequence[str]) -> int:
    """Shifts, insertions, deletions and substitutions, as sacreBLEU's TER counts them."""
    letters: dict[str, str] = {}
    hypothesis, words = (
        "".join([letters.setdefault(word, chr(len(letters))) for word in text])
        for text in (hypothesis_words, reference_words)
    )
    reference = _Reference(words)
    trace, made, tried = reference.trace(hypothesis), 0, 0
    while True:
        shifts = list(_shifts(hypothesis, reference, trace))
        tried += len(shifts)
        if tried >= lib_ter._MAX_SHIFT_CANDIDATES:
            break
        best = _best_shift(hypothesis, reference, shifts, _cost(trace))
        if best is None:
            break
        hypothesis, trace = best
        made += 1
    return made + _cost(trace)


def _best_shift(
    hypothesis: str, reference: _Reference, shifts: list[tuple[int, int, int]], cost: int
) -> tuple[str, str] | None:
    """The shifted hypothesis that costs least, and its trace; None if no shift lowers the cost."""
    shift: Any = lib_ter._perform_shift
    found = []
    for start, length, target in set(shifts):
        shifted = shift(hypothesis, start, length, target)
        if (bound := Levenshtein.distance(shifted, reference.words)) < cost:
            found.append((bound, -length, start, target, shifted))
    if not found:
        return None
    best = min(found)[-1]
    if (trace := reference.trace_in_band(best)) is not None:
        return best, trace
    costs = reference.banded_costs([shifted for *_, shifted in found])
    least, *_, best = min((true, *rest) for true, (_, *rest) in zip(costs, found, strict=True))
    return (str(best), reference.trace(str(best))) if least < cost else None
