"""What each view's effect rests on, as records for tables and signatures."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.evidence.observations import Observation
from difficulty_metric.evidence.prior import Prior
from difficulty_metric.evidence.source import Provenance

_SHARED = Provenance("shared", "shared segments")

_ByView = dict[int, list[Provenance]]


@dataclass(frozen=True)
class Basis:
    by_view: list[list[Provenance]]
    signature_fields: dict[str, str]
    """The kinds of evidence that were used, and the names of the sources that have one."""


def find_basis(
    priors: Sequence[Prior], observations: Sequence[Observation], design: Design, is_outlier: Array
) -> Basis:
    """Each view's records: its prior's, then anchors, relative sources and shared segments."""
    links = design.may_link & ~is_outlier
    anchor_counts = Counter[int]()
    of_sources: _ByView = defaultdict(list)
    for rows in design.rows_by_anchor:
        linking = [
            observations[row] for row in rows.tolist() if links[row] and design.parent[row] == row
        ]
        if len(linking) < 2:
            continue
        for observation in linking:
            if observation.provenance:
                of_sources[observation.view].append(observation.provenance)
            else:
                anchor_counts[observation.view] += 1

    of_shared_parts: _ByView = {}
    for row, parent in enumerate(design.parent.tolist()):
        if parent != row and links[row]:
            of_shared_parts[observations[row].view] = [_SHARED]
            of_shared_parts[observations[parent].view] = [_SHARED]

    kinds = [
        {view: [piece.provenance for piece in prior.pieces] for view, prior in enumerate(priors)},
        {view: [_anchors(count)] for view, count in anchor_counts.items()},
        of_sources,
        of_shared_parts,
    ]
    by_view = [[p for kind in kinds for p in kind.get(view, [])] for view in range(len(priors))]
    used = [record for kind in kinds for records in kind.values() for record in records]
    return Basis(by_view, _signature_fields(used))


def _anchors(count: int) -> Provenance:
    return Provenance("anchors", "1 anchor" if count == 1 else f"{count} anchors")


def _signature_fields(used: Sequence[Provenance]) -> dict[str, str]:
    kinds = list(dict.fromkeys(record.kind for record in used))
    fields = {"evidence": "+".join(kinds) or "none"}
    for kind in kinds:
        if names := sorted({r.name for r in used if r.kind == kind and r.name}):
            fields[kind] = ",".join(names)
    return fields
