"""What the metrics for training loops share."""

import warnings
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from difficulty_metric import adjust


def whole_references(by_segment: Sequence[str | Sequence[str]]) -> list[list[Any]]:
    """sacreBLEU's shape, from one reference or several for each segment.

    >>> whole_references(["a", ["b", "c"]])
    [['a', 'b'], [None, 'c']]
    """
    rows = [[row] if isinstance(row, str) else row for row in by_segment]
    return [list(text) for text in zip_longest(*rows)]


def logged_scores(source: Sequence[str], pair: str, **options: Any) -> dict[str, float]:
    """The numbers of `adjust`, named after the metric. Loggers take no text, so notes warn."""
    result = adjust(source, pair, **options)
    for note in result.notes:
        warnings.warn(note, stacklevel=2)
    return {
        f"{result.metric}_{key}": getattr(result, key) for key in ("raw", "adjusted", "low", "high")
    }
