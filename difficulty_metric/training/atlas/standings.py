"""Where the panel's systems stand on the standard test set, for users who run one themselves."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from difficulty_metric.atlas.entries import PanelScore
from difficulty_metric.atlas.panel import MODELS, SERVICES
from difficulty_metric.languages import Pair
from difficulty_metric.training.atlas.borrowing import Example, Relations
from difficulty_metric.training.atlas.results import METRICS, Results, Scores
from difficulty_metric.training.atlas.series import broken_systems, changed_systems, to_value

UNMEASURED_GAP = 0.05
"""Between two runs of a system, on BLEU's scale, if the data has no two: about what drift shows."""

_MOZILLA_NLLB, _HELSINKI_NLLB = "nllb", "nllb-600m"

Values = dict[str, dict[str, float]]
"""By system and metric."""


def standings(
    on_standard: Mapping[Pair, Results], own_runs: Mapping[Pair, Scores]
) -> dict[Pair, dict[str, dict[str, PanelScore]]]:
    """By pair, system and metric. `own_runs` are scores of models that were run as probes are."""
    values = {
        pair: _values(results, own_runs.get(pair, {})) for pair, results in on_standard.items()
    }
    examples = [example for own in values.values() for example in _between_systems(own)]
    relations = Relations(examples)
    drift = _drift(list(on_standard.values()))
    lab_gap = _lab_gap(list(on_standard.values()))
    # A gap is measured in BLEU. In another metric it grows as the gaps between systems do.
    metrics = [metric for metric in METRICS if any(metric in e.known for e in examples)]
    ratios = {metric: _ratio_to_bleu(examples, metric) for metric in metrics}

    panels: dict[Pair, dict[str, dict[str, PanelScore]]] = {}
    for pair, own in values.items():
        for system in own.keys() & {*MODELS, *SERVICES}:
            scores = panels.setdefault(pair, {}).setdefault(system, {})
            for metric in metrics:
                gap = ratios[metric] * (drift if system in SERVICES else lab_gap)
                if score := _score(system, metric, own, relations):
                    scores[metric] = PanelScore(score.value, float(np.hypot(score.error, gap)))
    return {pair: dict(sorted(panel.items())) for pair, panel in panels.items()}


def _values(results: Results, own_runs: Scores) -> Values:
    """The latest correct run of each system.

    Mozilla gave NLLB a source code that it does not know, which did no harm only from English.
    Helsinki's run of the same model is correct.
    """
    values: Values = {}
    broken = broken_systems([results])
    for scores in (results.published, results.computed, own_runs):
        for metric, by_system in scores.items():
            for system, score in by_system.items():
                if system not in broken:
                    values.setdefault(system, {})[metric] = to_value(metric, score)
    of_mozilla = values.pop(_MOZILLA_NLLB, {})
    is_correct = results.testset.pair.source == "en"
    if of_nllb := (of_mozilla if is_correct else {}) | values.pop(_HELSINKI_NLLB, {}):
        values["nllb"] = of_nllb
    return values


def _between_systems(values: Values) -> list[Example]:
    """For each metric, the gaps in it and in BLEU between systems that are neighbours in BLEU."""
    examples = []
    for metric in METRICS:
        both = [
            (own["bleu"], own[metric]) for own in values.values() if {"bleu", metric} <= own.keys()
        ]
        for (bleu, value), (next_bleu, next_value) in pairwise(sorted(both)):
            examples.append(Example({"bleu": next_bleu - bleu, metric: next_value - value}))
    return examples


def _ratio_to_bleu(examples: Sequence[Example], metric: str) -> float:
    """By the mean size of gaps, which a few broken systems sway less than their variance."""
    both = [(e.known["bleu"], e.known[metric]) for e in examples if metric in e.known]
    of_bleu, of_metric = np.abs(both).mean(axis=0)
    return float(of_metric / of_bleu)


def _score(system: str, metric: str, values: Values, relations: Relations) -> PanelScore | None:
    """The system's own value, or else one from its gap in BLEU to the nearest that has one."""
    own = values[system]
    if metric in own:
        return PanelScore(own[metric], 0.0)
    others = [other for other in values.values() if {"bleu", metric} <= other.keys()]
    relation = relations.of(metric, ["bleu"])
    if not (others and relation and "bleu" in own):
        return None
    nearest = min(others, key=lambda other: abs(other["bleu"] - own["bleu"]))
    gap = relation.predict({"bleu": own["bleu"] - nearest["bleu"]})
    return PanelScore(nearest[metric] + gap, relation.error)


def _drift(on_standard: Sequence[Results]) -> float:
    """How far the systems that were evaluated twice moved."""
    return _typical_gap(
        [
            (results.published["bleu"][system], results.computed["bleu"][system])
            for results in on_standard
            for system in changed_systems(results)
        ]
    )


def _lab_gap(on_standard: Sequence[Results]) -> float:
    """How far two labs' correct runs of one model lie apart."""
    from_english = [
        r.published.get("bleu", {}) for r in on_standard if r.testset.pair.source == "en"
    ]
    return _typical_gap(
        [
            (bleu[_MOZILLA_NLLB], bleu[_HELSINKI_NLLB])
            for bleu in from_english
            if {_MOZILLA_NLLB, _HELSINKI_NLLB} <= bleu.keys()
        ]
    )


def _typical_gap(twice: Sequence[tuple[float, float]]) -> float:
    gaps = [to_value("bleu", one) - to_value("bleu", other) for one, other in twice]
    return float(np.sqrt(np.mean(np.square(gaps)))) if gaps else UNMEASURED_GAP
