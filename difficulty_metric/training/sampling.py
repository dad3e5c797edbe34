"""An even sample, which needs no seed."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")


def spread(items: Sequence[Item], limit: int) -> list[Item]:
    """At most `limit` items, evenly spread from the first to the last.

    >>> spread(range(9), 3), spread("ab", 3)
    ([0, 4, 8], ['a', 'b'])
    """
    places = np.linspace(0, len(items) - 1, min(len(items), limit)).round().astype(int)
    return [items[place] for place in places.tolist()]
