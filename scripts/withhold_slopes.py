"""Take out of the bundled calibrations the slopes that did harm in benchmarks/accuracy.

`fit` judges a slope by test sets' effects alone. The benchmark judges whole leaderboards, and has
the last word. `make bundle` runs this after fitting; a second run changes nothing.
"""

from dataclasses import replace

from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.calibration.loading import BUNDLED, load_calibration

WITHHELD = {"neural": ["xcomet-xxl"]}
"""By estimator, the metrics whose held-out error it raised: to 1.01 of the raw for XCOMET-XXL."""


def without_slope(calibration: Calibration, metric: str) -> Calibration:
    """The calibration with no shift for a metric, and the error that it has with no estimator."""
    calibrated = calibration.metrics[metric]
    fits = [replace(fit, slope=0.0, error=calibrated.noise.effect_sd) for fit in calibrated.fits]
    changed = {metric: replace(calibrated, fits=fits)}
    return replace(calibration, metrics=calibration.metrics | changed)


def main() -> None:
    for estimator, metrics in WITHHELD.items():
        calibration = load_calibration(estimator)
        for metric in metrics:
            calibration = without_slope(calibration, metric)
        calibration.save(BUNDLED / f"{estimator}.json")


if __name__ == "__main__":
    main()
