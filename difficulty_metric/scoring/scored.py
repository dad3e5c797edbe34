"""The scoring stage: each run's statistics and raw score under one metric."""

from collections import ChainMap, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from difficulty_metric import forks, parallel
from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import Run, TestSet, testsets_of
from difficulty_metric.languages import Pair
from difficulty_metric.scoring import selection
from difficulty_metric.scoring.definition import Definition, Settings, Units
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.lookup import Wanted, make_metric
from difficulty_metric.scoring.metric import Metric, mean_statistics
from difficulty_metric.scoring.overlap import OverlapMetric
from difficulty_metric.scoring.signature import Signature
from difficulty_metric.scoring.units import GivenScores, given_scores
from difficulty_metric.scoring.word_breaks import check_word_breaks

_MANY_TESTSETS = 4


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
    definition: Definition
    notes: list[str] = field(default_factory=list)
    """What was assumed of the scores, or done to them."""
    settings: Settings = field(default_factory=dict)
    """Those that any run states, or was scored with."""

    @cached_property
    def testsets(self) -> list[TestSet]:
        return testsets_of(scored.run for scored in self.runs)

    @property
    def testsets_with_text(self) -> list[TestSet]:
        return [testset for testset in self.testsets if testset.has_text]

    @property
    def pair(self) -> Pair:
        return self.testsets[0].pair

    @property
    def have_references(self) -> bool:
        return all(testset.references for testset in self.testsets_with_text)

    @property
    def unusual_settings(self) -> str | None:
        """If the metric's settings, or those that runs state, are not calibrated, words for it."""
        for scored in self.runs:
            if written := scored.run.signature:
                settings = Signature.parse(written).settings
                if self.definition.unusual_settings(settings, self.pair):
                    return f"with the settings {written}"
        if self.definition.unusual_settings(self.definition.assumed_settings, self.pair):
            return "with these settings"
        return self.metric.unusual_settings

    def signature(self) -> str:
        """The metric's own signature, or what the runs state if none was scored here."""
        runs = [scored.run for scored in self.runs]
        for run in runs:
            if run.hypothesis:
                return self.metric.signature(run.testset)
        stated = sorted(run.signature for run in runs if run.signature)
        return "|".join([self.definition.name, *stated[:1]])


def score_runs(
    runs: Sequence[Run], wanted: Wanted, directions: Directions | None = None
) -> ScoredRuns:
    """Score every run that has the metric's scores, or an output to compute them from."""
    metric = make_metric(wanted, runs[0].testset.pair)
    definition = find_definition(metric.defined_as)
    runs = selection.select_runs(runs, metric, definition)
    metric = selection.metric_for(runs, metric)
    signatures = {run: selection.signature_of(run, metric) for run in runs}
    selection.check_same_settings(signatures, metric)
    definition = selection.stated_definition(signatures, definition)
    check_word_breaks(signatures, metric.name, definition)
    given = given_scores(runs, metric.name, definition)

    tables = _statistics(runs, metric, given)
    raws = {run: metric.score(table.sum(axis=0)) for run, table in tables.items()}
    raws |= {run: float(given.by_run[run][0]) for run in runs if run not in tables}
    scored = [ScoredRun(run, raws[run], tables.get(run)) for run in runs]
    stated = [signature.settings for signature in signatures.values() if signature]
    result = ScoredRuns(metric, scored, definition, given.notes, dict(ChainMap(*map(dict, stated))))
    if definition.named_settings and not metric.can_compute:
        result.notes.append(
            f"{metric.name} is the mean of the given segment scores, which is not sacreBLEU's "
            "corpus score. Without those scores, it is computed from the outputs."
        )
    if isinstance(wanted, str) and not metric.can_compute:
        _set_direction(result, directions or Directions())
    if given.by_run:
        _tell_from_namesake(result, given)
    if definition.units is Units.FRACTION and not all(0 <= raw <= 1 for raw in raws.values()):
        # A regression model can pass the range that it was trained on, and then has none.
        result.definition = replace(result.definition, limits=(None, None))
    selection.check_limits(raws, metric, result.definition)
    return result


def _set_direction(scored: ScoredRuns, directions: Directions) -> None:
    metric = scored.metric
    raws = [run.raw for run in scored.runs]
    metric.higher_is_better = directions.higher_is_better(metric.name, scored.definition, raws)
    scored.notes += directions.notes(metric.name, scored.definition)


def _tell_from_namesake(scored: ScoredRuns, given: GivenScores) -> None:
    """Take the scores as another metric's of the same name, if they cannot be this one's."""
    other = scored.definition.namesake(scored.metric.sign * given.pooled())
    if not other:
        return
    finding = f"These {scored.metric.name} scores look like {other}, not {scored.definition.name}"
    if len(given.by_run) < len(scored.runs):
        raise InputError(f"{finding}, which is computed for the outputs. Name them {other}.")
    scored.notes.append(f"{finding}, and are taken as that.")
    scored.definition = find_definition(other)


def _statistics(runs: Sequence[Run], metric: Metric, given: GivenScores) -> dict[Run, Array]:
    """The tables of all runs but published numbers. A test set's outputs are counted together."""
    tables = {run: mean_statistics(given.by_run[run].tolist()) for run in runs if run.scores}
    outputs_by_testset: dict[TestSet, dict[Run, Sequence[str]]] = defaultdict(dict)
    for run in runs:
        if run.hypothesis is not None:
            outputs_by_testset[run.testset][run] = run.hypothesis
    jobs = [(testset, list(outputs.values())) for testset, outputs in outputs_by_testset.items()]
    by_testset = _statistics_by_testset(metric, jobs)
    for outputs, computed in zip(outputs_by_testset.values(), by_testset, strict=True):
        tables.update(zip(outputs, computed, strict=True))
    return tables


def _statistics_by_testset(
    metric: Metric, jobs: Sequence[tuple[TestSet, Sequence[Sequence[str]]]]
) -> list[list[Array]]:
    """Many short test sets share one set of forks, which costs less than a set for each."""
    if isinstance(metric, OverlapMetric) and len(jobs) >= _MANY_TESTSETS:
        characters = [metric.weights(testset).sum() * len(outputs) for testset, outputs in jobs]
        if parallel.suits_forks(*(count * metric.seconds_a_character for count in characters)):
            return forks.in_shares(metric.statistics, jobs, fork_count=forks.usable_cores())()
    return [metric.statistics(*job) for job in jobs]
