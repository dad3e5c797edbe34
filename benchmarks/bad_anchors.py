"""What a weak or a broken anchor does to a leaderboard of WMT's domains."""

from dataclasses import replace

import numpy as np
from fairness import JUDGED, Case, measure, pooled

from difficulty_metric import Run, leaderboard
from difficulty_metric.scoring.definitions.chrf import Chrf

FAULTS = {
    "off by a line": lambda run: [*run.hypothesis[1:], ""],
    "off from two thirds": lambda run: [
        *run.hypothesis[: len(run.testset) * 2 // 3],
        *run.hypothesis[len(run.testset) * 2 // 3 + 1 :],
        "",
    ],
    "empty": lambda run: [""] * len(run.testset),
    "a copy of the source": lambda run: run.testset.source,
    "lower-cased": lambda run: [segment.lower() for segment in run.hypothesis],
    "every segment cut in half": lambda run: [s[: len(s) // 2] for s in run.hypothesis],
}


def with_weakest(case):
    """The case with the pair's lowest chrF, working or not, as the first system not judged."""
    whole, outputs = case.data.testset(), case.data.outputs()
    chrf = Chrf.standard(case.data.pair)
    scores = [chrf.score(t.sum(axis=0)) for t in chrf.statistics(whole, list(outputs.values()))]
    weakest = list(outputs)[int(np.argmin(scores))]
    judged = [name for name in case.runs if name != weakest][:JUDGED]
    domains = [run.testset for run in case.runs[judged[0]]]
    run = Run(weakest, whole, outputs[weakest])
    own = [run.part(domain, case.data.domains()[domain.name]) for domain in domains]
    return Case(case.data, {name: case.runs[name] for name in judged} | {weakest: own})


def weakest_anchor_rows(cases, calibration):
    cases = [case for case in map(with_weakest, cases) if len(case.runs) > JUDGED]
    for metric in ("chrf", "bleu"):
        for count, name in enumerate(["none", "the weakest"]):
            figures = pooled([measure(c, metric, count, estimator=calibration(c)) for c in cases])
            yield [metric, name, figures["ratio"], figures["false_alarms"], figures["width"]]


def broken_anchor_rows(cases, calibration):
    """One system's chrF gap between two domains, with three good anchors and with a fourth that is
    broken on the second domain.
    """
    changes = {fault: [] for fault in FAULTS}
    for case in (case for case in cases if len(case.runs) >= 5):
        judged, bad, *good = (runs[:2] for runs in list(case.runs.values())[:5])
        runs = [replace(run, system=name) for run, name in zip(judged, "ab", strict=True)]
        runs += [run for own in good for run in own]
        gap, width, _ = _gap(runs, calibration(case))
        for fault, spoil in FAULTS.items():
            spoiled = replace(bad[1], hypothesis=spoil(bad[1]))
            new_gap, new_width, named = _gap([*runs, bad[0], spoiled], calibration(case))
            changes[fault].append([bad[1].system in named, new_gap - gap, new_width / width - 1])
    for fault, rows in changes.items():
        named, moves, widths = np.abs(np.array(rows, dtype=float)).T
        yield [fault, len(rows), int(named.sum()), moves.max(), widths.max()]


def _gap(runs, calibration):
    board = leaderboard(runs, metrics="chrf", estimator=calibration, atlas="none")
    (pair,) = (c for c in board.comparisons if {c.a, c.b} == {"a", "b"})
    gap = pair.difference if pair.a == "a" else -pair.difference
    return gap, pair.high - pair.low, {outlier.system for outlier in board.outliers}
