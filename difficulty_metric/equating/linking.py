"""Link the views so that no one observation can take over.

An observation that the others make too unlikely is an *outlier*, and links nothing. One that is
*disputed* has a reading that cannot be ruled in or out, so intervals are widened to cover both.
"""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.equating.least_squares import MULTIPLES, Fit, Model

OUTLIER_CHANCE = 0.02
"""The chance that a run which passed the checks is wrong all the same, as by a typing error."""
OUTLIER_RANGE = 10
"""How many deviations of a test set's effect a wrong value is spread over: for chrF, a factor
of 2."""
CANDIDATE_Z = 3.0
"""An observation that the others predict this well is not tried as an outlier."""
LOOK_AHEAD = 2
"""Outliers hide each other, so the search goes this many steps past the best model so far."""
MOST_OUTLIERS = 100
"""Each costs a fit. With more, the anchors are simply taken to be noisy."""
DISPUTED_Z = 2.0
"""An anchor is disputed if it lies outside the 95% interval that the other evidence gives it."""


@dataclass(frozen=True)
class Linking:
    fit: Fit
    effect_multiple: float
    """What the anchors suggest multiplying `effect_sd` by."""
    interaction_multiple: float
    is_outlier: Array
    """For each observation. Of an anchor's only two, neither can be cleared, so both are."""
    disputes: dict[int, Array]
    """By disputed observation, how far each view's effect would move on the other reading."""


def link(design: Design) -> Linking:
    """Fit the views' effects without the outliers, and find what is left in dispute."""
    everything = Model(design, design.may_link)
    model, removed = _without_outliers(design, everything)
    effect_multiple, interaction_multiple = model.multiples()
    fit = model.fit(effect_multiple, interaction_multiple)

    disputes = {}
    if model.anchors:
        z = np.abs(model.fit(1, max(interaction_multiple, 1)).z)
        for rows in model.anchors:
            worst = int(rows[z[rows].argmax()])
            if z[worst] > DISPUTED_Z:
                disputes[worst] = fit.change_without(worst)
    for row in removed:
        # An outlier that only the prior contradicts may be right, if the prior is far off.
        with_it = Model(design, model.links | (design.parent == row))
        loose = with_it.fit(max(MULTIPLES), max(interaction_multiple, 1))
        if abs(loose.z[row]) < DISPUTED_Z and loose.residuals[row]:
            disputes[row] = loose.change_without(row)

    is_outlier = _linking_rows(design, everything) & ~_linking_rows(design, model)
    return Linking(fit, effect_multiple, interaction_multiple, is_outlier, disputes)


def _without_outliers(design: Design, start: Model) -> tuple[Model, list[int]]:
    """Leave out the worst observation, again and again, and keep the likeliest of those models.

    A left-out value has the density OUTLIER_CHANCE / (OUTLIER_RANGE * effect_sd).
    """
    best, best_removed, best_gain = start, list[int](), 0.0
    model, removed, log_density = start, list[int](), 0.0
    while model.anchors and len(removed) < min(len(best_removed) + LOOK_AHEAD, MOST_OUTLIERS):
        row = _worst_candidate(design, model)
        if row is None:
            break
        smaller = Model(design, model.links & (design.parent != row))
        spread = OUTLIER_RANGE * design.usual_effect_sd[design.view[row]]
        log_density += np.log(OUTLIER_CHANCE) - (model.freedom - smaller.freedom) * np.log(spread)
        model, removed = smaller, [*removed, row]
        gain = model.log_likelihood() + log_density - start.log_likelihood()
        if gain > best_gain:
            best, best_removed, best_gain = model, removed, gain
    return best, best_removed


def _worst_candidate(design: Design, model: Model) -> int | None:
    """The observation that the others predict worst, if any is far enough off to be tried.

    A predicted prior alone can only accuse a bare number. A run with statistics has passed the
    checks, and where such a lone anchor and the estimator disagree on WMT's data, the anchor is
    mostly right.
    """
    z = np.abs(model.fit(1, 1).z) * (design.parent == np.arange(len(design.parent)))
    if z.max() < CANDIDATE_Z:
        return None
    is_bare_number = design.assumed_variance > 0
    anchors_disagree = np.abs(model.fit(max(MULTIPLES), 1).z) >= CANDIDATE_Z
    z *= is_bare_number | anchors_disagree
    return int(z.argmax()) if z.max() >= CANDIDATE_Z else None


def _linking_rows(design: Design, model: Model) -> Array:
    is_linking = np.zeros(len(design.value), dtype=bool)
    for rows in model.anchors:
        is_linking[rows] = True
    return is_linking
