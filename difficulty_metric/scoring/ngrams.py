"""Clipped n-gram matches for a whole test set at once, exactly and without hashing."""

from collections.abc import Sequence

import numpy as np

from difficulty_metric.arrays import Array, owners
from difficulty_metric.scoring.key_table import KeyTable

Tokens = tuple[Array, Array]
"""A text as flat token numbers, and the number of tokens in each segment."""

_TOKEN_BITS = 32
_END = 2**_TOKEN_BITS - 1


def _delimited(text: Tokens) -> tuple[Array, Array]:
    """The tokens with an end mark after each segment, and the segment of each."""
    tokens, sizes = text
    return np.insert(tokens, np.cumsum(sizes), _END), owners(sizes + 1)


class NgramIndex:
    """The n-grams of each segment's references, with the highest count in any one reference.

    An n-gram's number is its rank among the pairs (number of its first n-1 tokens, last token),
    and the empty n-gram's number is its segment. So each order is one table of keys.
    """

    def __init__(self, references: Sequence[Tokens], order: int) -> None:
        self._orders: list[tuple[KeyTable, Array, Array]] = []
        parts = [_delimited(reference) for reference in references]
        tokens = np.concatenate([tokens for tokens, _ in parts])
        numbers = np.concatenate([segments for _, segments in parts])
        reference = owners(np.array([len(tokens) for tokens, _ in parts]))
        segments, ends = np.arange(len(references[0][1])), np.arange(len(tokens))
        for _ in range(order):
            inside = tokens[ends] != _END
            ends = ends[inside]
            keys, numbers = np.unique(
                numbers[inside] << _TOKEN_BITS | tokens[ends], return_inverse=True
            )
            counts = np.bincount(
                reference[ends] * len(keys) + numbers, minlength=len(parts) * len(keys)
            )
            segments = segments[keys >> _TOKEN_BITS]
            allowed = counts.reshape(len(parts), -1).max(axis=0)
            self._orders.append((KeyTable(keys), allowed, segments))
            ends = ends + 1

    def matches(self, hypothesis: Tokens, lines: Array) -> Array:
        """Clipped matches by order, for a hypothesis of the segments `lines` (each once)."""
        tokens, rows = _delimited(hypothesis)
        numbers, ends = lines[rows], np.arange(len(tokens))
        matches = np.zeros((len(lines), len(self._orders)), dtype=np.int64)
        for order, (keys, allowed, segments) in enumerate(self._orders):
            known, numbers = keys.find(numbers << _TOKEN_BITS | tokens.take(ends))
            ends = ends.take(known) + 1
            clipped = np.minimum(np.bincount(numbers, minlength=len(allowed)), allowed)
            matches[:, order] = np.bincount(segments, clipped, lines.max() + 1)[lines]
        return matches


def ngram_totals(sizes: Array, order: int) -> Array:
    """How many n-grams of each order segments of these lengths have."""
    return np.maximum(sizes[:, None] - np.arange(order), 0)
