"""What held-out test sets say of a head's slope and error, and of a metric's noise."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.estimators.calibration import Noise
from difficulty_metric.estimators.priors import SLOPE_ERROR, cautious_noise
from difficulty_metric.estimators.regression import Fold
from difficulty_metric.estimators.samples import Outcome, Sample

_STEEPEST = 1.4
_SLOPE_SPREAD = 0.4


@dataclass
class Contrast:
    """A held-out test set against the others of its sample, scaled to one set's variance."""

    fold: Fold
    source: tuple[str, str]
    predicted: float
    observed: float
    freedom: float
    moments: Array
    """The sampling covariance of (observed, predicted)."""


def contrasts(sample: Sample, fold: Fold, predictions: Sequence[Array]) -> Iterator[Contrast]:
    """The contrasts of the sample's test sets that the fold holds."""
    real = [
        (o, p) for o, p in zip(sample.outcomes, predictions, strict=True) if not o.text.synthetic
    ]
    if (count := len(real)) < 2:
        return
    means = np.array([[o.effect, o.weights @ p] for o, p in real])
    scaled = (means - means.mean(axis=0)) * (count / (count - 1)) ** 0.5
    for (outcome, predicted), mean, (y, x) in zip(real, means, scaled, strict=True):
        if fold.holds(text := outcome.text):
            centred = (np.array([outcome.values, predicted]) - mean[:, None]) * outcome.weights
            sums = np.array([np.bincount(text.documents, row) for row in centred])
            source = (text.edition, text.pair.source)
            yield Contrast(fold, source, x, y, (count - 1) / count, sums @ sums.T)


def _arrays(found: Sequence[Contrast]) -> tuple[Array, Array, Array]:
    return tuple(np.array([(c.predicted, c.observed, c.freedom) for c in found]).T)  # type: ignore[return-value]


def error_ratio(found: Sequence[Contrast], slope: float) -> float:
    """RMS(observed - slope * predicted) / RMS(observed): below 1, adjusting helps."""
    x, y, weights = _arrays(found)
    return float(np.sqrt(weights @ (y - slope * x) ** 2 / max(weights @ y**2, 1e-300)))


def estimate_slope(found: Sequence[Contrast]) -> tuple[float, float]:
    """The least-squares slope through 0 and its variance.

    Pairs of one edition share their source text, so together they count as one.
    """
    x, y, weights = _arrays(found)
    total, sets = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for contrast in found:
        total[contrast.source] += contrast.freedom  # type: ignore[assignment]
        sets[contrast.source] = max(sets[contrast.source], round(1 / (1 - contrast.freedom)) - 1)
    weights = weights * [min(sets[c.source] / total[c.source], 1) for c in found]
    spread = max(weights @ x**2, 1e-300)
    slope = weights @ (x * y) / spread
    noise = (weights @ (y - slope * x) ** 2 + np.average(y**2, weights=weights)) / weights.sum()
    return float(slope), float(noise / spread + 1e-12)


def shrunk_slope(found: Sequence[Contrast], expected: float) -> float:
    """A cautious slope: the posterior mean less one deviation, under the prior N(expected, 0.4^2).

    It is 0 unless it removes at least 7% of the held-out error, or 2% over four editions or more.
    """
    if not found:
        return 0.0
    slope, variance = estimate_slope(found)
    posterior = 1 / (1 / variance + 1 / _SLOPE_SPREAD**2)
    mean = posterior * (slope / variance + expected / _SLOPE_SPREAD**2)
    cautious = float(np.clip(mean - posterior**0.5, 0, _STEEPEST))
    gain = 0.02 if len({contrast.fold.edition for contrast in found}) >= 4 else 0.07
    return cautious if error_ratio(found, cautious) <= 1 - gain else 0.0


def _worst(rows: Iterable[tuple[str, float, float, float]], fallback: float) -> float:
    """A standard deviation from rows of (edition, freedom, mean square, its sampling part).

    The next test set may be like those of any edition, so the worst edition counts. One degree of
    freedom goes to `fallback`, so that little evidence cannot give a narrow interval.
    """
    sums: dict[str, Array] = defaultdict(lambda: np.zeros(3))
    for edition, freedom, square, sampling in rows:
        sums[edition] += freedom * np.array([1, square, sampling])
    if not sums:
        return fallback
    freedom = sum(total[0] for total in sums.values())
    variances = [max(square - known, square / 4) / n for n, square, known in sums.values()]
    pooled = np.average(variances, weights=[total[0] for total in sums.values()])
    steady = [
        (n * v + 20 * pooled) / (n + 20)
        for v, (n, *_) in zip(variances, sums.values(), strict=True)
    ]
    return float(np.sqrt((freedom * max(steady) + fallback**2) / (freedom + 1)))


def unexplained(found: Sequence[Contrast], slope: float, fallback: float) -> float:
    """The deviation of a test set's effect from its prediction, less what sampling explains."""
    signs = np.array([1, -slope])
    rows = (
        (
            c.source[0],
            c.freedom,
            (c.observed - slope * c.predicted) ** 2,
            signs @ c.moments @ signs + (SLOPE_ERROR * slope * c.predicted) ** 2,
        )
        for c in found
    )
    return _worst(rows, fallback)


def estimate_noise(samples: Sequence[Sample], found: Sequence[Contrast]) -> Noise:
    """A metric's noise, by the method of moments."""
    outcomes = [o for sample in samples for o in sample.outcomes if not o.text.synthetic]
    segment = float(np.median([o.segment_variance for o in outcomes])) ** 0.5
    noise = cautious_noise(segment, float(np.median([o.raw for o in outcomes])))
    if shares := [o.common for o in outcomes if np.isfinite(o.common)]:
        noise.common = float(np.clip(np.median(shares), 0.05, 0.95))
    if ratios := [_clustering(o) for o in outcomes if o.text.documents.max() + 1 < len(o.weights)]:
        noise.clustering = max(float(np.median(ratios)), 1.0)
    rows = []
    for sample in samples:
        sets = sum(not outcome.text.synthetic for outcome in sample.outcomes)
        if sample.freedom and sets > 1:
            square = sum(o.residuals @ o.residuals for o in sample.outcomes) / sample.freedom
            own = np.mean(
                [o.variances.mean() * (1 - np.nan_to_num(o.common)) for o in sample.outcomes]
            )
            rows.append((sample.outcomes[0].text.edition, sets - 1.0, square, float(own)))
    if rows:
        noise.interaction = _worst(rows, noise.interaction / 2)
        noise.doubt = 1 + 1.25 / len(rows)
    noise.testset = unexplained(found, 0, noise.testset)
    return noise


def _clustering(outcome: Outcome) -> float:
    parts = (outcome.values - outcome.effect) * outcome.weights
    return float((np.bincount(outcome.text.documents, parts) ** 2).sum() / (parts @ parts + 1e-300))
