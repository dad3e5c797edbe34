"""The scoring stage: each run's statistics and raw score under one metric."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from difficulty_metric.arrays import Array
from difficulty_metric.inputs.runs import Run, TestSet, testsets_of
from difficulty_metric.languages import Pair
from difficulty_metric.scoring import selection
from difficulty_metric.scoring.definition import Definition
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.lookup import make_metric
from difficulty_metric.scoring.metric import Metric, mean_statistics


@dataclass(eq=False)
class ScoredRun:
    """A run under one metric. A published number has no table of statistics."""

    run: Run
    raw: float
    table: Array | None


@dataclass
class ScoredRuns:
    """Runs of one language pair under one metric."""

    metric: Metric
    runs: list[ScoredRun]

    @cached_property
    def definition(self) -> Definition:
        return find_definition(self.metric.defined_as)

    @cached_property
    def testsets(self) -> list[TestSet]:
        return testsets_of(scored.run for scored in self.runs)

    @property
    def pair(self) -> Pair:
        return self.testsets[0].pair

    @property
    def have_references(self) -> bool:
        return all(testset.references for testset in self.testsets)

    def signature(self) -> str:
        """The metric's own signature, or what the runs state if none was scored here."""
        runs = [scored.run for scored in self.runs]
        for run in runs:
            if run.hypothesis:
                return self.metric.signature(run.testset)
        stated = sorted(run.signature for run in runs if run.signature)
        return "|".join([self.definition.name, *stated[:1]])


def score_runs(
    runs: Sequence[Run], wanted: str | Metric, directions: Directions | None = None
) -> ScoredRuns:
    """Score every run that has the metric's scores, or an output to compute them from."""
    metric = make_metric(wanted, runs[0].testset.pair) if isinstance(wanted, str) else wanted
    definition = find_definition(metric.defined_as)
    runs = selection.select_runs(runs, metric, definition)
    metric = selection.metric_for(runs, metric)
    signatures = {run: selection.signature_of(run, metric) for run in runs}
    selection.check_same_settings(signatures, metric)
    selection.check_limits(runs, metric, definition)

    tables = _statistics(runs, metric)
    scored = []
    for run in runs:
        raw = metric.score(tables[run].sum(axis=0)) if run.score is None else run.score
        scored.append(ScoredRun(run, raw, tables.get(run)))
    if isinstance(wanted, str) and not metric.can_compute:
        directions = directions or Directions()
        raws = [run.raw for run in scored]
        metric.higher_is_better = directions.higher_is_better(metric.name, definition, raws)
    return ScoredRuns(metric, scored)


def _statistics(runs: Sequence[Run], metric: Metric) -> dict[Run, Array]:
    """The tables of all runs but published numbers. A test set's outputs are counted together."""
    tables = {run: mean_statistics(run.scores) for run in runs if run.scores}
    outputs_by_testset: dict[TestSet, dict[Run, Sequence[str]]] = defaultdict(dict)
    for run in runs:
        if run.hypothesis is not None:
            outputs_by_testset[run.testset][run] = run.hypothesis
    for testset, outputs in outputs_by_testset.items():
        computed = metric.statistics(testset, list(outputs.values()))
        tables.update(zip(outputs, computed, strict=True))
    return tables
