"""Cut a reference and some outputs into passages: the runs of letters that the audit compares.

Case, spaces, digits and punctuation are left out, so that tokenizing a text changes nothing.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from difficulty_metric.arrays import Array, by_character, codepoints, owners
from difficulty_metric.inputs.segments import Text, pick

PASSAGE_LETTERS = 16
"""About three words. Shorter passages mostly tell how good a system is. It is a power of 2."""
LONG_LETTERS = 40
"""About eight words. Shorter segments have few translations, so that they agree by chance."""
HAN_LETTERS = 3
"""A Chinese character says as much as this many letters."""
SYLLABLE_LETTERS = 2
"""The same for a kana or a Korean syllable."""
NEW_SHARE = 0.5
"""A segment counts if more than this share of its passages is neither copied nor seen before."""
MOST_LETTERS = 80_000
"""Of a longer reference, evenly spread segments are read. The interval allows for that."""
MOST_LETTERS_IN_ALL = 700_000
"""The same for all outputs together, which keeps the audit a small part of a large leaderboard."""
ONE_PASSAGE_IN = 4
"""Neighbouring passages say nearly the same, so a share is enough. Their hashes choose them."""

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_PASSAGES_TO_COMPARE = 20_000
_SOURCE, _REFERENCE, _FIRST_OUTPUT = 0, 1, 2


@dataclass(frozen=True)
class PassageCounts:
    """How some outputs compare with a reference, in the segments that count."""

    total: Array
    """By system and segment, the output's passages."""
    kept: Array
    """By system and segment, those of them that the reference has too."""
    is_unchanged: Array
    """By system and segment, whether the reference has just the same letters."""
    shared: Array
    """For each two systems, the passages that both have, in a sample."""

    @property
    def segments(self) -> int:
        return int(self.total.shape[1])


def count_passages(source: Text, reference: Text, outputs: Sequence[Text]) -> PassageCounts:
    """A passage counts in the first segment that has it, and not if the source has it there."""
    lines = _long_lines(source, reference, min(MOST_LETTERS, MOST_LETTERS_IN_ALL / len(outputs)))
    texts = [_hash_passages(pick(text, lines)) for text in (source, reference, *outputs)]
    checksums = np.array([np.bincount(at, hashes, len(lines)) for hashes, at in texts])
    is_unchanged = checksums[_FIRST_OUTPUT:] == checksums[_REFERENCE]

    hashes, segment, text = _sorted_sample(texts, len(lines))
    is_first = np.diff(hashes, prepend=-1) != 0
    number = np.cumsum(is_first) - 1
    is_new = segment == segment[is_first][number]
    is_new &= (text[is_first] != _SOURCE)[number]
    in_reference = np.zeros(len(number), dtype=bool)
    in_reference[number[is_new & (text == _REFERENCE)]] = True

    def by_text_and_segment(is_counted: Array) -> Array:
        cells = np.bincount(text * len(lines) + segment, is_counted, checksums.size)
        return cells.reshape(checksums.shape)

    total = by_text_and_segment(is_new)
    kept = by_text_and_segment(is_new & in_reference[number])
    of_reference = np.bincount(segment[text == _REFERENCE], minlength=len(lines))
    is_telling = total[_REFERENCE] > NEW_SHARE * of_reference

    # Numbers follow hashes, so the lowest are a random sample.
    in_sample = is_new & (number < _PASSAGES_TO_COMPARE)
    has = np.zeros((len(texts), _PASSAGES_TO_COMPARE), dtype=np.float32)
    has[text[in_sample], number[in_sample]] = 1
    return PassageCounts(
        total=total[_FIRST_OUTPUT:, is_telling],
        kept=kept[_FIRST_OUTPUT:, is_telling],
        is_unchanged=is_unchanged[:, is_telling],
        shared=has[_FIRST_OUTPUT:] @ has[_FIRST_OUTPUT:].T,
    )


def _long_lines(source: Text, reference: Text, most_letters: float) -> list[int]:
    """The lines with a long reference and a source not seen before, evenly thinned."""
    first_lines = {segment: line for line, segment in reversed(list(enumerate(source)))}
    lines = np.array(sorted(first_lines.values()), dtype=int)
    _, segments = _letters(pick(reference, lines.tolist()))
    sizes = np.bincount(segments, minlength=len(lines))
    is_long = sizes >= LONG_LETTERS
    lines = lines[is_long]
    share = most_letters / max(sizes[is_long].sum(), most_letters)
    places = np.linspace(0, len(lines) - 1, int(np.ceil(share * len(lines))))
    chosen: list[int] = lines[places.round().astype(int)].tolist()
    return chosen


def _letters(text: Text) -> tuple[Array, Array]:
    """The text's letters in one array, and the segment of each."""
    characters, sizes = codepoints([unicodedata.normalize("NFC", segment) for segment in text])
    letters = by_character(lambda code: _as_letters(code)[0], characters)
    letter_counts = by_character(lambda code: _as_letters(code)[1], characters)
    places = owners(letter_counts)
    return letters[places], owners(sizes)[places]


@cache
def _as_letters(codepoint: int) -> tuple[int, int]:
    """The plain lower-case letter that a character stands for, and how many times: ß is two s."""
    folded = unicodedata.normalize("NFKC", chr(codepoint)).casefold()
    return ord(folded[0]), sum(map(_letter_count, folded))


def _letter_count(character: str) -> int:
    if unicodedata.category(character)[0] not in "LM":
        return 0
    name = unicodedata.name(character, "")
    if name.startswith("CJK"):
        return HAN_LETTERS
    if name.startswith(("HIRAGANA", "KATAKANA", "HANGUL SYLLABLE")):
        return SYLLABLE_LETTERS
    return 1


def _hash_passages(text: Text) -> tuple[Array, Array]:
    """A 38-bit hash of the passage that starts at each letter, and the segment of each."""
    letters, segments = _letters(text)
    hashes = letters.astype(np.uint64)
    span = 1
    while span < PASSAGE_LETTERS:
        mixed = hashes[:-span] * _MIXER
        mixed ^= mixed >> np.uint64(29)
        mixed += hashes[span:]
        hashes = mixed
        span *= 2
    hashes = (hashes * _MIXER >> np.uint64(26)).astype(np.int64)
    starts = segments[: len(hashes)]
    is_within_segment = starts == segments[PASSAGE_LETTERS - 1 :]
    return hashes[is_within_segment], starts[is_within_segment]


def _sorted_sample(
    texts: Sequence[tuple[Array, Array]], segment_count: int
) -> tuple[Array, Array, Array]:
    """The hash, segment and text of the chosen passages, sorted in that order, without repeats."""
    segment_bits, text_bits = segment_count.bit_length(), len(texts).bit_length()
    parts = []
    for text, (hashes, segments) in enumerate(texts):
        chosen = np.flatnonzero(hashes < 2**38 // ONE_PASSAGE_IN)
        parts.append((hashes[chosen] << segment_bits | segments[chosen]) << text_bits | text)
    keys = np.sort(np.concatenate(parts))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    places = keys >> text_bits
    return places >> segment_bits, places & (2**segment_bits - 1), keys & (2**text_bits - 1)
