"""Notes on blank lines in one of several references, where they change sacreBLEU's raw score.

sacreBLEU reads a blank as a reference of no words. TER divides by the references' mean length, and
BLEU takes the length that is closest to the output's.
"""

from collections.abc import Iterator

from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import ABSENT
from difficulty_metric.scoring.definitions.bleu import Bleu
from difficulty_metric.scoring.definitions.ter import Ter
from difficulty_metric.scoring.scored import ScoredRuns

_BLEU_REFERENCE_LENGTH = 1
"""Its column among BLEU's statistics."""


def blank_reference_notes(scored: ScoredRuns) -> Iterator[str]:
    if not isinstance(scored.metric, Bleu | Ter):
        return
    for testset in scored.testsets:
        lines = _partly_blank_lines(testset)
        tables = [
            run.table
            for run in scored.runs
            if run.run.testset is testset and run.run.hypothesis and run.table is not None
        ]
        if isinstance(scored.metric, Bleu):
            tables = [table for table in tables if not table[lines, _BLEU_REFERENCE_LENGTH].all()]
        if lines and tables:
            yield (
                f"{len(lines)} segment(s) of {testset.name} have a blank among their references. "
                "sacreBLEU counts it as a reference of no words, which raises "
                f"{scored.metric.name.upper()}, raw and adjusted. Fill those lines from another "
                "reference, or in Python give None."
            )


def _partly_blank_lines(testset: TestSet) -> list[int]:
    if len(testset.references) < 2:
        return []
    lines = []
    for line, segments in enumerate(zip(*testset.references, strict=True)):
        has_words = {bool(segment.strip()) for segment in segments if segment is not ABSENT}
        if has_words == {True, False}:
            lines.append(line)
    return lines
