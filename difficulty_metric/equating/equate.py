"""Equate one metric's runs, and put the outcome in the metric's own units."""

import math
from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.equating.board import Comparison, RunScore, SystemScore, TestSetShift
from difficulty_metric.equating.intervals import Z95
from difficulty_metric.equating.solution import Solution
from difficulty_metric.equating.views import Layout
from difficulty_metric.estimators.calibration import ProbeFit
from difficulty_metric.estimators.priors import Predictor
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.registry import Scored

_EQUAL = 1e-10


class Equating:
    """Runs of one metric on a common scale: the standard test set's, or the mean of `origin`."""

    def __init__(
        self,
        metric: Metric,
        predictor: Predictor,
        scored: Sequence[Scored],
        *,
        origin: Collection[TestSet] = (),
        suspects: Collection[Run] = (),
        probes: Sequence[tuple[Scored, ProbeFit]] = (),
    ) -> None:
        self.metric, self.predictor, self.scored, self.origin = metric, predictor, scored, origin
        self.layout = layout = Layout(metric, predictor)
        layout.add_testsets(list(dict.fromkeys(item.run.testset for item in scored)))
        layout.add_runs(
            [(item, item.run not in suspects, None) for item in scored]
            + [(item, True, fit) for item, fit in probes]
        )
        layout.add_bridges()
        systems = numbered([(o.scored.run.system, bool(o.probe)) for o in layout.observations])
        self.names = list(dict.fromkeys(item.run.system for item in scored))
        weights = np.zeros(len(layout.views))
        weights[[layout.whole[testset] for testset in origin]] = 1 / max(len(origin), 1)
        effects = np.array([view.prior.effect for view in layout.views])
        self.solution = Solution(layout.design(systems), len(scored), effects, weights)
        self._evidence = self._find_evidence()
        self._raws = np.array([item.raw for item in scored])
        self._shifts = -self.solution.effects[self.solution.design.view[: len(scored)]]
        self._values = self.solution.shares @ (self._link(self._raws) + self._shifts)
        # A system's score is reached from one of its raw scores, so that no shift leaves it exact.
        self._starts = self._raws[self.solution.shares.argmax(axis=1)]
        self._moves = self._values - self._link(self._starts)
        self._order = sorted(
            range(len(self.names)), key=lambda s: (-round(self._values[s], 10), self.names[s])
        )
        gaps = self._values[:, None] - self._values
        self._gaps = np.where(np.abs(gaps) < _EQUAL, 0, gaps)

    def evidence(self) -> str:
        """Every kind of evidence that was used, for the signature."""
        kinds = {kind.split()[-1].rstrip("s") for found in self._evidence for kind in found}
        names = {
            "estimator": "estimator",
            "anchor": "anchors",
            "probe": "probe",
            "segment": "shared",
        }
        return "+".join(name for kind, name in names.items() if kind in kinds) or "none"

    def notes(self) -> list[str]:
        whole = self.layout.whole.items()
        return [note for testset, v in whole for note in self.layout.views[v].prior.notes(testset)]

    def runs(self) -> list[RunScore]:
        adjusted, low, high = self._interval(self._raws, self._shifts, self.solution.run_errors)
        rank = {self.names[system]: place for place, system in enumerate(self._order)}
        found = [
            RunScore(
                o.scored.run.system,
                o.scored.run.testset.name,
                self.metric.name,
                o.raw,
                adjusted[row],
                low[row],
                high[row],
                adjusted[row] - o.raw,
                self._describe(o.view) + ("" if o.trusted else "; suspect reference"),
                len(self.layout.views[o.view].lines),
            )
            for row, o in enumerate(self.layout.observations[: len(self.scored)])
        ]
        return sorted(found, key=lambda run: (rank[run.system], run.testset))

    def systems(self) -> list[SystemScore]:
        adjusted, low, high = self._interval(self._starts, self._moves, self.solution.system_errors)
        beats = self._gaps > Z95 * self.solution.difference_errors
        return [
            SystemScore(
                self.names[s],
                self.metric.name,
                adjusted[s],
                low[s],
                high[s],
                rank=1 + int((self._gaps[:, s] > 0).sum()),
                rank_low=1 + int(beats[:, s].sum()),
                rank_high=len(self.names) - int(beats[s].sum()),
            )
            for s in self._order
        ]

    def comparisons(self) -> list[Comparison]:
        """Each pair's test is on the metric's scale; the line through both scores maps it back."""
        adjusted = self._moved(self._starts, self._moves).tolist()
        tangents = (1 / self.predictor.scale.slope(self.metric.sign * np.array(adjusted))).tolist()
        gaps, errors = self._gaps.tolist(), self.solution.difference_errors.tolist()
        whole = np.array([self.layout.whole[view.testset] for view in self.layout.views])
        found = []
        for a, b in combinations(self._order, 2):
            gap, error = gaps[a][b], errors[a][b]
            difference = adjusted[a] - adjusted[b] if gap else 0.0
            margin = Z95 * error * (abs(difference / gap) if difference else tangents[a])
            p = math.erfc(gap / max(error, 1e-300) / 2**0.5) if difference else 1.0
            tie = abs(difference) <= margin
            run = self.solution.best_next_run(a, b, whole) if tie else None
            advice = (self.names[run[0]], self.layout.views[run[1]].testset.name) if run else ()
            names = self.names[a], self.names[b], self.metric.name
            interval = difference, difference - margin, difference + margin
            found.append(Comparison(*names, *interval, p, tie, *advice))
        return found

    def testsets(self) -> list[TestSetShift]:
        middling = float(np.median(self._raws))
        points = -self.metric.sign / float(self.predictor.scale.slope(self.metric.sign * middling))
        shifts = self._interval(middling, -self.solution.effects, self.solution.effect_errors)
        found = []
        for testset, view in self.layout.whole.items():
            prior = self.layout.views[view].prior
            shift, low, high = (values[view] - middling for values in shifts)
            aspects = {name: points * effect for name, effect in prior.aspects.items()}
            head = testset.name, self.metric.name, len(testset)
            tail = self._describe(view), aspects, points * prior.segments
            found.append(TestSetShift(*head, shift, low, high, *tail))
        return sorted(found, key=lambda shift: shift.testset)

    def _link(self, raws: Array) -> Array:
        return self.predictor.scale.link(self.metric.sign * raws)

    def _moved(self, raws: Array | float, shifts: Array) -> Array:
        moved: Array = self.metric.sign * self.predictor.scale.moved(
            self.metric.sign * raws, shifts
        )
        return moved + 0.0

    def _interval(self, raws: Array | float, shifts: Array, errors: Array) -> list[list[float]]:
        """Scores, and the low and high ends of their 95% intervals."""
        ends = np.sort([self._moved(raws, shifts + z * errors) for z in (-Z95, Z95)], axis=0)
        return [self._moved(raws, shifts).tolist(), *ends.tolist()]

    def _describe(self, view: int) -> str:
        return ", ".join(self._evidence[view]) or "none"

    def _find_evidence(self) -> list[list[str]]:
        """For each view, what its effect rests on."""
        design, observations = self.solution.design, self.layout.observations
        real = np.array([not observation.bridge for observation in observations])
        anchors, probed = np.zeros((2, len(self.layout.views)), dtype=int)
        for rows in design.rows_by_system(design.trusted & real):
            if len(rows) > 1:
                (probed if observations[rows[0]].probe else anchors)[design.view[rows]] += 1
        bridged = {observation.scored for observation in observations if observation.bridge}
        shared = {o.view for o in observations if o.bridge or o.scored in bridged}
        return [
            ["estimator"] * bool(self.predictor.fit)
            + [f"{count} anchor{'s' * (count > 1)}"] * (count > 0)
            + ["probe"] * bool(probed[view])
            + ["shared segments"] * (view in shared)
            for view, count in enumerate(anchors.tolist())
        ]
