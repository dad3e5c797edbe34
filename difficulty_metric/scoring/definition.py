"""A definition: all that is known of a metric before anything is scored."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from difficulty_metric.languages import Pair
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.scales import Scale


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
    """The metric with its standard settings, if it is computed here."""

    @property
    def has_sparse_data(self) -> bool:
        """Whether it has too few scores in WMT's data for a head of its own."""
        return self.kind in (Kind.NEURAL, Kind.HUMAN)
