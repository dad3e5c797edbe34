"""How fair a leaderboard is when each domain is a test set and only the anchors link them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any

import numpy as np

from difficulty_metric.commands.leaderboard import leaderboard
from difficulty_metric.inputs.editions import EditionPair
from difficulty_metric.inputs.runs import Run
from difficulty_metric.scoring.definitions import same_metric
from difficulty_metric.scoring.definitions.chrf import Chrf
from difficulty_metric.training.editions import working_systems

SMALLEST_DOMAIN = 80
JUDGED = 5


@dataclass
class Case:
    """One pair of one edition: each working system's run on each domain, in a seeded order."""

    data: EditionPair
    runs: dict[str, list[Run]]

    def __str__(self) -> str:
        return f"{self.data.edition} {self.data.code}"


@dataclass
class Figures:
    """Mean squares and shares for one leaderboard."""

    case: Case
    raw_square: float
    adjusted_square: float
    levelled_square: float
    """The adjusted one with scores scaled to the raw mean, as points grow with the level."""
    false_alarms: float
    half_width: float
    gap_square: float
    raw_order: float
    adjusted_order: float


def _case(data: EditionPair, runs: list[Run], smallest: int) -> Case | None:
    def scored(run: Run | None) -> int:
        return len(run.testset) - (run.scores or []).count(None) if run else 0

    random.Random(data.code).shuffle(runs)
    domains = [
        (runs[0].testset.part(name, lines), lines)
        for name, lines in data.domains().items()
        if len(lines) >= smallest
    ]
    parts = {run.system: [run.part(*domain) for domain in domains] for run in runs}
    complete = {s: own for s, own in parts.items() if all(scored(r) >= 20 for r in own)}
    return Case(data, complete) if len(domains) > 1 and len(complete) > 2 else None


def output_case(data: EditionPair) -> Case | None:
    """Systems' outputs. One works if its chrF on 40 segments is over 0.85 of the median."""
    if len(data.domains()) < 2 or not data.reference_paths or not (outputs := data.outputs()):
        return None
    testset, chrf = data.testset(), Chrf.standard(data.pair)
    step = max(len(testset) // 40, 1)
    rough = [
        chrf.score(t[::step].sum(axis=0)) for t in chrf.statistics(testset, [*outputs.values()])
    ]
    names = [name for name, s in zip(outputs, rough, strict=True) if s > 0.85 * np.median(rough)]
    return _case(data, [Run(name, testset, outputs[name]) for name in names], SMALLEST_DOMAIN)


def score_case(data: EditionPair, wanted: str, rename: str | None = None) -> Case | None:
    """A metric's segment scores, against the first reference."""
    for name in data.score_paths if len(data.domains()) > 1 else ():
        metric, against = data.split_score_name(name)
        if same_metric(metric, wanted) and against in (None, *list(data.reference_paths)[:1]):
            scores, testset = data.scores(name), data.testset()
            runs = [
                Run(s, testset, None, rename or wanted, scores[s]) for s in working_systems(scores)
            ]
            return _case(data, runs, 50)
    return None


def measure(case: Case, metric: str, anchors: int, turn: int = 0, **options: Any) -> Figures | None:
    """Five systems get a new name on each domain, and the next ones are anchors.

    Each `turn` rotates the order by one.
    """
    names = list(np.roll(list(case.runs), turn))
    judged = names[: min(JUDGED, len(names) - anchors) if turn else JUDGED]
    linked = names[len(judged) :][:anchors]
    if len(linked) < anchors:
        return None
    runs = [run for name in linked for run in case.runs[name]] + [
        Run(f"{name}@{run.testset.name}", run.testset, run.hypothesis, run.metric, run.scores)
        for name in judged
        for run in case.runs[name]
    ]
    board = leaderboard(runs, case.data.code, metric, **{"atlas": "none"} | options)
    scores = {run.system: (run.raw, run.adjusted) for run in board.runs}
    grid = [[scores[f"{name}@{run.testset.name}"] for run in case.runs[name]] for name in judged]
    raw, adjusted = np.moveaxis(np.array(grid), -1, 0)
    same = [c for c in board.comparisons if c.a.rpartition("@")[0] == c.b.rpartition("@")[0] != ""]
    return Figures(
        case,
        raw.var(axis=1).mean(),
        adjusted.var(axis=1).mean(),
        adjusted.var(axis=1).mean() * (raw.mean() / adjusted.mean()) ** 2,
        np.mean([not comparison.tie for comparison in same]),
        np.mean([(comparison.high - comparison.low) / 2 for comparison in same]),
        np.mean([comparison.difference**2 for comparison in same]),
        _order(raw, raw.mean(axis=1)),
        _order(adjusted, raw.mean(axis=1)),
    )


def _order(grid: np.ndarray, truth: np.ndarray) -> float:
    return np.mean(
        [
            (grid[a, x] > grid[b, y]) == (truth[a] > truth[b])
            for a, b in combinations(range(len(grid)), 2)
            for x, y in permutations(range(grid.shape[1]), 2)
        ]
    )


def pooled(boards: Sequence[Figures]) -> dict[str, float]:
    """Error ratio, false alarms, width and order over several leaderboards."""

    def mean(key: str) -> float:
        return float(np.mean([getattr(figures, key) for figures in boards]))

    return {
        "ratio": (mean("adjusted_square") / mean("raw_square")) ** 0.5,
        "levelled": (mean("levelled_square") / mean("raw_square")) ** 0.5,
        "false_alarms": mean("false_alarms"),
        "width": mean("half_width") / mean("gap_square") ** 0.5,
        "raw_order": mean("raw_order"),
        "order": mean("adjusted_order"),
    }
