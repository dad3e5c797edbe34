"""A source's profile: what kind of text it is, in a way that compares across languages."""

import zlib
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array, lengths
from difficulty_metric.features.surface import surface_features
from difficulty_metric.inputs.segments import Text

PROFILE_SEGMENTS = 600
"""A profile rests on at most this many, since the kind of a text shows long before its end."""

_STYLE = (
    *("length.source_log", "length.source_inverse"),
    *("vocabulary.source_rarity", "vocabulary.source_continued"),
    *("form.source_capital", "form.source_number", "form.source_mark"),
    *("form.source_symbol", "form.source_comma", "form.source_full_stop"),
)
_TOPIC = "meaning.source_topic"
STYLE_COLUMNS = len(_STYLE)
"""The first of a profile's columns are of length, vocabulary and form. The rest are the topic's."""


@dataclass(frozen=True)
class Profile:
    """Each column's mean, with segments weighted by their length."""

    means: Array
    segment_variances: Array
    segments: float
    """Their effective number, by which a variance is divided to give that of a mean."""


def profile_of(source: Text) -> Profile:
    """Neither the order of the segments nor their repetition changes it."""
    distinct = sorted(set(source), key=lambda s: (zlib.crc32(s.encode(errors="replace")), s))
    sample = distinct[:PROFILE_SEGMENTS]
    features = surface_features(sample, None)
    columns = np.column_stack([features[name].values for name in (*_STYLE, _TOPIC)])
    weights = lengths(sample) + 1.0
    shares = weights / weights.sum()
    means = shares @ columns
    return Profile(means, shares @ (columns - means) ** 2, float(1 / (shares @ shares)))
