"""Find many integers among many others at once, several times faster than by binary search."""

import numpy as np

from difficulty_metric.arrays import Array

_SPARE_BITS = 2
"""The table has four to eight slots for each key, so that few keys share one."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class KeyTable:
    """A hash table of sorted, distinct keys. Those that share a slot are found by searching."""

    def __init__(self, keys: Array) -> None:
        self._keys = np.append(keys, -1)  # An empty slot leads to this, which nobody asks for.
        bits = len(keys).bit_length() + _SPARE_BITS
        self._shift = np.uint64(64 - bits)
        slots = self._slots(keys)
        self._places = np.full(2**bits, len(keys), np.int32)
        self._places[slots] = np.arange(len(keys))
        self._is_crowded = np.zeros(2**bits, bool)
        self._is_crowded[slots[self._places[slots] != np.arange(len(keys))]] = True

    def find(self, wanted: Array) -> tuple[Array, Array]:
        """Which of some numbers from 0 up are keys, and the place of each of those.

        >>> [part.tolist() for part in KeyTable(np.array([3, 5, 8])).find(np.array([8, 4, 3]))]
        [[0, 2], [2, 0]]
        """
        slots = self._slots(wanted)
        places = self._places.take(slots).astype(np.int64)
        crowded = np.flatnonzero(self._is_crowded.take(slots))
        places[crowded] = np.searchsorted(self._keys[:-1], wanted[crowded])
        known = np.flatnonzero(self._keys.take(places) == wanted)
        return known, places.take(known)

    def _slots(self, keys: Array) -> Array:
        mixed = keys.view(np.uint64) * _MIXER
        mixed >>= self._shift
        return mixed.view(np.int64)
