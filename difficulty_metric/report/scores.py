"""Put a solution back into the metric's own units, as the rows of a leaderboard."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.advice import Adviser
from difficulty_metric.equating.solution import Solution
from difficulty_metric.equating.student import Errors, p_values
from difficulty_metric.evidence.gather import Gathered
from difficulty_metric.report.board import Comparison, RunScore, SystemScore, TestSetShift
from difficulty_metric.report.leads import leads_in_points

_EQUAL_DIGITS = 10
"""Two values that agree to this many decimals differ only by rounding."""


class _Intervals(NamedTuple):
    score: list[float]
    low: list[float]
    high: list[float]


class Scores:
    """One metric's adjusted scores."""

    def __init__(self, gathered: Gathered, solution: Solution) -> None:
        self._gathered = gathered
        self._solution = solution
        self._design = gathered.design
        self._metric = gathered.context.scored.metric
        self._scale = gathered.context.calibrated.scale
        self._runs = gathered.context.scored.runs
        self.basis = gathered.provenance(solution.linking.is_outlier)
        self._names = list(dict.fromkeys(scored.run.system for scored in self._runs))

        self._raws = np.array([scored.raw for scored in self._runs])
        gains = [observation.tilt_gain for observation in gathered.observations[: len(self._runs)]]
        self._run_shifts = -solution.effects[self._design.view[: len(self._runs)]] - gains
        values = solution.shares @ (self._link(self._raws) + self._run_shifts)
        # A system's score is reached from one of its raw scores, so that no shift leaves it exact.
        self._system_raws = self._raws[solution.shares.argmax(axis=1)]
        self._system_shifts = values - self._link(self._system_raws)

        self._ranking = sorted(
            range(len(self._names)),
            key=lambda system: (-round(values[system], _EQUAL_DIGITS), self._names[system]),
        )
        gaps = values[:, None] - values
        self._gaps = np.where(np.abs(gaps) < 10**-_EQUAL_DIGITS, 0, gaps)
        self._gap_margins = solution.difference_errors.margins()

    def runs(self) -> list[RunScore]:
        """In the order of their systems' ranks."""
        adjusted = self._intervals(self._raws, self._run_shifts, self._solution.run_errors)
        rows = []
        for row, scored in enumerate(self._runs):
            view = self._design.view[row]
            evidence = self._describe(view)
            if self._design.is_suspect[row]:
                evidence += "; suspect reference"
            if not self._design.may_link[row]:
                evidence += "; broken output"
            if self._solution.linking.is_outlier[row]:
                evidence += "; outlier"
            run = RunScore(
                system=scored.run.system,
                testset=scored.run.testset.name,
                metric=self._metric.name,
                raw=scored.raw,
                adjusted=adjusted.score[row],
                low=adjusted.low[row],
                high=adjusted.high[row],
                shift=adjusted.score[row] - scored.raw,
                evidence=evidence,
                segments=self._gathered.views[view].segments,
            )
            rows.append(run)
        places = {self._names[system]: place for place, system in enumerate(self._ranking)}
        return sorted(rows, key=lambda run: (places[run.system], run.testset))

    def systems(self) -> list[SystemScore]:
        """Best first."""
        errors = self._solution.system_errors
        adjusted = self._intervals(self._system_raws, self._system_shifts, errors)
        beats = self._gaps > self._gap_margins
        return [
            SystemScore(
                system=self._names[system],
                metric=self._metric.name,
                adjusted=adjusted.score[system],
                low=adjusted.low[system],
                high=adjusted.high[system],
                rank=1 + int((self._gaps[:, system] > 0).sum()),
                rank_low=1 + int(beats[:, system].sum()),
                rank_high=len(self._names) - int(beats[system].sum()),
            )
            for system in self._ranking
        ]

    def comparisons(self) -> list[Comparison]:
        """Every two systems, the better first. The test is on the metric's scale."""
        sign = self._metric.sign
        errors = self._solution.difference_errors
        leads = leads_in_points(
            self._scale,
            sign * self._moved(self._system_raws, self._system_shifts),
            self._solution.system_errors.margins(),
            self._gaps,
            self._gap_margins,
        )
        differences = (sign * leads.lead + 0.0).tolist()
        lows = np.minimum(sign * leads.low, sign * leads.high).tolist()
        highs = np.maximum(sign * leads.low, sign * leads.high).tolist()
        ps = p_values(self._gaps / np.maximum(errors.sd, 1e-150), errors.freedom).tolist()
        adviser = Adviser(self._design, self._solution)
        rows = []
        for a, b in combinations(self._ranking, 2):
            tie = lows[a][b] <= 0 <= highs[a][b]
            next_run = adviser.best_next_run(a, b) if tie else None
            comparison = Comparison(
                a=self._names[a],
                b=self._names[b],
                metric=self._metric.name,
                difference=differences[a][b],
                low=lows[a][b],
                high=highs[a][b],
                p=ps[a][b],
                tie=tie,
                next_system=self._names[next_run.system] if next_run else None,
                next_testset=self._gathered.views[next_run.view].testset.name if next_run else None,
            )
            rows.append(comparison)
        return rows

    def testsets(self, middling: float | None = None) -> list[TestSetShift]:
        """What each test set's effect adds to a `middling` raw score: by default, the median."""
        middling = float(np.median(self._raws)) if middling is None else middling
        sign = self._metric.sign
        shift_a_unit = -sign / float(self._scale.slope(sign * middling))
        moved = self._intervals(middling, -self._solution.effects, self._solution.effect_errors)
        rows = []
        for testset in self._gathered.context.scored.testsets:
            view = self._gathered.views.whole[testset]
            prior = self._gathered.priors[view]
            shift = TestSetShift(
                testset=testset.name,
                metric=self._metric.name,
                segments=len(testset),
                shift=moved.score[view] - middling,
                low=moved.low[view] - middling,
                high=moved.high[view] - middling,
                evidence=self._describe(view),
                anchors=self.basis.anchors[view],
                atlas=prior.measured.name if prior.measured and prior.measured.is_whole else None,
                aspects={name: shift_a_unit * effect for name, effect in prior.aspects.items()},
                segment_shifts=shift_a_unit * prior.segment_effects,
            )
            rows.append(shift)
        return sorted(rows, key=lambda shift: shift.testset)

    def _link(self, raws: Array) -> Array:
        return self._scale.link(self._metric.sign * raws)

    def _moved(self, raws: Array | float, shifts: Array) -> Array:
        sign = self._metric.sign
        # Adding 0 turns a negative zero into a plain one.
        return sign * self._scale.moved(sign * raws, shifts) + 0.0

    def _intervals(self, raws: Array | float, shifts: Array, errors: Errors) -> _Intervals:
        margins = errors.margins()
        worse = self._moved(raws, shifts - margins)
        better = self._moved(raws, shifts + margins)
        return _Intervals(
            score=self._moved(raws, shifts).tolist(),
            low=np.minimum(worse, better).tolist(),
            high=np.maximum(worse, better).tolist(),
        )

    def _describe(self, view: int) -> str:
        descriptions = dict.fromkeys(p.description for p in self.basis.by_view[view])
        return ", ".join(descriptions) or "none"
