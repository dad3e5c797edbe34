"""Text in any of 109 languages as subwords with cross-lingual vectors, from a bundled table.

The table holds LaBSE's vocabulary as sorted hashes, so it is mapped into memory and not parsed.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from difficulty_metric.arrays import Array, by_character, codepoints, owners, positions, unit
from difficulty_metric.storage import DATA

FOLDER = DATA / "subwords"
LONGEST = 24
SPACE, LOWER, UPPER, DIGIT, HAN, PUNCTUATION, SYMBOL = range(7)
_BASE = 0x9E3779B97F4A7C15
_CONTINUED = np.uint32(0x5BD1E995)


@dataclass
class Subwords:
    """Segments cut into subwords. All arrays but `sizes` have an item for each subword."""

    sizes: Array
    """How many subwords each segment has."""
    ranks: Array
    """The place in the vocabulary, where frequent subwords come first; 0 if unknown."""
    widths: Array
    kinds: Array
    """The kind of the first character."""
    continued: Array
    """Whether the subword goes on from another in the same word."""

    @cached_property
    def segments(self) -> Array:
        return owners(self.sizes)

    @cached_property
    def _spans(self) -> tuple[Array, Array]:
        """The segments that are not empty, and where each of them starts."""
        has_subwords = np.flatnonzero(self.sizes)
        return has_subwords, (np.cumsum(self.sizes) - self.sizes)[has_subwords]

    def total(self, values: Array) -> Array:
        """Each segment's sum of a value that every subword has."""
        totals = np.zeros(len(self.sizes))
        has_subwords, starts = self._spans
        totals[has_subwords] = np.add.reduceat(values, starts, dtype=float)
        return totals

    def mean(self, values: Array) -> Array:
        """Each segment's mean of a value that every subword has, weighted by characters."""
        return self.total(values * self.shares)

    def rate(self, values: Array) -> Array:
        """As `mean`, with every subword counted once."""
        rates: Array = self.total(values) / np.maximum(self.sizes, 1)
        return rates

    def pool(self, vectors: Array, factor: Array | float = 1.0) -> Array:
        """As `mean`, for a vector for each subword, each times `factor`."""
        weights, ends = (self.shares * factor).astype(np.float32), np.cumsum(self.sizes).tolist()
        spans = map(slice, [0, *ends], ends)
        return np.array([weights[span] @ vectors[span] for span in spans])

    @cached_property
    def log_size(self) -> Array:
        """The logarithm of `sizes`, level past the longest paragraphs that WMT has."""
        return np.log1p(np.minimum(self.sizes, 300))

    @cached_property
    def places(self) -> Array:
        """From 0 at the start of the segment to 1 at its end."""
        places: Array = (positions(self.sizes) + 0.5) / self.sizes[self.segments]
        return places

    @cached_property
    def shares(self) -> Array:
        shares: Array = self.widths / self.total(self.widths)[self.segments]
        return shares

    @cached_property
    def rarity(self) -> Array:
        """From 0 for the commonest subwords to 1 for the rarest."""
        return np.log(np.maximum(self.ranks - 14_000, 200) / 200) / 7.8

    @property
    def vectors(self) -> Array:
        """A unit vector for each subword, close to those of its translations."""
        return self.padded_vectors[1:-1]

    @cached_property
    def padded_vectors(self) -> Array:
        """`vectors` between two rows of zeros, which stand for a missing neighbour or partner."""
        ranks, where = np.unique(self.ranks, return_inverse=True)
        packed = _table("vectors")[ranks]
        vectors = np.hstack([packed >> 4, packed & 15]).astype(np.float32) - np.float32(7.5)
        zeros_and_vectors = np.pad(unit(vectors), [(1, 0), (0, 0)])
        padded: Array = zeros_and_vectors.take(np.pad(where + 1, 1), axis=0)
        return padded


@cache
def _table(name: str) -> Array:
    return np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r"))


@cache
def _kind(code: int) -> int:
    category = unicodedata.category(chr(code))
    if category == "Lo" and (0x3400 <= code <= 0x9FFF or 0xF900 <= code <= 0xFAFF or code >> 17):
        return HAN
    if category == "Lu":
        return UPPER
    kinds = {"L": LOWER, "M": LOWER, "N": DIGIT, "P": PUNCTUATION, "S": SYMBOL}
    return kinds.get(category[0], SPACE)


def prefix_hashes(codes: Array, starts: Array, widths: Array, continued: bool) -> Array:
    """For each span in turn, a 32-bit hash of each of its prefixes."""
    place = positions(widths)
    powers = np.cumprod(np.full(LONGEST, _BASE, dtype=np.uint64))
    terms = codes[np.repeat(starts, widths) + place].astype(np.uint64) * powers[place]
    sums = np.cumsum(terms)
    sums -= np.repeat((sums - terms)[place == 0], widths)
    hashes = (sums >> np.uint64(32)).astype(np.uint32)
    return hashes ^ _CONTINUED if continued else hashes


def _longest_known(
    codes: Array, starts: Array, ends: Array, continued: bool
) -> tuple[Array, Array]:
    """The rank and width of each span's longest prefix in the vocabulary, or 0 and all of it."""
    widths = np.minimum(ends - starts, LONGEST)
    hashes, where = np.unique(prefix_hashes(codes, starts, widths, continued), return_inverse=True)
    rows = np.minimum(np.searchsorted(_table("hashes"), hashes), len(_table("hashes")) - 1)
    ranks = np.where(_table("hashes")[rows] == hashes, _table("ranks")[rows], 0)[where]
    first = np.cumsum(widths) - widths
    longest = np.maximum.reduceat((positions(widths) + 1) * (ranks > 0), first)
    ranks = ranks[first + np.maximum(longest, 1) - 1].astype(np.int64)
    return ranks, np.where(longest, longest, widths)


def split(segments: Sequence[str]) -> Subwords:
    """Cut words greedily into the longest known subwords. Punctuation and Han stand alone."""
    codes, sizes = codepoints([f"{unicodedata.normalize('NFC', text)} " for text in segments])
    kinds = by_character(_kind, codes).astype(np.int8)
    joins = (kinds > SPACE) & (kinds < HAN)
    joined = np.concatenate([[False], joins[1:] & joins[:-1], [False]])
    starts = np.flatnonzero((kinds > SPACE) & ~joined[:-1])
    ends = np.flatnonzero((kinds > SPACE) & ~joined[1:]) + 1
    ranks, widths = np.zeros((2, len(codes)), dtype=np.int64)
    continued = False
    while len(starts):
        ranks[starts], widths[starts] = _longest_known(codes, starts, ends, continued)
        starts = starts + widths[starts]
        starts, ends, continued = starts[starts < ends], ends[starts < ends], True
    at = np.flatnonzero(widths)
    counts = np.bincount(owners(sizes)[at], minlength=len(sizes))
    return Subwords(counts, ranks[at], widths[at], kinds[at], joined[at])
