"""Put each run on its view, and score runs again on the segments that two views share."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.evidence.views import Views
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.scored import ScoredRun, ScoredRuns

FEWEST_SHARED_SEGMENTS = 10
"""Unrelated test sets have a few short segments in common by chance."""
LEAST_OVERLAP = 0.05
"""A smaller shared part says little of either view, and costs as much as a large one."""
MOST_SHARED_PARTS = 400
"""Only the largest are used, since there is one for every two views and each adds to the cost."""


@dataclass(eq=False)
class PlacedRun:
    """A run's score on one view."""

    scored: ScoredRun
    view: int
    raw: float
    table: Array | None


def place_runs(scored: ScoredRuns, views: Views) -> list[PlacedRun]:
    """Each run on the view of the segments that it has scores for."""
    wholes = [views.whole[run.run.testset] for run in scored.runs]
    masks = [_scored_lines(run, scored.metric) for run in scored.runs]
    # Views are added in an order that does not depend on the runs'.
    for whole, mask in sorted(zip(wholes, masks, strict=True), key=_by_content):
        views.part(whole, mask)
    placed = []
    for run, whole, mask in zip(scored.runs, wholes, masks, strict=True):
        table = None if run.table is None else run.table[mask]
        placed.append(PlacedRun(run, views.part(whole, mask), run.raw, table))
    return placed


def place_on_shared_parts(runs: list[PlacedRun], views: Views, metric: Metric) -> list[PlacedRun]:
    """Where two views share some segments, the runs of both on just those, which links them."""
    runs_on: dict[int, list[PlacedRun]] = defaultdict(list)
    for run in runs:
        if run.table is not None:
            runs_on[run.view].append(run)
    again: dict[tuple[PlacedRun, int], PlacedRun] = {}
    for first, second in _overlapping(views, set(runs_on)):
        shared_ids = np.intersect1d(views[first].segment_ids, views[second].segment_ids)
        if len(shared_ids) < FEWEST_SHARED_SEGMENTS:
            continue
        part = views.part(first, np.isin(views[first].segment_ids, shared_ids))
        for view in (first, second):
            if len(shared_ids) == len(views[view].lines):
                continue
            rows = _places(views[part].segment_ids, views[view].segment_ids)
            for run in runs_on[view]:
                if run.table is not None and (run, part) not in again:
                    table = run.table[rows]
                    raw = metric.score(table.sum(axis=0))
                    again[run, part] = PlacedRun(run.scored, part, raw, table)
    return list(again.values())


def _scored_lines(run: ScoredRun, metric: Metric) -> Array:
    return np.ones(1, bool) if run.table is None else metric.scored(run.table)


def _by_content(view_and_mask: tuple[int, Array]) -> tuple[int, bytes]:
    view, mask = view_and_mask
    return view, mask.tobytes()


def _overlapping(views: Views, candidates: set[int]) -> list[tuple[int, int]]:
    """Pairs of the candidate views that overlap enough, most first."""
    overlap = np.triu(views.overlap(), 1)
    pairs = [(a, b) for a, b in np.argwhere(overlap >= LEAST_OVERLAP).tolist()]
    pairs = [pair for pair in pairs if candidates.issuperset(pair)]
    pairs.sort(key=lambda pair: -round(overlap.item(pair), 9))
    return pairs[:MOST_SHARED_PARTS]


def _places(wanted: Array, among: Array) -> Array:
    """Where each wanted id stands among others."""
    order = np.argsort(among)
    places: Array = order[np.searchsorted(among, wanted, sorter=order)]
    return places
