"""Weak systems link test sets poorly, so their interaction is taken to be larger."""

import numpy as np

from difficulty_metric.arrays import Array, median

LARGEST_WEAKNESS = 3.0
"""In WMT17 and WMT18, a system that lay n deviations of a test set's effect below the median system
had about n times the usual interaction in chrF, up to about this."""
UNLIKE_PANEL_DISTANCE = 2.0
"""The atlas's interactions are those of the panel's middling systems. One that lies this many
deviations of a test set's effect from them, either way, has twice their variance."""


def unlike_panel(distance: Array | float, effect_sd: float) -> Array:
    """The multiple of a known test set's interaction, for a system this far from the panel.

    >>> unlike_panel(np.array([0, 1.5, -100]), effect_sd=1).tolist()
    [1.0, 1.25, 3.0]
    """
    multiple = np.hypot(1, distance / effect_sd / UNLIKE_PANEL_DISTANCE)
    return np.asarray(np.minimum(multiple, LARGEST_WEAKNESS))


def weakness(
    systems: Array, views: Array, values: Array, counted: Array, effect_sd: float
) -> Array:
    """For each system, a multiple of the usual interaction, from 1 to `LARGEST_WEAKNESS`.

    It is the system's mean distance below the median of the `counted` observations on its views,
    in units of `effect_sd`.

    >>> weakness(np.arange(3), np.zeros(3), np.array([5, 4, 2]), np.ones(3, bool), 1).tolist()
    [1.0, 1.0, 2.0]
    """
    shortfalls = np.zeros(len(values))
    for view in set(views[counted].tolist()):
        rows = counted & (views == view)
        shortfalls[rows] = median(values[rows]) - values[rows]
    means = np.bincount(systems, shortfalls) / np.maximum(np.bincount(systems, counted), 1)
    multiples: Array = (means / effect_sd).clip(1, LARGEST_WEAKNESS)
    return multiples
