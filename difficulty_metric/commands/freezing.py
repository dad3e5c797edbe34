"""Freeze a leaderboard: keep its test sets' effects and its numbers in an atlas of one's own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from difficulty_metric.atlas.atlas import Atlas
from difficulty_metric.atlas.entries import (
    Basis,
    Entry,
    FrozenBoard,
    FrozenOverall,
    FrozenRun,
    FrozenSystem,
    Measurement,
    Page,
)
from difficulty_metric.atlas.fingerprint import Fingerprint, segment_hashes
from difficulty_metric.atlas.recognition import recognise
from difficulty_metric.commands.method import Equated, Method
from difficulty_metric.equating.solution import effects_with_errors
from difficulty_metric.evidence.frozen import frozen_board, frozen_metric
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import Pair
from difficulty_metric.report.board import Leaderboard


def base_atlas(method: Method) -> Atlas:
    """What a frozen board adds to. It takes all of it along, so that no release can move it."""
    return method.atlas or Atlas.empty(method.calibration.standard)


def frozen_atlas(pages: Mapping[Pair, Page], board: Leaderboard, base: Atlas) -> Atlas:
    overall: dict[str, FrozenOverall] = {}
    for score in board.overall if board.by_pair else ():
        ranking = overall.setdefault(score.metric, FrozenOverall(score.pairs, {}))
        ranking.ranks[score.system] = score.rank
    return base.with_frozen(pages, overall)


def frozen_page(by_metric: Sequence[Equated], board: Leaderboard, base: Atlas) -> Page:
    """One pair's page, with these results. What was frozen before stays as it is."""
    page = base.page(by_metric[0].gathered.context.scored.pair)
    testsets = dict.fromkeys(t for equated in by_metric for t in equated.gathered.views.whole)
    entries = {entry.name: entry for entry in page.entries}
    names = {testset: _entry_name(testset, entries, base) for testset in testsets}
    boards = dict(page.frozen)
    for equated in by_metric:
        context = equated.gathered.context
        metric = frozen_metric(context) or context.scored.metric.name
        for testset, measurement in _measurements(equated, label=f"board {base.hash}"):
            entry = entries[names[testset]]
            entries[entry.name] = replace(entry, frozen={metric: measurement} | entry.frozen)
        boards[metric] = _numbers(equated, board, names)
    standard = entries.pop(page.standard.name)
    return replace(page, standard=standard, others=list(entries.values()), frozen=boards)


def _entry_name(testset: TestSet, entries: dict[str, Entry], base: Atlas) -> str:
    """The name of the test set's entry, which is added if there is none."""
    match = recognise(testset, base)
    if match and match.is_whole:
        return match.entry.name
    for entry in entries.values():
        if entry.key == testset.key:
            return entry.name
    candidates = (testset.name if n == 1 else f"{testset.name} ({n})" for n in count(1))
    name = next(own for own in candidates if not any(e.is_called(own) for e in entries.values()))
    entry = Entry(name=name, segments=len(testset), key=testset.key)
    if testset.has_text and len(testset.references) <= 1:
        texts = [testset.source, *testset.references]
        source, *references = (Fingerprint.of(segment_hashes(text)) for text in texts)
        entry = replace(entry, source=source, reference=next(iter(references), None))
    entries[name] = entry
    return name


def _measurements(equated: Equated, label: str) -> Iterator[tuple[TestSet, Measurement]]:
    gathered, linking = equated.gathered, equated.solution.linking
    wholes = list(gathered.views.whole.values())
    effects, on_shared, own_covariance = effects_with_errors(gathered.design, linking)
    variances, directions = np.linalg.eigh(own_covariance[np.ix_(wholes, wholes)])
    on_own = directions * np.sqrt(variances.clip(0))
    shared_names = sorted({name for prior in gathered.priors for name in prior.shared_errors})
    names = [*shared_names, *(f"{label} {number}" for number in range(len(wholes)))]
    anchors = gathered.provenance(linking.is_outlier).anchors

    for row, (testset, view) in enumerate(gathered.views.whole.items()):
        loadings = [*on_shared[view].tolist(), *on_own[row].tolist()]
        measured = gathered.priors[view].measured
        measurement = Measurement(
            effect=float(effects[view]),
            errors={name: x for name, x in zip(names, loadings, strict=True) if abs(x) > 1e-12},
            interactions=dict(measured.interactions) if measured else {},
            interaction_share=measured.interaction_share if measured else 1.0,
            holds_sampling=bool(gathered.design.is_measured[view] or anchors[view]),
            panel_level=measured.panel_level if measured else None,
            tilt=gathered.priors[view].tilt,
            basis=Basis.FROZEN,
            systems=len(anchors[view]),
        )
        yield testset, measurement


def _numbers(equated: Equated, board: Leaderboard, names: Mapping[TestSet, str]) -> FrozenBoard:
    """The board's rows, and those frozen before that it no longer has."""
    gathered = equated.gathered
    context = gathered.context
    scored = context.scored
    metric = scored.metric.name
    earlier = frozen_board(context)
    entry_of = {testset.name: names[testset] for testset in scored.testsets}
    runs = {system: dict(own) for system, own in earlier.runs.items()} if earlier else {}
    testsets: dict[str, list[str]] = {}
    for run in board.runs:
        if run.metric == metric:
            numbers = FrozenRun(raw=run.raw, adjusted=run.adjusted, low=run.low, high=run.high)
            runs.setdefault(run.system, {})[entry_of[run.testset]] = numbers
            testsets.setdefault(run.system, []).append(entry_of[run.testset])
    systems = {
        s.system: FrozenSystem(
            testsets=sorted(testsets[s.system]),
            adjusted=s.adjusted,
            low=s.low,
            high=s.high,
            rank=s.rank,
        )
        for s in board.systems
        if s.metric == metric
    }
    origin = [names[t] for t, view in gathered.views.whole.items() if gathered.design.origin[view]]
    return FrozenBoard(
        settings=dict(scored.settings) | (earlier.settings if earlier else {}),
        scale=context.calibrated.scale,
        higher_is_better=scored.metric.higher_is_better,
        scale_name=equated.scale,
        origin=origin,
        runs=runs,
        systems=systems,
    )
