"""What each view's effect rests on, as records for tables and signatures."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from difficulty_metric.arrays import Array
from difficulty_metric.equating.design import Design
from difficulty_metric.evidence.observations import Observation
from difficulty_metric.evidence.prior import Prior
from difficulty_metric.evidence.source import Provenance

_SHARED = Provenance("shared", "shared segments")

_ANCHORS_SHOWN = 3

_ByView = dict[int, list[Provenance]]


@dataclass(frozen=True)
class Basis:
    by_view: list[list[Provenance]]
    anchors: list[list[str]]
    """By view, the systems that link it to others."""
    signature_fields: dict[str, str]
    """The kinds of evidence that were used, and the names of the sources that have one."""


def find_basis(
    priors: Sequence[Prior], observations: Sequence[Observation], design: Design, is_outlier: Array
) -> Basis:
    """Each view's records: its prior's, then anchors, relative sources and shared segments."""
    links = design.may_link & ~is_outlier
    anchors: list[list[str]] = [[] for _ in priors]
    of_sources: _ByView = defaultdict(list)
    for rows in design.rows_by_anchor:
        linking = [
            observations[row] for row in rows.tolist() if links[row] and design.parent[row] == row
        ]
        if len(linking) < 2:
            continue
        # What ties a system to the scale says so on every view that the system links.
        records = dict.fromkeys(o.provenance for o in linking if o.provenance)
        for observation in linking:
            of_sources[observation.view] += records
            if observation.run:
                anchors[observation.view].append(observation.run.system)

    of_shared_parts: _ByView = {}
    for row, parent in enumerate(design.parent.tolist()):
        if parent != row and links[row]:
            of_shared_parts[observations[row].view] = [_SHARED]
            of_shared_parts[observations[parent].view] = [_SHARED]

    kinds = [
        {view: [piece.provenance for piece in prior.pieces] for view, prior in enumerate(priors)},
        {view: [_anchors(sorted(names))] for view, names in enumerate(anchors) if names},
        of_sources,
        of_shared_parts,
    ]
    by_view = [[p for kind in kinds for p in kind.get(view, [])] for view in range(len(priors))]
    with_runs = {observation.view for observation in observations if observation.run}
    used = [p for kind in kinds for view in kind if view in with_runs for p in kind[view]]
    return Basis(by_view, list(map(sorted, anchors)), _signature_fields(used))


def _anchors(names: Sequence[str]) -> Provenance:
    shown = [*names[:_ANCHORS_SHOWN], *["..."] * (len(names) > _ANCHORS_SHOWN)]
    count = "1 anchor" if len(names) == 1 else f"{len(names)} anchors"
    return Provenance("anchors", f"{count} ({', '.join(shown)})")


def _signature_fields(used: Sequence[Provenance]) -> dict[str, str]:
    kinds = list(dict.fromkeys(record.kind for record in used))
    fields = {"evidence": "+".join(kinds) or "none"}
    for kind in kinds:
        if names := sorted({r.name for r in used if r.kind == kind and r.name}):
            fields[kind] = ",".join(names)
    return fields
