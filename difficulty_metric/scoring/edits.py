"""TER's edit count, equal to sacreBLEU's but without its dynamic programme for every shift.

sacreBLEU limits each edit distance to a band around the diagonal. The unlimited distance is a
lower bound that is far cheaper, and the two agree whenever the best path stays in the band. So
shifts are ranked by the bound, and only the winner's path is checked.
"""

import math
from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import lib_ter

from difficulty_metric.arrays import Array, codepoints

_FAR = 1 << 30
_MOST_BITS = 10**8
"""Past this many cells the bit vectors would take more memory than the band."""


class _Reference:
    """A reference with one character for each word, ready to be aligned."""

    def __init__(self, words: str) -> None:
        self.words = words
        self.places: dict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(words):
            self.places[word].append(place)

    @cached_property
    def _masks(self) -> dict[str, int]:
        return {word: sum(1 << place for place in places) for word, places in self.places.items()}

    def trace(self, hypothesis: str) -> str:
        """sacreBLEU's edit operations from the hypothesis to this reference."""
        if (trace := self.trace_in_band(hypothesis)) is not None:
            return trace
        rows = [(0, list(range(len(self.words) + 1)))]
        rows += [(low, row[:, 0].tolist()) for low, row in self._banded_rows([hypothesis])]

        def cost(i: int, j: int) -> int:
            low, row = rows[i]
            return row[j - low] if 0 <= j - low < len(row) else _FAR

        i, j, steps = len(hypothesis), len(self.words), []
        while i:
            differs = not j or hypothesis[i - 1] != self.words[j - 1]
            if cost(i, j) == cost(i - 1, j - 1) + differs:
                step = "s" if differs else " "
            else:
                step = "d" if cost(i, j) == cost(i - 1, j) + 1 else "i"
            i, j = i - (step != "i"), j - (step != "d")
            steps.append(step)
        return "i" * j + "".join(reversed(steps))

    def trace_in_band(self, hypothesis: str) -> str | None:
        """The best path by Myers's bit-vector algorithm; None if it leaves sacreBLEU's band."""
        if len(hypothesis) * len(self.words) > _MOST_BITS:
            return None
        full = rises = (1 << len(self.words)) - 1
        falls, rows, masks = 0, [], self._masks
        for word in hypothesis:
            equal = masks.get(word, 0)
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
        ((_, last),) = deque(self._banded_rows(hypotheses), maxlen=1)
        costs: list[int] = last[-1].tolist()
        return costs

    def _banded_rows(self, hypotheses: list[str]) -> Iterator[tuple[int, Array]]:
        """After each word, where the band starts and the costs in it."""
        words = codepoints(hypotheses)[0].reshape(len(hypotheses), -1).T
        reference = np.concatenate([[-1], codepoints([self.words])[0]])[:, None]
        size, slope = len(reference), len(self.words) / len(words)
        band = lib_ter._BEAM_WIDTH
        band = math.ceil(slope / 2 + band) if band < slope / 2 else band
        places = np.arange(size, dtype=np.int32)[:, None]
        # Row j + 1 holds the cost of the first j reference words.
        costs = np.tile(np.vstack([[_FAR], places]).astype(np.int32), len(hypotheses))
        for i, word in enumerate(words, 1):
            low = max(int(i * slope) - band, 0)
            high = size if i == len(words) else min(int(i * slope) + band, size)
            kept = costs[low:high] + (reference[low:high] != word)
            row = np.minimum(kept, costs[low + 1 : high + 1] + 1) - places[low:high]
            costs[max(low - math.ceil(slope), 0) : low + 1] = _FAR
            if i == 1:
                costs[high + 1 :] = _FAR
            costs[low + 1 : high + 1] = row = np.minimum.accumulate(row) + places[low:high]
            yield low, row


def _cost(trace: str) -> int:
    return len(trace) - trace.count(" ")


def _shifts(hypothesis: str, reference: _Reference, trace: str) -> Iterator[tuple[int, int, int]]:
    """The start, length and destination of each shift that TER may try."""
    aligned, reference_wrong, wrong = lib_ter.trace_to_alignment(lib_ter._flip_trace(trace))
    aligned[-1] = -1
    for start, word in enumerate(hypothesis):
        places, furthest = reference.places.get(word), lib_ter._MAX_SHIFT_DIST
        if not places or not any(wrong[start : start + lib_ter._MAX_SHIFT_SIZE]):
            continue
        for place in places[
            bisect(places, start - furthest - 1) : bisect(places, start + furthest)
        ]:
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
        shifts = list(islice(_shifts(hypothesis, reference, trace), lib_ter._MAX_SHIFT_CANDIDATES))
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
    candidates = []
    for start, length, target in set(shifts):
        shifted = shift(hypothesis, start, length, target)
        if (bound := Levenshtein.distance(shifted, reference.words, score_cutoff=cost)) < cost:
            candidates.append((bound, -length, start, target, shifted))
    if not candidates:
        return None
    best = min(candidates)[-1]
    if (trace := reference.trace_in_band(best)) is not None:
        return best, trace
    costs = reference.banded_costs([shifted for *_, shifted in candidates])
    least, *_, best = min((true, *rest) for true, (_, *rest) in zip(costs, candidates, strict=True))
    return (str(best), reference.trace(str(best))) if least < cost else None
