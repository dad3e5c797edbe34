"""The panel's results on one language pair, as values on a metric's scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.calibration.calibration import FLORES
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.training.atlas.results import Results
from difficulty_metric.training.collection import family_of

WORKING_BLEU = 0.5
"""A system with less than this share of the panel's median BLEU on the standard test set hardly
translates the pair, and its few points say nothing of a test set."""
SAME_BLEU = 0.15
"""A published BLEU this close to an output's is that output's, rounded."""


@dataclass(frozen=True)
class Value:
    """One version of one system, on one test set."""

    testset: str
    system: str
    value: float
    is_superseded: bool = False
    """Whether it was published for another version than the one whose outputs are at hand."""

    @property
    def family(self) -> str:
        return family_of(self.system)

    @property
    def version(self) -> tuple[str, bool]:
        return self.system, self.is_superseded


def to_value(metric: str, score: float) -> float:
    """A score on its metric's scale, where higher is better."""
    definition = find_definition(metric)
    return float(definition.scale.link(definition.sign * score))


def values_of(pair: Sequence[Results], metric: str) -> list[Value]:
    """Every score, once. An online system that changed between two evaluations is two versions."""
    changed = {system for results in pair for system in changed_systems(results)}
    broken = broken_systems(pair)
    values = []
    for results in pair:
        computed = results.computed.get(metric, {})
        for system, score in computed.items():
            values.append(Value(results.name, system, to_value(metric, score)))
        unchanged = results.computed.get("bleu", {}).keys() - changed_systems(results)
        for system, score in results.published.get(metric, {}).items():
            is_superseded = system in changed and system not in unchanged
            if is_superseded or system not in computed:
                values.append(Value(results.name, system, to_value(metric, score), is_superseded))
    return [value for value in values if value.system not in broken]


def broken_systems(pair: Sequence[Results]) -> set[str]:
    bleu = next((r.published.get("bleu", {}) for r in pair if r.name == FLORES), {})
    least = WORKING_BLEU * np.median(list(bleu.values()) or [0])
    return {system for system, score in bleu.items() if score < least}


def changed_systems(results: Results) -> set[str]:
    """Those whose outputs do not give their published BLEU."""
    published = results.published.get("bleu", {})
    computed = results.computed.get("bleu", {})
    both = published.keys() & computed.keys()
    return {system for system in both if abs(published[system] - computed[system]) > SAME_BLEU}
