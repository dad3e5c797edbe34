"""Score systems' outputs for fitting, with the metrics that are computed here."""

from collections.abc import Collection, Mapping

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.scoring.definitions import DEFINITIONS
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.selection import signature_of
from difficulty_metric.scoring.word_breaks import check_word_breaks
from difficulty_metric.training.corpus import Tables
from difficulty_metric.training.sampling import spread

SYSTEMS_FOR_TER = 3
"""TER takes ten times as long as BLEU, and three systems are enough to find a test set's effect."""


def computed_metrics(
    testset: TestSet, wanted: Collection[str] | None, notes: list[str]
) -> dict[str, Metric]:
    """By name. One that cannot find the target's words is refused if wanted, and else noted."""
    metrics = {}
    reference = Run("the reference", testset, testset.references[0])
    for definition in DEFINITIONS:
        if not definition.make or (wanted and definition.name not in wanted):
            continue
        metric = definition.make(testset.pair)
        try:
            check_word_breaks({reference: signature_of(reference, metric)}, metric.name, definition)
        except InputError:
            if wanted:
                raise
            notes.append(
                f"{metric.name} is not fitted on {testset.pair}: it counts words, and its "
                "tokenizer cannot cut that target into words."
            )
        else:
            metrics[definition.name] = metric
    return metrics


def statistics(
    testset: TestSet, outputs: Mapping[str, Text], metrics: dict[str, Metric]
) -> dict[str, Tables]:
    """By metric and system."""
    by_metric = {}
    for name, metric in metrics.items():
        systems = spread(list(outputs), SYSTEMS_FOR_TER if name == "ter" else len(outputs))
        tables = metric.statistics(testset, [outputs[system] for system in systems])
        by_metric[name] = dict(zip(systems, tables, strict=True))
    return by_metric
