"""A definition: all that is known of a metric before anything is scored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from difficulty_metric.arrays import Array
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.scales import Scale

Settings = Mapping[str, str]
"""What a signature states, under sacreBLEU's long keys."""


class Kind(Enum):
    """Who or what gives the scores. Fitting pools the data of metrics by it."""

    OVERLAP = auto()
    NEURAL = auto()
    HUMAN = auto()
    UNKNOWN = auto()


class Direction(Enum):
    HIGHER = auto()
    ERRORS = auto()
    """A count of errors. Lower is better, but some files negate it, which its sign shows."""
    UNKNOWN = auto()


class Units(Enum):
    """What a score counts in. Tools and papers differ by a factor of 100."""

    PERCENT = auto()
    FRACTION = auto()
    POINTS = auto()
    """Its own, which nobody multiplies by 100."""
    UNKNOWN = auto()


@dataclass(frozen=True)
class Tool:
    """A class of sacreBLEU's, whose objects can stand for the metric with their settings."""

    kind: type
    wrap: Callable[[Any, Pair], Metric]
    build: Callable[[str, Settings], Any]
    """From a target language and settings to an object. Other settings are the standard ones."""
    options: Mapping[str, Sequence[str]]
    """The settings that a name can state, with their values."""


@dataclass(frozen=True)
class Definition:
    """Ranges and the scale are of scores for which higher is better, so errors count negative."""

    name: str
    """Its key in calibrations. Empty for a group of metrics, which each keep their own name."""
    kind: Kind = Kind.UNKNOWN
    direction: Direction = Direction.UNKNOWN
    other_names: str = ""
    """A regular expression for a whole name in lower case, without spaces, '-', '_' or an owner."""
    scale: Scale = field(default_factory=Scale)
    usual_range: tuple[float, float] | None = None
    """Of working systems' scores. Outside it, the numbers are on some other scale."""
    limits: tuple[float | None, float | None] = (None, None)
    """What no score can pass."""
    reads_reference: bool = True
    make: Callable[[Pair], Metric] | None = None
    """The metric with its standard settings, if it is computed here and by every fit."""
    tool: Tool | None = None
    units: Units = Units.UNKNOWN
    can_be_under_one_percent: bool = False
    """Whether papers report such scores of real systems, so that one need not be a fraction."""
    calibrated_as: str = ""
    """A metric on the same scale, whose calibration serves where this one has none."""
    namesake: Callable[[Array], str | None] = lambda scores: None
    """From all given scores, signed, to another metric of this name, if they must be its."""
    variant: Callable[[Settings], str | None] = lambda settings: None
    """The metric that this one is with these settings, if they have a name of their own."""
    counts_words: Callable[[Settings], bool] = lambda settings: False
    """Whether it needs spaces between words, with these settings."""
    unusual_settings: Callable[[Settings, Pair], bool] = lambda settings, pair: False
    """Whether stated settings count other units than a calibration's did."""
    title: str = ""
    """How papers write its name."""
    named_settings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The values that its name allows of some settings. The first holds unless a run states one."""

    @property
    def assumed_settings(self) -> Settings:
        return {key: values[0] for key, values in self.named_settings.items()}

    @property
    def sign(self) -> int:
        """What a score, as the metric itself gives it, is multiplied by to make higher better."""
        return -1 if self.direction is Direction.ERRORS else 1

    @property
    def has_sparse_data(self) -> bool:
        """Whether it has too few scores in WMT's data for a head of its own."""
        return self.kind in (Kind.NEURAL, Kind.HUMAN)
