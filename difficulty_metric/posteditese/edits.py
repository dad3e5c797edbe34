"""How much a reference, or a delivery, differs from each output, as a post-editor would count."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from difficulty_metric import forks, parallel
from difficulty_metric.arrays import lengths
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.posteditese.audit import is_unchanged
from difficulty_metric.posteditese.findings import Audit
from difficulty_metric.scoring.definitions.ter import Ter

INDEPENDENT_UNCHANGED = (0.0, 0.07)
"""The shares of unchanged segments that hold 95% of WMT's independent references."""
INDEPENDENT_TER = (37, 73)
"""The same for TER. Both are against the system that is closest to the reference."""
TER_CHARACTERS = 1_000_000
"""TER is slow, so every output gets it only if together they have no more characters than this."""
TER_SYSTEMS = 3
"""In a larger job, so many of the closest outputs get it, and any other suspect."""


@dataclass(frozen=True)
class Edits:
    """What it takes to turn a system's output into the reference."""

    reference: str
    system: str
    unchanged: float
    """The share of segments that are the same in both, from 0 to 1."""
    ter: float | None
    """sacreBLEU's TER, in percent. In a large job, only the closest outputs have it."""


def start_edits(
    testset: TestSet, outputs: Mapping[str, Text], audit: Audit
) -> Callable[[], list[Edits]]:
    """Begin `measure_edits`, in a fork if it is short. Call what this returns for the result."""
    work = partial(measure_edits, testset, outputs, audit)
    characters = sum(lengths(outputs[system]).sum() for system in _systems_for_ter(outputs, audit))
    is_short = parallel.suits_forks(characters * Ter.seconds_a_character)
    return forks.meanwhile(work) if is_short else work


def measure_edits(testset: TestSet, outputs: Mapping[str, Text], audit: Audit) -> list[Edits]:
    """For each output, against a test set's one reference. All segments count, short ones too."""
    (reference,) = testset.references
    metric = Ter.standard(testset.pair)
    systems = _systems_for_ter(outputs, audit)
    tables = metric.statistics(testset, [outputs[system] for system in systems])
    ter = {s: metric.score(table.sum(axis=0)) for s, table in zip(systems, tables, strict=True)}
    return [
        Edits(
            reference=audit.reference,
            system=system,
            unchanged=float(np.mean(list(map(is_unchanged, output, reference)))),
            ter=ter.get(system),
        )
        for system, output in outputs.items()
    ]


def _systems_for_ter(outputs: Mapping[str, Text], audit: Audit) -> list[str]:
    characters = sum(lengths(output).sum() for output in outputs.values())
    if characters <= TER_CHARACTERS or not audit.leads:
        return list(outputs)
    closest = list(audit.leads)[:TER_SYSTEMS]
    return list(dict.fromkeys(closest + [suspect.system for suspect in audit.suspects]))
