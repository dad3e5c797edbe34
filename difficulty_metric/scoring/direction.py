"""Which way scores from elsewhere point."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

from difficulty_metric.errors import InputError
from difficulty_metric.scoring.definition import Definition, Direction
from difficulty_metric.scoring.definitions import same_metric

SIGN_MARGIN = 0.5
"""A model's count of errors can dip a little below 0, so a smaller score shows no sign."""
MOST_ERRORS = 25
"""MQM and MetricX stop here, so a higher mean is some other score under their name."""


@dataclass(frozen=True)
class Directions:
    """What the user says of metrics whose direction their name does not tell."""

    lower: Collection[str] = ()
    higher: Collection[str] = ()
    fitted_lower: Collection[str] = ()
    """What a calibration remembers, for where the user says nothing."""

    def higher_is_better(self, name: str, definition: Definition, scores: Sequence[float]) -> bool:
        """What the user says, or else what the metric's definition and its runs' scores do."""
        if any(same_metric(name, stated) for stated in self.lower):
            return False
        if any(same_metric(name, stated) for stated in self.higher):
            return True
        if definition.direction is Direction.ERRORS:
            return _is_negated(name, definition, scores)
        return not any(same_metric(name, fitted) for fitted in self.fitted_lower)


def _is_negated(name: str, definition: Definition, scores: Sequence[float]) -> bool:
    if min(scores) < -SIGN_MARGIN and max(scores) > SIGN_MARGIN:
        raise InputError(f"Some runs' {name} is negated and others' is not. Use one sign.")
    most_errors = -definition.usual_range[0] if definition.usual_range else MOST_ERRORS
    if fmean(scores) > most_errors:
        raise InputError(
            f"{name} averages {fmean(scores):.0f}, too high for a count of errors. "
            f"Say which way it points: --higher-is-better or --lower-is-better {name}."
        )
    return fmean(scores) < 0
