"""How much a reference, or a delivery, differs from each output, as a post-editor would count."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.posteditese.audit import is_unchanged
from difficulty_metric.scoring.definitions.ter import Ter

INDEPENDENT_UNCHANGED = (0.0, 0.07)
"""The shares of unchanged segments that hold 95% of WMT's independent references."""
INDEPENDENT_TER = (37, 73)
"""The same for TER. Both are against the system that is closest to the reference."""


@dataclass(frozen=True)
class Edits:
    """What it takes to turn a system's output into the reference."""

    reference: str
    system: str
    unchanged: float
    """The share of segments that are the same in both, from 0 to 1."""
    ter: float
    """sacreBLEU's TER: word edits for 100 words of the reference."""


def measure_edits(testset: TestSet, outputs: Mapping[str, Text]) -> list[Edits]:
    """For each output, against a test set's one reference. All segments count, short ones too."""
    (name,), (reference,) = testset.reference_names, testset.references
    ter = Ter.standard(testset.pair)
    tables = ter.statistics(testset, list(outputs.values()))
    return [
        Edits(
            reference=name,
            system=system,
            unchanged=float(np.mean(list(map(is_unchanged, output, reference)))),
            ter=ter.score(table.sum(axis=0)),
        )
        for (system, output), table in zip(outputs.items(), tables, strict=True)
    ]
