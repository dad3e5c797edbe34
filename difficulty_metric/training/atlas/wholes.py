"""Whole test sets against the standard one: measured, or else borrowed, or else estimated."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from difficulty_metric.atlas.entries import Basis, Loadings, Measurement
from difficulty_metric.atlas.lookup import STANDARD_SEGMENTS
from difficulty_metric.calibration.calibration import FLORES
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.evidence.weakness import unlike_panel
from difficulty_metric.languages import Pair
from difficulty_metric.training.atlas.borrowing import Example, Relation, Relations
from difficulty_metric.training.atlas.effects import SIBLINGS, linked_to_standard
from difficulty_metric.training.atlas.interactions import Interactions, estimate_interactions
from difficulty_metric.training.atlas.predictions import Predictions
from difficulty_metric.training.atlas.results import METRICS, Results
from difficulty_metric.training.atlas.series import values_of
from difficulty_metric.training.noise import LEAST_UNEXPLAINED_SHARE

INFLATION = 1.2
"""What interactions and errors are multiplied by, since each variance rests on few families:
Student's t over z for seven degrees of freedom."""

_LENDERS = ("bleu", "chrf", "comet-22")
"""chrF++ and TER are measured only where chrF is, and would add nothing."""


def predicted(metric: str) -> str:
    """The name of the estimator's prediction among an example's quantities."""
    return f"predicted {metric}"


def own_sampling_variance(noise: Noise, segments: int) -> float:
    """Of one system's value, apart from what it shares with others on the same segments."""
    return noise.segment_sd**2 * noise.design_effect * (1 - noise.shared_sampling) / segments


