"""From scored runs to a design: which segments each run covers, and which it shares."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.equating.design import Design, Sampling
from difficulty_metric.equating.intervals import small_sample_factor
from difficulty_metric.estimators.calibration import ProbeFit
from difficulty_metric.estimators.priors import Predictor, Prior
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.registry import Scored
from difficulty_metric.storage import digest

FEWEST_UNITS = 5
_FEWEST_SHARED, _LEAST_OVERLAP, _MOST_BRIDGES = 10, 0.05, 400
_WEAK_SHARE, _LOOSEST = 0.6, 20.0


@dataclass(eq=False)
class View:
    """Some lines of a test set. `segments` numbers them so that equal ones match across sets."""

    testset: TestSet
    lines: Array
    segments: Array
    weights: Array
    prior: Prior

    @cached_property
    def documents(self) -> Array | None:
        """Each line's document, if there are enough of them to estimate a variance from."""
        if self.testset.documents is None:
            return None
        labels = numbered(self.testset.documents)[self.lines]
        return (
            labels if effective_count(np.bincount(labels, self.weights)) >= FEWEST_UNITS else None
        )


@dataclass(eq=False)
class Observation:
    """A run on a view. A bridge is a run scored again on the segments that it shares."""

    scored: Scored
    view: int
    raw: float
    table: Array | None
    trusted: bool = True
    bridge: bool = False
    probe: ProbeFit | None = None


def effective_count(weights: Array) -> float:
    """How many equal units would give the precision that these weights give."""
    return float(weights.sum() ** 2 / (weights @ weights))


