"""The scales on which people rate translations."""

from difficulty_metric.arrays import Array
from difficulty_metric.scoring.definition import Definition, Direction, Kind, Units
from difficulty_metric.scoring.scales import HeadroomScale, Scale

DA_SQM_KNEE = 8
"""Good systems get over 90 of 100, so the scale turns linear for the last few points."""
MQM_KNEE = 1
"""One point is one minor error in a segment."""


def _out_of_100(name: str, other_names: str, scale: Scale, calibrated_as: str = "") -> Definition:
    return Definition(
        name,
        Kind.HUMAN,
        Direction.HIGHER,
        other_names,
        scale,
        usual_range=(10, 100),
        limits=(0, 100),
        units=Units.PERCENT,
        calibrated_as=calibrated_as,
    )


def _mqm_as_quality(scores: Array) -> str | None:
    """Errors count negative, so positive scores are 100 less the penalty."""
    return "mqm-quality" if scores.mean() > 0 else None


_NEAR_100 = HeadroomScale(0, 100, knee=DA_SQM_KNEE)

DEFINITIONS = [
    _out_of_100("da", "wmtraw|wmtda|directassessment", Scale(0, 100)),
    _out_of_100("da-sqm", r"da\+sqm", _NEAR_100),
    _out_of_100("wmt-appraise", "", _NEAR_100, calibrated_as="da-sqm"),
    _out_of_100("esa", "wmtesa|errorspanannotation", _NEAR_100),
    Definition(
        "mqm",
        Kind.HUMAN,
        Direction.ERRORS,
        other_names="mqmavgscore",
        scale=HeadroomScale(high=0, knee=MQM_KNEE),
        usual_range=(-25, 0),
        limits=(None, 0),
        units=Units.POINTS,
        namesake=_mqm_as_quality,
    ),
    Definition(
        "mqm-quality", direction=Direction.HIGHER, scale=Scale(high=100), limits=(None, 100)
    ),
    Definition(
        "",
        direction=Direction.ERRORS,
        other_names="mqm.*",
        limits=(None, 0),
        units=Units.POINTS,
        namesake=_mqm_as_quality,
    ),
    Definition("", direction=Direction.HIGHER, other_names="(wmt|wmtappraise|da|dasqm|esa)z"),
]
