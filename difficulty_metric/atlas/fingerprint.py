"""A text's fingerprint: the smallest hashes of its segments, from which no text can be had.

The smallest hashes are a random sample that any copy of the text picks again, in whatever order.
So they show how much of another text comes from this one.
"""

import base64
import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array

SAMPLE_SIZE = 256
"""Hashes in a fingerprint: a kilobyte, and enough to find a fortieth of a text."""
FEWEST_MATCHES = 5
"""Fewer hashes in common could be a few stock phrases, or luck with a text of mixed origin."""
LEAST_CONTAINED = 0.85
"""The share of a text's segments that must be the known text's. A twentieth of them can be edited
with no risk of falling below it, while two references have under a third in common."""

_IGNORED = re.compile(r"""[\s"'`«»‘-‟‹›「-』\u200b-\u200f\ufeff]+""")
_HASH = np.dtype("<u4")


def segment_hashes(text: Sequence[str]) -> Array:
    """The distinct segments' hashes in rising order, blind to spaces, quotes and Unicode forms.

    >>> segment_hashes(["„Ja“ , gut.", "Nein"]).tolist() == segment_hashes(
    ...     ["Nein ", '"Ja", gut.']
    ... ).tolist()
    True
    """
    joined = _IGNORED.sub("", unicodedata.normalize("NFKD", "\0".join(text)))
    segments = joined.encode(errors="replace").split(b"\0")
    return np.array(sorted(set(map(zlib.crc32, filter(None, segments)))), dtype=_HASH)


@dataclass(frozen=True)
class Fingerprint:
    distinct: int
    """How many different segments the text has."""
    sample: str
    """Its smallest hashes, in Base64."""

    @classmethod
    def of(cls, hashes: Array) -> "Fingerprint":
        """From a text's `segment_hashes`."""
        return cls(len(hashes), base64.b64encode(hashes[:SAMPLE_SIZE].tobytes()).decode())

    def contains(self, hashes: Array) -> bool:
        """Whether nearly all of a text's segments are this one's."""
        sample = np.frombuffer(base64.b64decode(self.sample), dtype=_HASH)
        is_whole = len(sample) == self.distinct
        comparable = hashes if is_whole else hashes[hashes <= sample[-1]]
        matches = len(set(comparable.tolist()).intersection(sample.tolist()))
        return matches >= max(FEWEST_MATCHES, LEAST_CONTAINED * len(comparable))

    def share(self, hashes: Array) -> float:
        """For a text that it contains, how much of the larger of the two the smaller is."""
        return min(len(hashes), self.distinct) / max(len(hashes), self.distinct)
