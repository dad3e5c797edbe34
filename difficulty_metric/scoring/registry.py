"""From a metric's name and some runs to each run's statistics."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.families import family_name, is_penalty
from difficulty_metric.scoring.metric import MeanMetric, Metric, mean_statistics
from difficulty_metric.scoring.overlap import Bleu, Chrf, OverlapMetric, Ter

OVERLAP: dict[str, type[OverlapMetric]] = {"bleu": Bleu, "chrf": Chrf, "ter": Ter}
_PLUGINS = "difficulty_metric.metrics"
_UNCOMPARED = {"version", "v", "bs", "ar", "seed", "rs", "test", "t", "lang", "l"}
_SHORT = {"#": "nrefs", "c": "case", "e": "eff"}


@dataclass(eq=False)
class Scored:
    """A run under one metric. A published number has no table."""

    run: Run
    raw: float
    table: Array | None


@dataclass(frozen=True)
class Directions:
    """What the user says of metrics whose direction their name does not tell."""

    lower: Collection[str] = ()
    higher: Collection[str] = ()
    fitted_lower: Collection[str] = ()
    """What a calibration remembers, for where the user says nothing."""


def default_metrics(runs: Sequence[Run]) -> list[str]:
    """BLEU and chrF if there are outputs to score, and every metric that a run names."""
    scorable = any(run.hypothesis and run.testset.references and not run.metric for run in runs)
    names = ["bleu", "chrf"] * scorable + sorted({run.metric for run in runs if run.metric})
    if not names:
        raise InputError("BLEU and chrF need a reference. Add one, or choose a metric with -m.")
    return list({family_name(name): name for name in reversed(names)}.values())[::-1]


def make_metric(name: str, pair: Pair) -> Metric:
    """A built-in metric, or one that a package adds. 'NAME:ARGUMENT' passes it an argument."""
    if (family := family_name(name)) in OVERLAP:
        return OVERLAP[family].standard(pair)
    from importlib.metadata import entry_points

    key, _, argument = name.partition(":")
    for point in entry_points(group=_PLUGINS, name=key.lower()):
        metric: Metric = point.load()(pair, argument or None)
        return metric
    return MeanMetric(name)


def score_runs(
    runs: Sequence[Run], wanted: str | Metric, pair: Pair, directions: Directions | None = None
) -> tuple[Metric, list[Scored]]:
    """The metric, and every run that has its scores or an output to compute them from."""
    metric = make_metric(wanted, pair) if isinstance(wanted, str) else wanted
    chosen = _choose(runs, metric)
    given = [run for run in chosen if run.hypothesis is None]
    if any(run.scores for run in given) and isinstance(metric, OverlapMetric):
        if other := next((run for run in chosen if not run.scores), None):
            raise InputError(
                f"{other.origin} has a corpus {metric.name}, and others a mean of segment scores. "
                "The two cannot be compared: give outputs for all, or segment scores for all."
            )
        metric = MeanMetric(metric.name, metric.higher_is_better)
    if any(run.scores for run in given) and not isinstance(metric, MeanMetric):
        raise InputError(f"{metric.name} is not a mean of segment scores: give it outputs.")
    _check_settings(chosen, metric)
    for run in given if metric.name in OVERLAP else ():
        if run.score is not None and (run.score < 0 or (run.score > 100 and metric.name != "ter")):
            raise InputError(
                f"{run.origin}: {metric.name} lies between 0 and 100, not {run.score}."
            )
    tables = _compute([run for run in chosen if run.hypothesis is not None], metric)
    tables |= {run: mean_statistics(run.scores) for run in given if run.scores}
    scored = [
        Scored(run, metric.score(tables[run].sum(axis=0)), tables[run])
        if run.score is None
        else Scored(run, run.score, None)
        for run in chosen
    ]
    if type(metric) is MeanMetric and isinstance(wanted, str):
        metric.higher_is_better = _direction(metric, scored, directions or Directions())
    return metric, scored


def _choose(runs: Sequence[Run], metric: Metric) -> list[Run]:
    names = {family_name(metric.name), metric.family}
    named = [run for run in runs if run.metric and family_name(run.metric) in names]
    outputs = [run for run in runs if not run.metric]
    if named and not isinstance(metric, OverlapMetric):
        # Scores that were computed elsewhere stand in for computing them here.
        done = {(run.system, run.testset.name) for run in named}
        outputs = [run for run in outputs if (run.system, run.testset.name) not in done]
        outputs = [] if type(metric) is MeanMetric else outputs
    if not named + outputs:
        known = ", ".join(sorted({run.metric for run in runs if run.metric}))
        raise InputError(f"No run has an output, or scores of {metric.name}. They have: {known}.")
    seen: dict[tuple[str, str], Run] = {}
    for run in outputs + named:
        if first := seen.get((run.system, run.testset.name)):
            raise InputError(
                f"{run.system} has two runs of {metric.name} on {run.testset.name} "
                f"({first.origin}; {run.origin}). Remove one, or give it another system name."
            )
        seen[run.system, run.testset.name] = run
    return list(seen.values())


def _settings(signature: str) -> dict[str, str]:
    fields = [field.strip().lower().partition(":") for field in signature.split("|")]
    settings = {_SHORT.get(k, k): value for k, _, value in fields if value and k not in _UNCOMPARED}
    return settings or {"model": signature}


def _check_settings(runs: Iterable[Run], metric: Metric) -> None:
    first: dict[str, tuple[str, Run]] = {}
    for run in runs:
        if metric.needs_reference and not run.testset.references and run.hypothesis is not None:
            raise InputError(f"{run.origin}: {metric.name} needs a reference.")
        own = metric.signature(run.testset) if run.hypothesis is not None else None
        if isinstance(metric, OverlapMetric) and run.testset.references:
            own = metric.signature(run.testset)
        for key, value in (_settings(s) if (s := run.signature or own) else {}).items():
            expected, other = first.setdefault(key, (value, run))
            if value != expected:
                raise InputError(
                    f"{metric.name} has {key}:{expected} for {other.origin} but {key}:{value} for "
                    f"{run.origin}. Scores with different settings cannot be compared."
                )


def _compute(runs: Sequence[Run], metric: Metric) -> dict[Run, Array]:
    by_testset: dict[TestSet, list[Run]] = defaultdict(list)
    for run in runs:
        by_testset[run.testset].append(run)
    tables: dict[Run, Array] = {}
    for testset, members in by_testset.items():
        found = metric.statistics(testset, [run.hypothesis or [] for run in members])
        tables.update(zip(members, found, strict=True))
    return tables


def _direction(metric: Metric, scored: Sequence[Scored], directions: Directions) -> bool:
    """Whether higher is better. A count of errors is told from a negated one by its sign."""
    family = family_name(metric.name)
    for stated, names in ((False, directions.lower), (True, directions.higher)):
        if family in map(family_name, names):
            return stated
    if family != "ter" and not is_penalty(family):
        return family not in directions.fitted_lower
    raws = [item.raw for item in scored]
    if min(raws) < -0.5 and max(raws) > 0.5:
        raise InputError(f"Some runs' {metric.name} is negated and others' is not. Use one sign.")
    if family != "ter" and fmean(raws) > 25:
        raise InputError(
            f"{metric.name} averages {fmean(raws):.0f}, too high for a count of errors. "
            f"Say which way it points: --higher-is-better or --lower-is-better {metric.name}."
        )
    return fmean(raws) < 0
