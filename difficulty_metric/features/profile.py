"""A source's profile: what kind of text it is, by its length, vocabulary and form."""

import zlib
from dataclasses import dataclass

from difficulty_metric.arrays import Array, lengths
from difficulty_metric.features.subwords import split
from difficulty_metric.features.surface import style
from difficulty_metric.inputs.segments import Text

PROFILE_SEGMENTS = 600
"""A profile rests on at most this many, since the kind of a text shows long before its end."""


@dataclass(frozen=True)
class Profile:
    """Of each column of `style`, with segments weighted by their length."""

    means: Array
    segment_variances: Array
    sampling_variances: Array
    """Of the means."""


def profile_of(source: Text) -> Profile:
    """Neither the order of the segments nor their repetition changes it."""
    distinct = sorted(set(source), key=lambda s: (zlib.crc32(s.encode(errors="replace")), s))
    sample = distinct[:PROFILE_SEGMENTS]
    columns = style(split(sample))
    weights = lengths(sample) + 1.0
    shares = weights / weights.sum()
    means = shares @ columns
    variances = shares @ (columns - means) ** 2
    return Profile(means, variances, variances * (shares @ shares))
