"""Take out of an estimate the lines whose source and reference are not a pair.

Such a line, blank on one side or misaligned, is not hard. It may have cost the outputs all its
points, or nothing if only the source file is at fault. The runs' own statistics show which.
"""

from dataclasses import replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.evidence.source import Context, Evidence
from difficulty_metric.inputs.runs import TestSet

UNPAIRED_ERROR = 2.0
"""In segment deviations. A published score does not show what an unpaired line cost it, and the
interval then covers a loss of twice this, which is all of a usual segment's chrF."""


def with_unpaired(
    evidence: Evidence, context: Context, testset: TestSet, lines: Array, is_paired: Array
) -> Evidence:
    """The evidence on all the lines, from that on the paired ones and what the others cost."""
    assert evidence.influences is not None
    assert evidence.segment_effects is not None
    influences = np.zeros(len(lines))
    influences[is_paired] = evidence.influences
    segment_effects = np.full(len(lines), evidence.effect)
    segment_effects[is_paired] = evidence.segment_effects
    evidence = replace(evidence, influences=influences, segment_effects=segment_effects)

    if changes := _changes(context, testset, lines, is_paired):
        change = float(np.median(changes))
        aspects = evidence.aspects | {"unpaired_lines": change}
        return replace(evidence, effect=evidence.effect + change, aspects=aspects)
    weights = context.scored.metric.weights(testset)[lines]
    share = max(weights[~is_paired].sum() / weights.sum(), np.mean(~is_paired))
    unknown_cost = UNPAIRED_ERROR * share * context.calibrated.noise.segment_sd
    return replace(evidence, error=float(np.hypot(evidence.error, unknown_cost)))


def _changes(context: Context, testset: TestSet, lines: Array, is_paired: Array) -> list[float]:
    """For each run with segments, g(its score on the lines) - g(its score on the paired ones)."""
    metric = context.scored.metric
    changes = []
    for scored in context.scored.runs:
        if scored.run.testset is not testset or scored.table is None:
            continue
        table = scored.table[lines]
        if metric.scored(table[is_paired]).any():
            scores = [metric.score(rows.sum(axis=0)) for rows in (table, table[is_paired])]
            of_all, of_paired = context.calibrated.scale.link(metric.sign * np.array(scores))
            changes.append(float(of_all - of_paired))
    return changes
