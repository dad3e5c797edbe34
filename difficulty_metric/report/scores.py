"""Put a solution back into the metric's own units, as the rows of a leaderboard."""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array, median
from difficulty_metric.atlas.entries import FrozenRun, FrozenSystem
from difficulty_metric.equating.advice import Adviser
from difficulty_metric.equating.direct import direct_differences
from difficulty_metric.equating.multiplicity import CORRECTIONS, SIGNIFICANCE
from difficulty_metric.equating.solution import Solution
from difficulty_metric.equating.student import Errors, p_values
from difficulty_metric.evidence.gather import Gathered
from difficulty_metric.report.kept import Kept
from difficulty_metric.report.leads import leads_in_points
from difficulty_metric.report.ranks import rank_ranges
from difficulty_metric.report.rows import (
    Comparison,
    DirectComparison,
    RunScore,
    SystemScore,
    TestSetShift,
)

_EQUAL_DIGITS = 10
"""Two values that agree to this many decimals differ only by rounding."""


class _Intervals(NamedTuple):
    score: list[float]
    low: list[float]
    high: list[float]

    def keep(self, row: int, old: FrozenRun | FrozenSystem) -> None:
        self.score[row], self.low[row], self.high[row] = old.adjusted, old.low, old.high


class Scores:
    """One metric's adjusted scores."""

    def __init__(self, gathered: Gathered, solution: Solution, kept: Kept | None = None) -> None:
        self._kept = kept or Kept()
        self._gathered = gathered
        self._solution = solution
        self._design = gathered.design
        self._metric = gathered.context.scored.metric
        self._scale = gathered.context.calibrated.scale
        self._runs = gathered.context.scored.runs
        self._pair = str(gathered.context.scored.pair)
        self.basis = gathered.provenance(solution.linking.is_outlier)
        self._names = list(dict.fromkeys(scored.run.system for scored in self._runs))

        self._raws = np.array([scored.raw for scored in self._runs])
        gains: Array = np.array([o.tilt_gain for o in gathered.observations[: len(self._runs)]])
        self._run_shifts = -solution.effects[self._design.view[: len(self._runs)]] - gains
        values = solution.shares @ (self._link(self._raws) + self._run_shifts)
        for number, name in enumerate(self._names):
            if old := self._kept.systems.get(name):
                values[number] = self._link(np.array(old.adjusted))
        # A system's score is reached from one of its raw scores, so that no shift leaves it exact.
        self._system_raws = self._raws[solution.shares.argmax(axis=1)]
        self._system_shifts = values - self._link(self._system_raws)

        self._ranking = sorted(
            range(len(self._names)),
            key=lambda system: (-round(values.item(system), _EQUAL_DIGITS), self._names[system]),
        )
        gaps = values[:, None] - values
        self._gaps = np.where(np.abs(gaps) < 10**-_EQUAL_DIGITS, 0, gaps)
        self._gap_margins = solution.difference_errors.margins()

    def runs(self) -> list[RunScore]:
        """In the order of their systems' ranks."""
        adjusted = self._intervals(self._raws, self._run_shifts, self._solution.run_errors)
        for row, old in self._kept.runs.items():
            adjusted.keep(row, old)
        rows = []
        for row, scored in enumerate(self._runs):
            view = self._design.view[row]
            evidence = self._describe(view)
            if scored.run in self._gathered.trust.suspect:
                evidence += "; suspect reference"
            if self._design.is_broken[row]:
                evidence += "; broken output"
            if not scored.run.anchor:
                evidence += "; not an anchor"
            if self._solution.linking.is_outlier[row]:
                evidence += "; outlier"
            run = RunScore(
                system=scored.run.system,
                testset=scored.run.testset.name,
                metric=self._metric.name,
                pair=self._pair,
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

    def systems(self, comparisons: list[Comparison]) -> list[SystemScore]:
        """Best first, with the rank ranges that their comparisons give."""
        errors = self._solution.system_errors
        adjusted = self._intervals(self._system_raws, self._system_shifts, errors)
        for number, name in enumerate(self._names):
            if old := self._kept.systems.get(name):
                adjusted.keep(number, old)
        ranges = rank_ranges(self._names, comparisons)
        of_runs = self._design.system[: len(self._runs)]
        raws = (np.bincount(of_runs, self._raws) / np.bincount(of_runs)).tolist()
        return [
            SystemScore(
                system=self._names[system],
                metric=self._metric.name,
                pair=self._pair,
                raw=raws[system],
                adjusted=adjusted.score[system],
                low=adjusted.low[system],
                high=adjusted.high[system],
                rank=1 + int((self._gaps[:, system] > 0).sum()),
                rank_low=ranges[self._names[system]].low,
                rank_high=ranges[self._names[system]].high,
            )
            for system in self._ranking
        ]

    def comparisons(self, correction: str) -> list[Comparison]:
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
        direct = self._direct_comparisons()
        ordered = list(combinations(self._ranking, 2))
        corrected = CORRECTIONS[correction](np.array([ps[a][b] for a, b in ordered])).tolist()
        neighbours = set(pairwise(self._ranking))
        rows = []
        for (a, b), p_corrected in zip(ordered, corrected, strict=True):
            tie = lows[a][b] <= 0 <= highs[a][b]
            needs_advice = tie or ((a, b) in neighbours and p_corrected >= SIGNIFICANCE)
            next_run = adviser.best_next_run(a, b) if needs_advice else None
            comparison = Comparison(
                a=self._names[a],
                b=self._names[b],
                metric=self._metric.name,
                pair=self._pair,
                difference=differences[a][b],
                low=lows[a][b],
                high=highs[a][b],
                p=ps[a][b],
                p_corrected=p_corrected,
                freedom=errors.freedom.item(a, b),
                tie=tie,
                direct=direct.get((a, b)),
                next_system=self._names[next_run.system] if next_run else None,
                next_testset=self._gathered.views[next_run.view].testset.name if next_run else None,
            )
            rows.append(comparison)
        return rows

    def testsets(self, middling: float | None = None) -> list[TestSetShift]:
        """What each test set's effect adds to a `middling` raw score: by default, the median."""
        middling = float(median(self._raws)) if middling is None else middling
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
                pair=self._pair,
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

    def _direct_comparisons(self) -> dict[tuple[int, int], DirectComparison]:
        """For every two systems that share a test set, the better first."""
        points_a_unit = 1 / self._scale.slope(self._metric.sign * self._raws)
        direct = direct_differences(self._design, self._raws, points_a_unit)
        places = np.argsort(self._ranking)
        cells = np.nonzero((direct.views > 0) & (places[:, None] < places))
        differences = direct.differences[cells]
        errors = Errors(direct.errors.sd[cells], direct.errors.freedom[cells])
        ps = p_values(differences / np.maximum(errors.sd, 1e-150), errors.freedom)
        columns = (*cells, direct.views[cells], differences, errors.margins(), ps)
        return {
            (a, b): DirectComparison(
                testsets=int(count),
                difference=difference,
                low=difference - margin,
                high=difference + margin,
                p=p,
            )
            for a, b, count, difference, margin, p in zip(
                *(c.tolist() for c in columns), strict=True
            )
        }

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
