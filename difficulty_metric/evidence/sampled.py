"""Read only a sample of a long test set with a slow feature set, and infer the other segments."""

import zlib

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.features.feature import Use
from difficulty_metric.features.sets import text_batches
from difficulty_metric.features.subwords import split
from difficulty_metric.features.surface import surface_features
from difficulty_metric.inputs.segments import Text

SHARE_READ = 0.37
"""Of the subwords of source and reference. Encoding then takes under 0.4 of the whole's time."""
FEWEST_SUBWORDS_READ = 30_000
"""About 650 sentences. The sample's error is then a tenth of the estimator's own."""
MOST_SUBWORDS_READ = 60_000
"""A sample's error depends on its size, so a very long test set needs no more."""
FEWEST_READ = 300
"""Segments. A regression on the surface features needs about so many."""
GUIDE_PENALTY = 0.1
"""That regression's ridge penalty, as a share of each feature's variance."""


def lines_to_read(source: Text, reference: Text | None) -> list[int]:
    """A sample that depends on the segments' text, and not on their order."""
    sizes = np.concatenate(
        [
            sum(split(side).sizes for side in batch if side)
            for batch in text_batches(source, reference)
        ]
    )
    checksums = [zlib.crc32(segment.encode(errors="replace")) for segment in source]
    order = np.argsort(checksums, kind="stable")
    subwords = np.clip(SHARE_READ * sizes.sum(), FEWEST_SUBWORDS_READ, MOST_SUBWORDS_READ)
    count = max(int(np.searchsorted(np.cumsum(sizes[order]), subwords)) + 1, FEWEST_READ)
    return sorted(order[:count].tolist())


def for_all_lines(values: Array, lines: list[int], guide: Array, weights: Array) -> Array:
    """From a row of values for each of some lines, a row for every line.

    The other lines get the ridge regression of the values on the guide, which has a row and a
    weight for every line.
    """
    shares = weights[lines] / weights[lines].sum()
    guide = (guide - shares @ guide[lines]) / (guide.std(axis=0) + 1e-6)
    weighted = guide[lines].T * shares
    penalty = GUIDE_PENALTY * np.eye(guide.shape[1])
    slopes = np.linalg.solve(weighted @ guide[lines] + penalty, weighted @ values)
    inferred: Array = shares @ values + guide @ slopes
    inferred[lines] = values
    return inferred


def measure_guide(source: Text, reference: Text | None) -> Array:
    """The surface features, with a row for each line."""
    return np.concatenate([_guide(*batch) for batch in text_batches(source, reference)])


def _guide(source: Text, reference: Text | None) -> Array:
    uses = (Use.WITH_REFERENCE if reference else Use.SOURCE_ALONE, Use.ALWAYS)
    features = [own for own in surface_features(source, reference).values() if own.use in uses]
    return np.column_stack([own.values for own in features if own.values.ndim == 1])
