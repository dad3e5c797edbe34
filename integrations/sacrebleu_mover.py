"""Adjust the score of any resample of a test set, or of one segment, without equating again."""

from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.entries import Tilt
from difficulty_metric.commands.method import Equated
from difficulty_metric.evidence.estimator import Estimator
from difficulty_metric.scoring.scales import Scale


def effect_columns(equated: Equated) -> Array:
    """Two additive columns: each segment's expected effect times its weight, and its weight."""
    gathered = equated.gathered
    view = gathered.design.view[0]
    weights = gathered.views[view].weights
    return np.column_stack([weights * gathered.priors[view].segment_effects, weights])


@dataclass(frozen=True)
class Mover:
    """On all the segments, it gives just what the equating gave."""

    scale: Scale
    sign: int
    tilt: Tilt
    bounds: tuple[float, float] | None
    """The estimator's, if there is one."""
    prior_effect: float
    """The whole test set's, from which its tilt is reckoned."""
    effect: float
    """The same after equating, and against the chosen scale."""
    mean_effect: float
    """Of all the segments."""

    @classmethod
    def of(cls, equated: Equated) -> "Mover":
        gathered = equated.gathered
        view = gathered.design.view[0]
        weighted_effect, weight = effect_columns(equated).sum(axis=0)
        return cls(
            scale=gathered.context.calibrated.scale,
            sign=gathered.context.scored.metric.sign,
            tilt=gathered.priors[view].tilt,
            bounds=next((s.bounds for s in equated.sources if isinstance(s, Estimator)), None),
            prior_effect=gathered.priors[view].effect,
            effect=float(equated.solution.effects[view]),
            mean_effect=float(weighted_effect / weight),
        )

    def adjusted(self, raw: float, mean_effect: float) -> float:
        """For a raw score on segments that have this mean effect."""
        beyond = 0.0
        if self.bounds:
            of_these, of_all = np.clip([mean_effect, self.mean_effect], *self.bounds).tolist()
            beyond = of_these - of_all
        signed = self.sign * raw
        level = float(self.scale.link(signed)) - self.prior_effect - beyond
        shift = -(self.effect + round(beyond, 12) + self.tilt.at(level))
        return self.sign * float(self.scale.moved(signed, shift)) + 0.0
