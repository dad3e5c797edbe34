"""Metrics that a trained model gives. A calibration belongs to one model."""

from dataclasses import replace

from difficulty_metric.arrays import Array
from difficulty_metric.scoring.definition import Definition, Direction, Kind, Units
from difficulty_metric.scoring.scales import HeadroomScale, Scale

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
COMET_20_NEGATIVE_SHARE = 0.02
"""COMET-22 all but never scores a segment below 0. The model of 2020 predicts z-scores, and does so
for a tenth or more."""


def _comet(name: str, other_names: str, knee: float, reads_reference: bool = True) -> Definition:
    return Definition(
        name,
        Kind.NEURAL,
        Direction.HIGHER,
        other_names,
        HeadroomScale(high=1, knee=knee),
        usual_range=(-0.2, 1.1),
        reads_reference=reads_reference,
        units=Units.FRACTION,
    )


def _xcomet(name: str, other_names: str, knee: float) -> Definition:
    return replace(_comet(name, other_names, knee), limits=(0, 1))


def _older_comet(scores: Array) -> str | None:
    return "comet-20" if (scores < 0).mean() > COMET_20_NEGATIVE_SHARE else None


def _metricx(name: str, other_names: str, calibrated_as: str = "") -> Definition:
    return Definition(
        name,
        Kind.NEURAL if name else Kind.UNKNOWN,
        Direction.ERRORS,
        other_names,
        HeadroomScale(high=0, knee=METRICX_KNEE),
        usual_range=(-25, 0.5),
        limits=(-25, 0),
        units=Units.POINTS,
        calibrated_as=calibrated_as,
    )


_RELEASE = r"(v\dp\d)?(bfloat16)?"
"""How the names of MetricX's models end on the Hugging Face hub."""

DEFINITIONS = [
    replace(_comet("comet-22", "comet|wmt22cometda", COMET_22_KNEE), namesake=_older_comet),
    Definition("comet-20", Kind.NEURAL, Direction.HIGHER, "wmt20cometda|cometda2020"),
    _comet("cometkiwi-22", "cometkiwi|wmt22cometkiwida", COMET_22_KNEE, reads_reference=False),
    _comet("cometkiwi-xl", "wmt23cometkiwidaxl", COMETKIWI_XL_KNEE, reads_reference=False),
    _comet("cometkiwi-xxl", "wmt23cometkiwidaxxl", COMETKIWI_XL_KNEE, reads_reference=False),
    _xcomet("xcomet-xl", "", XCOMET_XL_KNEE),
    _xcomet("xcomet-xxl", "", XCOMET_XXL_KNEE),
    # The two sizes' calibrations differ too much for either to serve a name without a size.
    _xcomet("xcomet", "xcometensemble", XCOMET_XXL_KNEE),
    _metricx("metricx-23", f"metricx23xxl{_RELEASE}"),
    _metricx("metricx-24", f"metricx24hybridxl{_RELEASE}"),
    _metricx("metricx-24-hybrid", "", calibrated_as="metricx-24"),
    _metricx("metricx-24-hybrid-xxl", f"metricx24hybridxxl{_RELEASE}", calibrated_as="metricx-24"),
    replace(_metricx("", r"(.*/)?metricx2[3-9].*qe.*"), reads_reference=False),
    _metricx("", r"(.*/)?metricx2[3-9].*"),
    # The MetricX models of 2022 predict quality, not errors.
    Definition("", direction=Direction.HIGHER, other_names=r"metricxx+l(da|mqm)20\d\d"),
    Definition("", direction=Direction.ERRORS, other_names="(.*/)?metricx.*", units=Units.POINTS),
    Definition(
        "",
        direction=Direction.HIGHER,
        other_names="gemba(esa|da|sqm).*",
        scale=Scale(0, 100),
        limits=(0, 100),
        reads_reference=False,
    ),
    Definition(
        "",
        direction=Direction.ERRORS,
        other_names="gembamqm.*",
        units=Units.POINTS,
        reads_reference=False,
    ),
    Definition("", other_names="gemba.*", reads_reference=False),
    Definition(
        "",
        direction=Direction.HIGHER,
        other_names=r"(wmt\d\d)?(cometkiwi|x?cometqe).*",
        reads_reference=False,
    ),
    Definition("", direction=Direction.HIGHER, other_names="(xcomet|bleurt|bertscore).*"),
]