@dataclass
class Layout:
    """Views and observations, in an order that depends on the texts and not on names."""

    metric: Metric
    predictor: Predictor
    views: list[View] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    whole: dict[TestSet, int] = field(default_factory=dict)
    """The view of each entire test set."""
    _numbers: dict[tuple[object, ...], int] = field(default_factory=dict)
    _known: dict[tuple[str, bytes], int] = field(default_factory=dict)

    def add_testsets(self, testsets: Sequence[TestSet]) -> None:
        def order(testset: TestSet) -> tuple[bool, str]:
            documents = numbered(testset.documents or []).astype(str).tolist()
            return not documents, digest(testset.key, documents)

        for testset in sorted(testsets, key=order):
            seen, segments = Counter[tuple[str, ...]](), []
            for texts in zip(testset.source, *testset.references, strict=True):
                seen[texts] += 1
                segments.append(self._numbers.setdefault((texts, seen[texts]), len(self._numbers)))
            weights = self.metric.weights(testset)
            prior = self.predictor.prior(self.predictor.aspects(testset), weights)
            self.whole[testset] = len(self.views)
            lines = np.arange(len(testset))
            self.views.append(View(testset, lines, np.array(segments), weights, prior))

    def add_runs(self, runs: Sequence[tuple[Scored, bool, ProbeFit | None]]) -> None:
        """Add runs, each with whether it may be an anchor and, for a probe, its fit."""
        masks = [
            np.ones(len(s.run.testset), bool) if s.table is None else self.metric.scored(s.table)
            for s, _, _ in runs
        ]
        wanted = [(self.whole[s.run.testset], m) for (s, _, _), m in zip(runs, masks, strict=True)]
        for view, mask in sorted(wanted, key=lambda item: (item[0], item[1].tobytes())):
            self._part(view, mask)
        for (scored, trusted, probe), (view, mask) in zip(runs, wanted, strict=True):
            table = None if scored.table is None else scored.table[mask]
            self.observations.append(
                Observation(scored, self._part(view, mask), scored.raw, table, trusted, probe=probe)
            )

    def add_bridges(self) -> None:
        """Where two views share some segments, score the runs of both on just those."""
        runs: dict[int, list[Observation]] = {}
        for observation in self.observations:
            if observation.table is not None:
                runs.setdefault(observation.view, []).append(observation)
        overlap = np.triu(self.overlap(), 1)
        pairs = [
            (-round(overlap[a, b], 9), a, b)
            for a, b in np.argwhere(overlap >= _LEAST_OVERLAP).tolist()
            if a in runs and b in runs
        ]
        added = set()
        for _, a, b in sorted(pairs)[:_MOST_BRIDGES]:
            shared, *places = np.intersect1d(
                self.views[a].segments, self.views[b].segments, return_indices=True
            )
            if len(shared) < _FEWEST_SHARED:
                continue
            bridge = self._part(a, np.isin(self.views[a].segments, shared))
            aligned = np.searchsorted(shared, self.views[bridge].segments)
            for view, rows in zip((a, b), places, strict=True):
                for run in runs[view] if len(shared) < len(self.views[view].lines) else ():
                    if run.table is not None and (run, bridge) not in added:
                        added.add((run, bridge))
                        table = run.table[rows[aligned]]
                        raw = self.metric.score(table.sum(axis=0))
                        self.observations.append(
                            Observation(
                                run.scored, bridge, raw, table, run.trusted, True, run.probe
                            )
                        )

    def overlap(self, units: Array | None = None) -> Array:
        """sum sqrt(p q), where p and q are a segment's or a unit's share of two views' weights."""
        found = [
            np.unique(v.segments if units is None else units[v.segments], return_inverse=True)
            for v in self.views
        ]
        shared = np.bincount(np.concatenate([own for own, _ in found])) > 1
        columns, roots = np.cumsum(shared) - 1, np.zeros((len(self.views), shared.sum()))
        for row, view, (own, labels) in zip(roots, self.views, found, strict=True):
            shares = np.bincount(labels, view.weights / view.weights.sum())
            row[columns[own[shared[own]]]] = np.sqrt(shares[shared[own]])
        overlap: Array = roots @ roots.T
        np.fill_diagonal(overlap, 1)
        return overlap

    def design(self, systems: Array) -> Design:
        """The design in which observation i is by system number systems[i]."""
        scale, noise, found = self.predictor.scale, self.predictor.noise, self.observations
        views = np.array([observation.view for observation in found])
        raws = self.metric.sign * np.array([observation.raw for observation in found])
        slopes = np.array([o.probe.slope if o.probe else 1.0 for o in found])
        effects = np.array([view.prior.effect for view in self.views])
        counts = np.array([effective_count(view.weights) for view in self.views])
        usual = noise.segment**2 / counts
        # Without documents, sampling by segment misses what the segments of a document share.
        hidden = usual * (noise.clustering - 1) * [view.documents is None for view in self.views]
        measured = np.array([o.table is not None and counts[o.view] >= FEWEST_UNITS for o in found])
        looseness = self._looseness(systems, raws)
        factors = self.metric.sign * slopes * scale.slope(raws)
        units = self._units()
        return Design(
            system=systems,
            view=views,
            value=slopes * scale.link(raws) - effects[views],
            trusted=np.array([observation.trusted for observation in found]),
            assumed=np.where(measured, 0, usual[views] * looseness[systems] ** 2),
            looseness=looseness,
            overlap=self.overlap(),
            kinship=self.overlap(units),
            error=np.sqrt([view.prior.error**2 for view in self.views] + noise.common * hidden),
            interaction=np.sqrt(noise.interaction**2 + (1 - noise.common) * hidden),
            doubt=noise.doubt,
            usual_variance=usual,
            sampling=[
                self._sampling(view, units, np.flatnonzero(views == number), factors, measured)
                for number, view in enumerate(self.views)
            ],
            common=noise.common,
        )

    def _part(self, number: int, mask: Array) -> int:
        """The view made of the masked lines of another, added if it is new."""
        view = self.views[number]
        if mask.all():
            return number
        key = view.testset.key, view.lines[mask].tobytes()
        if key not in self._known:
            lines, weights = view.lines[mask], view.weights[mask]
            aspects = {
                n: values[lines] for n, values in self.predictor.aspects(view.testset).items()
            }
            prior = self.predictor.prior(aspects, weights)
            self._known[key] = len(self.views)
            self.views.append(View(view.testset, lines, view.segments[mask], weights, prior))
        return self._known[key]

    def _looseness(self, systems: Array, raws: Array) -> Array:
        """On a ratio scale a very weak system's scores wander, so it is a poor anchor."""
        noise, looseness = self.predictor.noise, np.ones(systems.max() + 1)
        if self.predictor.scale.kind == "ratio":
            weakness = _WEAK_SHARE * noise.typical / np.maximum(raws, 1e-9)
            np.maximum.at(looseness, systems, weakness.clip(1, _LOOSEST))
        for system, observation in zip(systems, self.observations, strict=True):
            if observation.probe:
                looseness[system] = observation.probe.error / noise.interaction
        return looseness

    def _units(self) -> Array:
        """For each segment, the number of the unit that is resampled: its document, or itself."""
        units = np.full(len(self._numbers), -1)
        for number in sorted(self.whole.values()):
            view = self.views[number]
            labels = np.arange(len(view.lines)) if view.documents is None else view.documents
            new = units[view.segments] < 0
            units[view.segments[new]] = units.max() + 1 + labels[new]
        return units

    def _sampling(
        self, view: View, units: Array, rows: Array, factors: Array, measured: Array
    ) -> Sampling:
        own, labels = np.unique(units[view.segments], return_inverse=True)
        count = effective_count(np.bincount(labels, view.weights))
        widen = small_sample_factor(max(count, FEWEST_UNITS))
        shares = view.weights / view.weights.sum()
        prior = np.bincount(labels, shares * (view.prior.segments - shares @ view.prior.segments))
        runs = np.tile(prior, (len(rows), 1))
        for place, row in enumerate(rows):
            if measured[row] and (table := self.observations[row].table) is not None:
                runs[place] = np.bincount(labels, influence(self.metric, table)) * factors[row]
        return Sampling(own, widen * runs, widen * prior)
