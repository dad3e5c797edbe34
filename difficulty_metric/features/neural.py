"""The surface features, and the same alignment over LaBSE's vectors for subwords in context."""

from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import Array, lengths, unit
from difficulty_metric.features.alignment import literalness
from difficulty_metric.features.models import load_model
from difficulty_metric.features.subwords import Subwords
from difficulty_metric.features.surface import Features, prefixed, surface_features

ENCODER = "sentence-transformers/LaBSE"
LAYERS = 9
"""Subwords of a source and its translation lie closest after this many of the 12 layers."""
_WIDTH = 768
_UNKNOWN, _START, _END = 100, 101, 102
_WINDOW = 254
_SUBWORDS_A_BATCH = 1000
_REMEMBERED = 8000
_recent: OrderedDict[tuple[int, ...], Array] = OrderedDict()


@cache
def _encoder() -> Any:
    return load_model("Encoder", ENCODER, "The neural estimator", LAYERS)[0]


def neural_features(source: Subwords, reference: Subwords | None) -> Features:
    """The source's mean vector; with a reference, its literalness in context."""
    vectors = _in_context(source)
    features = surface_features(source, reference) | {"meaning.source": source.pool(vectors)}
    if reference is None:
        return features
    aligned = literalness(source, vectors, reference, _in_context(reference))
    return features | prefixed("literalness.neural_", aligned)


def _in_context(text: Subwords) -> Array:
    """A unit vector for each subword. A long segment is split into equal windows, never cut."""
    segments = np.split(np.where(text.ranks, text.ranks, _UNKNOWN), np.cumsum(text.sizes)[:-1])
    windows = [
        tuple(window.tolist())
        for ranks in segments
        if len(ranks)
        for window in np.array_split(ranks, -(-len(ranks) // _WINDOW))
    ]
    # One source often comes with several references, so recent windows are kept.
    known = {w: found for w in set(windows) if (found := _recent.pop(w, None)) is not None}
    fresh = sorted(set(windows) - known.keys(), key=lambda window: (len(window), window))
    known.update(zip(fresh, encode(fresh), strict=True))
    _recent.update(known)
    while len(_recent) > _REMEMBERED:
        _recent.popitem(last=False)
    rows = [np.zeros((0, _WIDTH), np.float32), *(known[window] for window in windows)]
    return unit(np.concatenate(rows, dtype=np.float32))


def encode(windows: list[tuple[int, ...]]) -> list[Array]:
    """The encoder's vectors for windows of subword ranks, which should be sorted by length."""

    def batch(rows: slice) -> list[Array]:
        inputs = [[_START, *window, _END] for window in windows[rows]]
        states = encoder.forward_batch(inputs).last_hidden_state
        if encoder.device == "cuda":
            from ctranslate2 import Device

            states = states.to_device(Device.cpu)
        return [
            state[1 : len(ranks) - 1].astype(np.float16)
            for state, ranks in zip(np.array(states), inputs, strict=True)
        ]

    if not windows:
        return []
    encoder = _encoder()
    with ThreadPoolExecutor(encoder.num_encoders) as threads:
        done = threads.map(batch, parallel.batches(lengths(windows) + 2, _SUBWORDS_A_BATCH))
        return [vectors for part in done for vectors in part]
