"""What each batch's texts show, whatever the metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.commands.engine import Engine
from difficulty_metric.errors import InputError
from difficulty_metric.evidence.content import measure_text
from difficulty_metric.evidence.derived import look_independent, near_segments
from difficulty_metric.evidence.repeats import Translations, translations_of
from difficulty_metric.inputs.checks.alignment import unpaired_lines
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.runs import Run, TestSet, outputs_on
from difficulty_metric.report.rows import listed

MAX_BATCHES = 2000


@dataclass(frozen=True)
class BatchTexts:
    measures: Array
    """Of each source segment."""
    translations: Translations
    fault: str | None
    """Of the engine's output."""
    follows_independent_references: bool
    """Whether the earlier batches' references look like translations from scratch."""


def check_batches(testsets: Sequence[TestSet]) -> None:
    """Stop at batches that cannot be judged."""
    if len(testsets) > MAX_BATCHES:
        raise InputError(f"{len(testsets):,} batches are past the limit of {MAX_BATCHES:,}.")
    if without_text := [testset.name for testset in testsets if not testset.has_text]:
        raise InputError(
            f"There is no source for {listed(without_text)}, and the monitor reads each batch's. "
            "For scores on public test sets that are known by name, use leaderboard."
        )
    check_texts(testsets)


def batch_notes(testsets: Sequence[TestSet]) -> list[str]:
    notes = []
    if len(testsets) == 1:
        notes.append("There is one batch, so nothing can be compared. Give each batch a row.")
    elif without_documents := [testset.name for testset in testsets if not testset.documents]:
        notes.append(
            f"There are no document ids for {listed(without_documents)}, so runs of lines stand "
            "in for documents. A documents column would narrow the intervals."
        )
    for testset in testsets:
        if lines := unpaired_lines(testset):
            notes.append(
                f"{len(lines):,} line(s) of {testset.name} are blank or misaligned in the source "
                "or the reference. What they cost is put down to the content."
            )
    return notes


def measure_batches(
    engine: Engine, testsets: Sequence[TestSet], broken: Mapping[Run, str], calibration: Calibration
) -> dict[TestSet, BatchTexts]:
    """By batch, oldest first."""
    with_output = {run.testset: run for run in engine.runs if run.hypothesis}
    texts = {}
    are_near: list[bool] = []
    for testset in testsets:
        run = with_output.get(testset)
        translations = Translations()
        if run and run.hypothesis:
            anchors = outputs_on(testset, engine.anchor_runs)
            translations = translations_of(testset.source, run.hypothesis, anchors)
        fault = broken.get(run) if run else None
        is_independent = look_independent(are_near)
        measures = measure_text(testset, calibration)
        texts[testset] = BatchTexts(measures, translations, fault, is_independent)
        if run and not fault and engine.anchor_runs:
            are_near += near_segments(testset, run.hypothesis)
    return texts
