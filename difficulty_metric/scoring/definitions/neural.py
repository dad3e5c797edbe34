"""Metrics that a trained model gives. A calibration belongs to one model."""

from difficulty_metric.scoring.definition import Definition, Direction, Kind
from difficulty_metric.scoring.scales import HeadroomScale

# A knee is the distance to the best score within which a test set adds points, and beyond which it
# multiplies that distance. Each is set by hand to suit where the model's scores lie.
COMET_22_KNEE = 0.04
"""COMET-22 and CometKiwi-22 stay 0.1 to 0.3 below 1, where the scale is then a plain ratio."""
COMETKIWI_XL_KNEE = 0.2
"""Its scores lie lower and spread wider, so the bend is wider too."""
XCOMET_XL_KNEE = 1
"""On paragraphs it scores about 0.5, far from the ceiling, so its scale is nearly linear."""
XCOMET_XXL_KNEE = 0.08
"""Good systems come within 0.05 of 1, where a plain ratio would magnify noise."""
METRICX_KNEE = 1
"""One point is one minor error, the smallest step that MetricX was trained on."""


def _comet(name: str, other_names: str, knee: float, reads_reference: bool = True) -> Definition:
    return Definition(
        name,
        Kind.NEURAL,
        Direction.HIGHER,
        other_names,
        HeadroomScale(high=1, knee=knee),
        usual_range=(-0.2, 1.1),
        reads_reference=reads_reference,
    )


def _metricx(name: str, other_names: str) -> Definition:
    scale = HeadroomScale(high=0, knee=METRICX_KNEE)
    return Definition(name, Kind.NEURAL, Direction.ERRORS, other_names, scale, (-25, 0.5))


DEFINITIONS = [
    _comet("comet-22", "comet|wmt22cometda", COMET_22_KNEE),
    _comet("cometkiwi-22", "cometkiwi|wmt22cometkiwida", COMET_22_KNEE, reads_reference=False),
    _comet("cometkiwi-xl", "wmt23cometkiwidaxl", COMETKIWI_XL_KNEE, reads_reference=False),
    _comet("xcomet-xl", "", XCOMET_XL_KNEE),
    _comet("xcomet-xxl", "", XCOMET_XXL_KNEE),
    _metricx("metricx-23", "metricx23xxl"),
    _metricx("metricx-24", "metricx24hybridxl"),
    Definition("", direction=Direction.ERRORS, other_names="metricx.*"),
    Definition("", other_names="(cometkiwi|gemba).*", reads_reference=False),
]
