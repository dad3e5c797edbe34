"""Whether a head has shown, on held-out test sets, that it beats not adjusting."""

from collections.abc import Sequence

import numpy as np

from difficulty_metric.training.held_out import Contrast, error_ratio, independent_weights

LEAST_GAIN = 0.07
"""The share of held-out error that a slope must remove, since a smaller gain may be chance."""
LEAST_GAIN_WITH_MANY_EDITIONS = 0.02
"""The same where a small gain is well measured."""
MANY_EDITIONS = 4
"""The number of editions from which it is."""
SIGNIFICANCE_ALONE = 0.01
"""The one-sided p that test sets must reach as the only evidence. It is strict because held-out
predictions share their training data, which makes chance agreement more common than p says."""
SIGNIFICANCE_WITH_SEGMENTS = 0.1
"""The same where segments agree too. Three test sets seldom reach less, however real the signal."""
LEAST_SEGMENT_Z = 3.0
"""For segments to agree. Chance seldom gives it, and a real signal on 100 segments gives more."""


def beats_not_adjusting(nested: Sequence[Contrast]) -> bool:
    """Whether predictions whose slope never saw their fold remove enough error, beyond chance."""
    editions = len({contrast.edition for contrast in nested})
    least_gain = LEAST_GAIN_WITH_MANY_EDITIONS if editions >= MANY_EDITIONS else LEAST_GAIN
    if not nested or error_ratio(nested, 1) > 1 - least_gain:
        return False
    segments_agree = segment_z(nested) >= LEAST_SEGMENT_Z
    significance = SIGNIFICANCE_WITH_SEGMENTS if segments_agree else SIGNIFICANCE_ALONE
    return correlation_p(nested) <= significance


def correlation_p(contrasts: Sequence[Contrast]) -> float:
    """The one-sided p of the correlation r of predicted and observed test-set effects.

    t = r sqrt(f / (1 - r^2)), where f is the contrasts' degrees of freedom, less one for the slope.
    """
    from scipy.special import stdtr

    x = np.array([contrast.predicted for contrast in contrasts])
    y = np.array([contrast.observed for contrast in contrasts])
    weights = independent_weights(contrasts)
    freedom = round(weights.sum() - 1, 6)
    spread = np.sqrt((weights @ x**2) * (weights @ y**2))
    if freedom <= 0 or not spread:
        return 1.0
    r = weights @ (x * y) / spread
    t = r * np.sqrt(freedom / max(1 - r**2, 1e-12))
    return float(stdtr(freedom, -t))


def segment_z(contrasts: Sequence[Contrast]) -> float:
    """How clearly predictions follow the scores within test sets: z = sum(u) / sqrt(sum(u^2)).

    u is a segment's predicted deviation from its test set's mean, times its observed one.
    """
    products = np.concatenate([contrast.segment_products for contrast in contrasts])
    return float(products.sum() / max(np.linalg.norm(products), 1e-300))