class Wholes:
    """The panel's test sets under every metric, and the relations between metrics."""

    def __init__(
        self,
        by_pair: Mapping[Pair, Sequence[Results]],
        predictions: Mapping[Results, Predictions],
        noises: Mapping[str, Noise],
    ) -> None:
        self._predictions = predictions
        self._noises = noises
        self._interactions: dict[str, Interactions] = {}
        self._unlikeness: dict[tuple[Pair, str], float] = {}
        """How much larger the panel's interactions are than a middling system's."""
        self._measured: dict[Results, dict[str, Measurement]] = {
            results: {} for own in by_pair.values() for results in own
        }
        for metric in METRICS:
            self._measure(metric, by_pair)
        others = [results for results in self._measured if results.name != FLORES]
        self._relations = Relations([Example(self._known(r), self._spread(r.name)) for r in others])

    def measurement(self, results: Results, metric: str) -> Measurement:
        """Of any test set, whether or not the panel ran on it."""
        measured = self._measured.get(results, {})
        if results.name == FLORES:
            systems = {value.system for value in values_of([results], metric)}
            measurement = replace(self.standard(results.testset.pair, metric), systems=len(systems))
        elif metric in measured:
            measurement = measured[metric]
        elif relation := self.relation(metric, self._known(results)):
            measurement = self._borrowed(results, metric, relation)
        else:
            measurement = self._estimated(results, metric)
        evidence = self._predictions[results].get(metric)
        return replace(measurement, prediction=evidence.effect if evidence else None)

    def standard(self, pair: Pair, metric: str) -> Measurement:
        interaction = self._interaction(pair, FLORES, STANDARD_SEGMENTS, metric)
        return Measurement(interactions={FLORES: interaction})

    def relation(self, metric: str, known: Mapping[str, float]) -> Relation | None:
        """How to borrow a metric's effect from these quantities, if any is another's effect."""
        lenders = [name for name in _LENDERS if name in known]
        further = [predicted(metric)] if predicted(metric) in known else []
        return self._relations.of(metric, lenders + further) if lenders else None

    def _measure(self, metric: str, by_pair: Mapping[Pair, Sequence[Results]]) -> None:
        """BLEU has the most scores, so its factors are the prior for the other metrics'."""
        noise = self._noises[metric]
        linked = {pair: linked_to_standard(values_of(own, metric)) for pair, own in by_pair.items()}
        values = {p: own for p, own in linked.items() if len({v.testset for v in own}) > 1}
        prior = self._interactions.get("bleu", Interactions(0))
        prior = replace(prior, variance=noise.interaction_sd**2)
        interactions = self._interactions[metric] = estimate_interactions(values, prior)
        for pair, own in values.items():
            fit = interactions.fit(pair, own)
            levels = fit.family_levels()
            multiples = unlike_panel(levels - np.median(levels), noise.effect_sd)
            self._unlikeness[pair, metric] = float(np.sqrt(np.mean(multiples**2)))
            for results in by_pair[pair]:
                if results.name in fit.effects:
                    errors = fit.errors(results.name, metric)
                    self._measured[results][metric] = Measurement(
                        effect=fit.effects[results.name],
                        errors={name: INFLATION * loading for name, loading in errors.items()},
                        interactions=self._interactions_on(results, metric),
                        tilt=fit.tilt(results.name, interactions.variance**0.5, noise.effect_sd),
                        systems=fit.systems(results.name),
                    )

    def _interaction(self, pair: Pair, name: str, segments: int, metric: str) -> float:
        """A middling system's, without the sampling that the equating adds for each run."""
        variance = self._interactions[metric].sd(pair, name) ** 2
        sampling = own_sampling_variance(self._noises[metric], segments)
        beyond = max(variance - sampling, LEAST_UNEXPLAINED_SHARE * variance)
        return float(INFLATION * np.sqrt(beyond) / self._unlikeness.get((pair, metric), 1))

    def _interactions_on(self, results: Results, metric: str) -> Loadings:
        pair, name = results.testset.pair, results.name
        shared = self.standard(pair, metric).interactions if name in SIBLINGS else {}
        return shared | {name: self._interaction(pair, name, len(results.testset), metric)}

    def _known(self, results: Results) -> dict[str, float]:
        effects = {name: own.effect for name, own in self._measured.get(results, {}).items()}
        predictions = self._predictions[results]
        return effects | {predicted(name): own.effect for name, own in predictions.items()}

    def _parts_of_spread(self, name: str) -> Loadings:
        """Where systems disagree, metrics do too: on the test set, and on the standard one."""
        names = [name] if name in SIBLINGS else [name, FLORES]
        return {own: self._interactions["bleu"].by_name.get(own, 1.0) ** 0.5 for own in names}

    def _spread(self, name: str) -> float:
        return float(np.linalg.norm(list(self._parts_of_spread(name).values())))

    def _borrowed(self, results: Results, metric: str, relation: Relation) -> Measurement:
        """Its error is the relation's, and the first lender's in proportion."""
        lender = next(iter(relation.coefficients))
        lent = self._measured[results][lender]
        ratio = (self._interactions[metric].variance / self._interactions[lender].variance) ** 0.5
        errors = {name: ratio * loading for name, loading in lent.errors.items()}
        for name, spread in self._parts_of_spread(results.name).items():
            errors[f"relation on {name}"] = relation.error * spread
        if coefficient := relation.coefficients.get(predicted(metric)):
            # The relation was fitted on familiar text, where a prediction errs far less.
            of_prediction = abs(coefficient) * self._predictions[results][metric].error
            own = f"relation on {results.name}"
            errors[own] = max(errors[own], of_prediction)
        return Measurement(
            effect=relation.predict(self._known(results)),
            errors=errors,
            interactions=self._interactions_on(results, metric),
            basis=Basis.BORROWED,
            systems=lent.systems,
        )

    def _estimated(self, results: Results, metric: str) -> Measurement:
        effect_sd = self._noises[metric].effect_sd
        effect, errors = 0.0, {results.name: effect_sd, "standard": effect_sd}
        if evidence := self._predictions[results].get(metric):
            effect = evidence.effect
            errors = {results.name: evidence.error, **evidence.shared_errors}
        return Measurement(
            effect=effect,
            errors=errors,
            interactions=self._interactions_on(results, metric),
            basis=Basis.ESTIMATED,
        )
