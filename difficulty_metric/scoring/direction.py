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
        if definition.direction is Direction.ERRORS:
            _check_one_sign(name, definition, scores)
        if _is_among(name, self.lower):
            return False
        if _is_among(name, self.higher):
            return True
        if definition.direction is Direction.ERRORS:
            return _is_negated(name, definition, scores)
        return not _is_among(name, self.fitted_lower)

    def notes(self, name: str, definition: Definition) -> list[str]:
        """Which way a metric is ranked, if neither its name nor the user tells."""
        is_stated = _is_among(name, self.lower) or _is_among(name, self.higher)
        if is_stated or definition.direction is not Direction.UNKNOWN:
            return []
        if _is_among(name, self.fitted_lower):
            return [f"{name} is ranked with lower as better, as in the calibration."]
        return [
            f"{name} is not a known metric, and is ranked with higher as better. "
            f"If that is wrong, pass --lower-is-better {name}."
        ]


def _is_among(name: str, names: Collection[str]) -> bool:
    listed = [names] if isinstance(names, str) else names
    return any(same_metric(name, other) for other in listed)


def _check_one_sign(name: str, definition: Definition, scores: Sequence[float]) -> None:
    margin = definition.usual_range[1] if definition.usual_range else SIGN_MARGIN
    if min(scores) < -margin and max(scores) > margin:
        raise InputError(f"Some runs' {name} is negated and others' is not. Use one sign.")


def _is_negated(name: str, definition: Definition, scores: Sequence[float]) -> bool:
    most_errors = -definition.usual_range[0] if definition.usual_range else MOST_ERRORS
    if max(scores) > most_errors:
        raise InputError(
            f"A run's {name} averages {max(scores):.0f}, too high for a count of errors. "
            f"Say which way it points: --higher-is-better or --lower-is-better {name}."
        )
    return fmean(scores) < 0
