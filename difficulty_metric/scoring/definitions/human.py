"""The scales on which people rate translations."""

from difficulty_metric.scoring.definition import Definition, Direction, Kind
from difficulty_metric.scoring.scales import HeadroomScale, Scale

DA_SQM_KNEE = 8
"""Good systems get over 90 of 100, so the scale turns linear for the last few points."""
MQM_KNEE = 1
"""One point is one minor error in a segment."""

DEFINITIONS = [
    Definition(
        "da",
        Kind.HUMAN,
        Direction.HIGHER,
        other_names="wmtraw|directassessment",
        scale=Scale(0, 100),
        usual_range=(10, 100),
    ),
    Definition(
        "da-sqm",
        Kind.HUMAN,
        Direction.HIGHER,
        scale=HeadroomScale(0, 100, knee=DA_SQM_KNEE),
        usual_range=(10, 100),
    ),
    Definition(
        "mqm",
        Kind.HUMAN,
        Direction.ERRORS,
        scale=HeadroomScale(high=0, knee=MQM_KNEE),
        usual_range=(-25, 0.5),
    ),
    Definition("", direction=Direction.ERRORS, other_names="mqm.*"),
]
