"""Array types and helpers for ragged data, which is kept flat with one length per segment."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def codepoints(texts: Sequence[str]) -> tuple[Array, Array]:
    """All characters of the texts as one array of integers, and each text's length."""
    data = "".join(texts).encode("utf-32-le", "surrogatepass")
    return np.frombuffer(data, dtype="<u4").astype(np.int64), lengths(texts)


def by_character(function: Callable[[int], int], codes: Array) -> Array:
    """The function of each codepoint. It is called once for each distinct one.

    >>> by_character(lambda code: chr(code).isupper(), codepoints(["aBa"])[0]).tolist()
    [0, 1, 0]
    """
    table = np.bincount(codes)
    present = np.flatnonzero(table)
    table[present] = list(map(function, present.tolist()))
    return table.take(codes)


def lengths(rows: Sequence[Sequence[Any]]) -> Array:
    """The length of each row."""
    return np.fromiter(map(len, rows), dtype=np.int64, count=len(rows))


def owners(sizes: Array) -> Array:
    """For each item of a flat array, the row that it belongs to: [2, 1] gives [0, 0, 1]."""
    return np.repeat(np.arange(len(sizes)), sizes)


def positions(sizes: Array) -> Array:
    """For each item of a flat array, its place in its row: [2, 1] gives [0, 1, 0]."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def numbered(labels: Sequence[Any]) -> Array:
    """Each label as an integer, counted in order of first appearance."""
    numbers: dict[Any, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, labels), dtype=np.int64)


def median(values: ArrayLike) -> Array:
    """Along the first axis. numpy's own imports its masked arrays, which a short run feels.

    >>> median([[1, 5], [4, 2], [2, 9], [8, 3]]).tolist()
    [3.0, 4.0]
    """
    ordered = np.sort(values, axis=0)
    middle: Array = (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
    return middle


def unit(vectors: Array, out: Array | None = None) -> Array:
    """Each row scaled to length 1. A row of zeros stays."""
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-12)
    scaled: Array = np.divide(vectors, norms[:, None], out=out)
    return scaled


def sorted_distinct(values: Array) -> Array:
    """The distinct values. With counts numpy sorts, which is several times faster than its hashing.

    >>> sorted_distinct(np.array([7, 3, 7])).tolist()
    [3, 7]
    """
    distinct: Array = np.unique(values, return_counts=True)[0]
    return distinct


def distinct_rows(table: Array) -> tuple[Array, Array]:
    """The distinct rows, and each row's number among them. np.unique is far slower at this."""
    order = np.lexsort(table.T)
    in_order = table[order]
    is_first = np.append(True, (in_order[1:] != in_order[:-1]).any(axis=1))
    numbers = np.empty(len(table), dtype=np.int64)
    numbers[order] = np.cumsum(is_first) - 1
    return in_order[is_first], numbers
