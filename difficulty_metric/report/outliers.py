"""Say which runs were kept from linking test sets, and which the intervals allow to be wrong."""

from collections.abc import Iterator

import numpy as np

from difficulty_metric.arrays import median
from difficulty_metric.equating.bridges import find_bridges
from difficulty_metric.equating.linking import Linking
from difficulty_metric.equating.solution import Solution
from difficulty_metric.equating.student import Z95
from difficulty_metric.evidence.gather import Gathered
from difficulty_metric.report.rows import Outlier, listed

_GROUPS_SHOWN = 4


def outlier_rows(gathered: Gathered, linking: Linking) -> list[Outlier]:
    """The runs that are broken, or that contradict the other evidence."""
    scored = gathered.context.scored
    rows = []
    for row, run in enumerate(item.run for item in scored.runs):
        if run in gathered.trust.broken:
            fault = gathered.trust.broken[run]
            message = f"{run.system} on {run.testset.name} {fault}. It is not used as an anchor."
        elif linking.is_outlier[row]:
            message = _contradiction(gathered, row)
        else:
            continue
        pair, metric = str(scored.pair), scored.metric.name
        rows.append(
            Outlier(
                system=run.system,
                testset=run.testset.name,
                pair=pair,
                metric=metric,
                message=message,
            )
        )
    return sorted(rows, key=lambda outlier: (outlier.system, outlier.testset))


def linking_notes(gathered: Gathered, solution: Solution) -> Iterator[str]:
    """Notes on outliers, and on disputes that make up much of a difference's margin of error."""
    design, linking = gathered.design, solution.linking
    scored = gathered.context.scored
    for row in np.flatnonzero(linking.is_outlier[: design.runs]).tolist():
        yield _contradiction(gathered, row)
    usual_margin = Z95 * np.sqrt(2 * median(linking.fit.run_variance))
    for row, change in linking.disputes.items():
        if np.ptp(change) < usual_margin:
            continue
        run = design.parent[row]
        system = gathered.observations[run].system
        who = system if isinstance(system, str) else "The probe"
        testset = gathered.views[design.view[row]].testset.name
        yield (
            f"{who} and the other evidence disagree on how hard {testset} is for "
            f"{scored.metric.name}. Either may be right, so the intervals cover both readings. "
            "Another anchor would settle it."
        )
    if linking.is_outlier[design.parent >= design.runs].any():
        yield (
            f"The {scored.metric.name} of a probe, or the atlas's for an anchor, contradicts the "
            "other evidence on some test sets, and is not used there."
        )


def bridge_notes(gathered: Gathered, linking: Linking) -> Iterator[str]:
    """A note for each system that alone links two groups of the runs' test sets."""
    testsets = {gathered.views.whole[t]: t.name for t in gathered.context.scored.testsets}
    is_known = np.array([prior.measured is not None for prior in gathered.priors])
    for bridge in find_bridges(gathered.design, linking.is_outlier, is_known):
        run = gathered.observations[bridge.row].run
        groups = [sorted(testsets[v] for v in group if v in testsets) for group in bridge.groups]
        groups = sorted(filter(None, groups))
        if run and len(groups) > 1:
            sides = "; ".join(map(listed, groups[:_GROUPS_SHOWN]))
            more = f"; {len(groups) - _GROUPS_SHOWN} more" * (len(groups) > _GROUPS_SHOWN)
            yield (
                f"Only {run.system} links these groups of test sets: {sides}{more}. If it was not "
                "the very same system on each, put 'no' in its rows' anchor column."
            )


def _contradiction(gathered: Gathered, row: int) -> str:
    scored = gathered.context.scored
    run, raw = scored.runs[row].run, scored.runs[row].raw
    return (
        f"The {scored.metric.name} of {run.system} on {run.testset.name}, {raw:.4g}, does not fit "
        "that system's other runs, given what else is known of the test sets. It is not used as an "
        "anchor. Check that the runs are of one system, with the same settings."
    )
