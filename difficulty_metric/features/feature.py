"""A feature: a value or a vector for each segment, and what it is used for."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from difficulty_metric.arrays import Array

LENGTH = "length"
"""The one aspect that every feature set has."""


class Use(Enum):
    WITH_REFERENCE = auto()
    """By heads that read the reference. Given one, the source's meaning only adds error on
    held-out editions, so it is not among these."""
    SOURCE_ALONE = auto()
    ALWAYS = auto()
    RETIRED = auto()
    """By stored calibrations only. No new head is fitted on it."""
    SHOWN = auto()
    """For people to read. No head is fitted on it."""


@dataclass(frozen=True)
class Feature:
    aspect: str
    """What a result puts this feature's share of a prediction down to, such as 'vocabulary'."""
    label: str
    use: Use
    values: Array


Features = dict[str, Feature]
"""By the name that calibrations store a weight under, so what a name means must never change."""


def features_of(aspect: str, use: Use, values: Mapping[str, Array], prefix: str = "") -> Features:
    """Features of one aspect. Each label is `prefix` and a key of `values`."""
    features = [Feature(aspect, prefix + key, use, column) for key, column in values.items()]
    return {f"{aspect}.{feature.label}": feature for feature in features}
