"""TER's edit count, equal to sacreBLEU's but without its dynamic programme for every shift.

sacreBLEU limits each edit distance to a band around the diagonal. The unlimited distance is a
lower bound that is far cheaper, and the two agree whenever the best path stays in the band. So
shifts are ranked by the bound, and only the winner's path is checked.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress, islice
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import lib_ter

from difficulty_metric.arrays import Array, codepoints

_FAR = 1 << 30
_MOST_BITS = 10**8
"""Past this many cells the bit vectors would take more memory than the band."""
_PASSES_HYPOTHESIS_WORD = bytes.maketrans(b" sdi", bytes([1, 1, 1, 0]))
_PASSES_REFERENCE_WORD = bytes.maketrans(b" sdi", bytes([1, 1, 0, 1]))
"""For a trace's steps: keep, substitute, delete and insert."""


class Reference:
    """A reference with one letter for each distinct word, ready to be aligned with any output."""

    def __init__(self, words: Sequence[str]) -> None:
        self._letters = {word: chr(n) for n, word in enumerate(dict.fromkeys(words), 1)}
        self.words = self.in_letters(words)

    def in_letters(self, words: Sequence[str]) -> str:
        """The words that the reference lacks share a letter, as they all cost the same."""
        return "".join([self._letters.get(word, "\0") for word in words])

    @cached_property
    def _masks(self) -> dict[str, int]:
        """For each word, a bit for each place that it has."""
        masks: dict[str, int] = defaultdict(int)
        for place, word in enumerate(self.words):
            masks[word] |= 1 << place
        return masks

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
        words = self.words
        full = rises = (1 << len(words)) - 1
        falls, rows = 0, []
        # `full ^ x` negates x, and is faster than ~x. Bits above `full` reach none below.
        for equal in map(self._masks.__getitem__, hypothesis):
            free = (((equal & rises) + rises) ^ rises) | equal | falls
            grows = falls | (full ^ (free | rises))
            rows.append((free, grows))
            grows = grows << 1 | 1
            falls = grows & free
            rises = ((free & rises) << 1 | (full ^ (free | grows))) & full
        i, j, steps = len(hypothesis), len(words), ""
        slope, band = j / max(i, 1), lib_ter._BEAM_WIDTH
        while i:
            if not -band <= j - int(i * slope) < band:
                return None
            if j and hypothesis[i - 1] == words[j - 1]:
                i, j = i - 1, j - 1
                steps += " "
                continue
            free, grows = rows[i - 1]
            if j and not free >> j - 1 & 1:
                i, j = i - 1, j - 1
                steps += "s"
            elif not j or grows >> j - 1 & 1:
                i -= 1
                steps += "d"
            else:
                j -= 1
                steps += "i"
        return "i" * j + steps[::-1]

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


def _shifts(hypothesis: str, reference: Reference, trace: str) -> Iterator[tuple[int, int, int]]:
    """The start, length and destination of each shift that TER may try.

    A shift moves a phrase that stands nearby in the reference, and has a wrong word in both texts.
    """
    words = reference.words
    longest, furthest = lib_ter._MAX_SHIFT_SIZE, lib_ter._MAX_SHIFT_DIST
    # Each has an s for a wrong word, and a last one where no shift can reach.
    unreachable = " " * longest + "s"
    wrong = trace.replace("i", "").replace("d", "s") + unreachable
    reference_wrong = trace.replace("d", "").replace("i", "s") + unreachable
    words_passed = _words_passed(trace)
    for start in range(len(hypothesis)):
        fewest = wrong.find("s", start) - start + 1
        if fewest > longest:
            continue
        phrase, limit = hypothesis[start : start + fewest], start + furthest + fewest
        place = words.find(phrase, start - furthest if start > furthest else 0, limit)
        while place >= 0:
            length = max(fewest, reference_wrong.find("s", place) - place + 1)
            while (
                length <= longest
                and not start < words_passed[place + 1] <= start + length
                and start + length <= len(hypothesis)
                and words.startswith(hypothesis[start : start + length], place)
            ):
                for target in set(words_passed[place : place + length + 1]):
                    yield start, length, target
                length += 1
            place = words.find(phrase, place + 1, limit)


def _words_passed(trace: str) -> list[int]:
    """For each count of the reference's words, how many of the hypothesis's align up to there."""
    steps = trace.encode()
    of_hypothesis = accumulate(steps.translate(_PASSES_HYPOTHESIS_WORD))
    return [0, *compress(of_hypothesis, steps.translate(_PASSES_REFERENCE_WORD))]


def count_edits(hypothesis_words: Sequence[str], reference: Reference) -> int:
    """Shifts, insertions, deletions and substitutions, as sacreBLEU's TER counts them."""
    hypothesis = reference.in_letters(hypothesis_words)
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
    hypothesis: str, reference: Reference, shifts: list[tuple[int, int, int]], cost: int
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
