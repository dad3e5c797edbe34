"""An edition's domains and further references, which its own systems link to the whole."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.entries import Basis, Measurement
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.training.atlas.predictions import Predictions
from difficulty_metric.training.atlas.results import METRICS, Results
from difficulty_metric.training.atlas.series import to_value
from difficulty_metric.training.atlas.wholes import Wholes, own_sampling_variance, predicted

MEDIAN_ERROR = 1.25
"""A median's error over a mean's. It is worth it, as a reference may be made from one system."""

Measurements = dict[str, Measurement]
"""By metric."""


def differences(base: Results, other: Results, metric: str) -> Array:
    """For each system, its value on one test set less that on the base."""
    on_base = base.computed.get(metric, {})
    on_other = other.computed.get(metric, {})
    return np.array(
        [to_value(metric, on_other[s]) - to_value(metric, on_base[s]) for s in on_other]
    )


def reference_interactions(
    editions: Sequence[Sequence[Results]], noises: Mapping[str, Noise]
) -> dict[str, float]:
    """By metric, how systems differ in what they gain from another reference."""
    sds = {}
    for metric in METRICS:
        gains = [differences(first, other, metric) for first, *rest in editions for other in rest]
        variances = [own.var(ddof=1) for own in gains if len(own) > 1]
        has_enough = len(variances) > 1
        sds[metric] = (
            float(np.mean(variances) ** 0.5) if has_enough else noises[metric].interaction_sd
        )
    return sds


class Linker:
    """Carries a test set's measurements over to another that the same systems ran on."""

    def __init__(
        self,
        wholes: Wholes,
        predictions: Mapping[Results, Predictions],
        noises: Mapping[str, Noise],
    ) -> None:
        self._wholes = wholes
        self._predictions = predictions
        self._noises = noises

    def link(
        self,
        of_base: Measurements,
        base: Results,
        other: Results,
        name: str,
        interactions: Mapping[str, float],
    ) -> Measurements:
        """`name` is the other's in the atlas, and `interactions` are what it adds, by metric."""
        gains = {metric: differences(base, other, metric) for metric in METRICS}
        known = {metric: float(np.median(own)) for metric, own in gains.items() if len(own)}
        of_other = self._predictions[other]
        for metric, evidence in self._predictions[base].items():
            if metric in of_other:
                known[predicted(metric)] = of_other[metric].effect - evidence.effect

        systems = max(map(len, gains.values()))
        measurements = {}
        for metric, measurement in of_base.items():
            sampling = own_sampling_variance(self._noises[metric], len(other.testset))
            error = MEDIAN_ERROR * np.sqrt((interactions[metric] ** 2 + sampling) / systems)
            basis = measurement.basis
            if metric in known:
                difference = known[metric]
            elif relation := self._wholes.relation(metric, known):
                difference = relation.predict(known)
                # The relation's error is for one test set, and this is a difference of two.
                error = np.hypot(error, np.sqrt(2) * relation.error)
                basis = Basis.BORROWED if basis is Basis.MEASURED else basis
            else:
                continue
            measurements[metric] = replace(
                measurement,
                effect=measurement.effect + difference,
                errors=measurement.errors | {name: float(error)},
                interactions=measurement.interactions | {name: interactions[metric]},
                basis=basis,
                systems=systems,
                prediction=of_other[metric].effect if metric in of_other else None,
            )
        return measurements
