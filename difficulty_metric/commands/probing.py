"""Run the probes that a user asks for."""

from collections.abc import Sequence

from difficulty_metric.atlas.atlas import Atlas
from difficulty_metric.atlas.panel import automatic_probe
from difficulty_metric.inputs.runs import Run, TestSet


def run_probes(
    model: str | None, command: str | None, testsets: Sequence[TestSet], atlas: Atlas | None
) -> list[Run]:
    """Each probe's run on each test set that has text. The model 'auto' is chosen for the pair."""
    if model is None and command is None:
        return []
    from difficulty_metric.evidence.model_translator import ModelTranslator
    from difficulty_metric.evidence.translating import run_probe
    from difficulty_metric.evidence.translators import CommandTranslator, Translator

    probes: list[Translator] = []
    if model == "auto":
        model = automatic_probe(testsets[0].pair, atlas)
    if model is not None:
        probes.append(ModelTranslator(model))
    if command is not None:
        probes.append(CommandTranslator(command))
    with_text = [testset for testset in testsets if testset.has_text]
    return [run_probe(probe, testset) for probe in probes for testset in with_text]
