"""The surface features, and the same alignment over LaBSE's vectors for subwords in context."""

from collections import OrderedDict

import numpy as np

from difficulty_metric.arrays import Array, unit
from difficulty_metric.features.alignment import align, literalness
from difficulty_metric.features.encoder import encode
from difficulty_metric.features.feature import Features
from difficulty_metric.features.subwords import Subwords, split
from difficulty_metric.features.surface import literalness_features, meaning, subword_features
from difficulty_metric.inputs.segments import Text
from difficulty_metric.storage import cached, digest

_WIDTH = 768
_UNKNOWN = 100
_WINDOW = 254
_REMEMBERED = 8000
_recent: OrderedDict[tuple[int, ...], Array] = OrderedDict()


def neural_features(source: Text, reference: Text | None) -> Features:
    """The surface features, the source's mean vector and, with a reference, its literalness."""
    source_subwords = split(source)
    reference_subwords = split(reference) if reference else None
    key = digest("1", source, reference or [])
    table = cached("encoded", key, lambda: _measure(source_subwords, reference_subwords))
    values = {name: table[name] for name in table.dtype.names or ()}
    features = subword_features(source_subwords, reference_subwords, estimates=False)
    features |= meaning("source", values.pop("mean_vector"), source_subwords)
    return features | literalness_features(values, "neural_")


def _measure(source: Subwords, reference: Subwords | None) -> Array:
    """All that takes the encoder, as one structured array for the cache."""
    vectors = in_context(source)
    values = {"mean_vector": source.pool(vectors)}
    if reference is not None:
        sides = source, vectors, reference, in_context(reference)
        values |= literalness(*sides, *align(*sides))
    table = np.empty(len(source.sizes), [(name, "f4", v.shape[1:]) for name, v in values.items()])
    for name, column in values.items():
        table[name] = column
    return table


def in_context(text: Subwords) -> Array:
    """A unit vector for each subword. A long segment is split into equal windows, never cut."""
    segments = np.split(np.where(text.ranks, text.ranks, _UNKNOWN), np.cumsum(text.sizes)[:-1])
    windows = [
        tuple(window.tolist())
        for ranks in segments
        if len(ranks)
        for window in np.array_split(ranks, -(-len(ranks) // _WINDOW))
    ]
    # One source often comes with several references, so recent windows are kept.
    known = {w: kept for w in set(windows) if (kept := _recent.pop(w, None)) is not None}
    fresh = sorted(set(windows) - known.keys(), key=lambda window: (len(window), window))
    known.update(zip(fresh, encode(fresh), strict=True))
    _recent.update(known)
    while len(_recent) > _REMEMBERED:
        _recent.popitem(last=False)
    rows = [np.zeros((0, _WIDTH), np.float32), *(known[window] for window in windows)]
    return unit(np.concatenate(rows, dtype=np.float32))
