"""What a calibration expects of a metric on some test sets, before any system has run on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.estimators.calibration import Calibration, Fit, Head, Noise, ProbeFit
from difficulty_metric.estimators.prediction import Aspects, predict
from difficulty_metric.features.families import FEATURE_FAMILIES
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.scales import Scale

SLOPE_ERROR = 0.25
"""A shift is uncertain by this share of itself, besides the fit's own error."""
_FEW_SEGMENTS = 30
_CAUTIOUS_TESTSET, _CAUTIOUS_INTERACTION = 0.5, 0.3


@dataclass
class Prior:
    """A test set's expected effect on the metric's scale. Positive is easier than the standard."""

    effect: float
    error: float
    segments: Array
    """The same for each segment, before any bound."""
    aspects: dict[str, float]
    bounded: bool = False

    def notes(self, testset: TestSet) -> Iterator[str]:
        """Notes on a test set that the estimator can say little of."""
        if len(testset) < _FEW_SEGMENTS:
            yield f"Only {len(testset)} segments are in {testset.name}, so its intervals are wide."
        if self.bounded:
            yield (
                f"The text of {testset.name} lies outside the range that the calibration was "
                "fitted on. Its shift is bounded, and its intervals are wider."
            )


@dataclass
class Predictor:
    """One metric's estimator for one language pair. Without a `fit` it predicts no effect."""

    calibration: Calibration
    pair: Pair
    scale: Scale
    noise: Noise
    fit: Fit | None = None
    level: dict[str, float] | None = None
    """The standard test set's; None if the calibration has none for these languages."""
    probes: dict[str, ProbeFit] = field(default_factory=dict)

    @property
    def head(self) -> Head:
        assert self.fit
        return self.calibration.heads[self.fit.head]

    def aspects(self, testset: TestSet) -> Aspects:
        """The head's prediction for each segment, from which `prior` follows for any subset."""
        return predict(self.calibration, self.fit.head, testset, self.pair) if self.fit else {}

    def prior(self, aspects: Aspects, weights: Array) -> Prior:
        """effect = slope * (weighted mean prediction - level), bounded by the head's reach.

        What lies beyond the reach, in any aspect, is added to the error instead.
        """
        if not (self.fit and self.level):
            return Prior(0.0, self.noise.testset, np.zeros(len(weights)), {})
        slope, reach = self.fit.slope, self.head.reach
        segments = np.sum([values - self.level[name] for name, values in aspects.items()], axis=0)
        gaps = {
            n: float(np.average(v, weights=weights)) - self.level[n] for n, v in aspects.items()
        }
        total = sum(gaps.values())
        beyond = max(abs(gap) - reach[name] for name, gap in (gaps | {"total": total}).items())
        effect = self.bounded(slope * total)
        parts = [self.fit.error, SLOPE_ERROR * effect, slope * max(beyond, 0)]
        shares = {name: slope * gap for name, gap in gaps.items()}
        return Prior(effect, float(np.linalg.norm(parts)), slope * segments, shares, beyond > 0)

    def bounded(self, effect: float) -> float:
        """An effect held to the largest that the calibration has seen."""
        limit = self.fit.slope * self.head.reach["total"] if self.fit else 0.0
        return min(max(effect, -limit), limit)

    def centre_on(self, found: Sequence[tuple[Aspects, Array]]) -> None:
        """Take the mean of these test sets as the standard."""
        self.level = {
            name: float(np.mean([np.average(aspects[name], weights=w) for aspects, w in found]))
            for name in found[0][0]
        }


def calibrated_predictor(
    calibration: Calibration, family: str | None, pair: Pair, referenced: bool, need_level: bool
) -> Predictor | None:
    """The best fit that can be used; None for a metric that the calibration does not have.

    With `need_level`, a fit that has a level for these languages goes before a better one without.
    """
    FEATURE_FAMILIES[calibration.features].check(pair.source)
    if family is None or (entry := calibration.metrics.get(family)) is None:
        return None
    heads = [(fit, calibration.heads[fit.head]) for fit in entry.fits]
    options = [(fit, head.level(pair)) for fit, head in heads if referenced or not head.reference]
    options.sort(key=lambda option: (need_level and option[1] is None, not option[0].slope))
    chosen, level = options[0] if options and options[0][0].slope else (None, None)
    return Predictor(calibration, pair, entry.scale, entry.noise, chosen, level, entry.probes)


def cautious_noise(segment: float, typical: float) -> Noise:
    """The noise to assume of a metric when only its segments' deviation is known."""
    return Noise(
        _CAUTIOUS_TESTSET * segment, _CAUTIOUS_INTERACTION * segment, segment, 0.6, 2.0, typical
    )
