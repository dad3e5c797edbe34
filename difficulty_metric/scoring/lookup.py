"""From the names that a user gives, or leaves out, to metrics."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from sacrebleu.metrics.base import Metric as SacreMetric

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import Run
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.definition import Tool
from difficulty_metric.scoring.definitions import DEFINITIONS, find_definition
from difficulty_metric.scoring.metric import MeanMetric, Metric

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_PLUGINS = "difficulty_metric.metrics"
_FOR_OUTPUTS = ["bleu", "chrf"]

Wanted: TypeAlias = str | Metric | SacreMetric
"""A metric as a user gives it: its name, a `Metric`, or one of sacreBLEU's metric objects."""


def metric_name(wanted: Wanted) -> str:
    """What results call the metric."""
    if isinstance(wanted, str):
        return wanted
    if isinstance(wanted, Metric):
        return wanted.name
    name, _ = _find_tool(wanted)
    return name


def wanted_metrics(metrics: Wanted | Sequence[Wanted] | None, runs: Sequence[Run]) -> list[Wanted]:
    """One metric or several as a list, each once; for none, the runs' default metrics."""
    if metrics is None:
        metrics = []
    is_one = isinstance(metrics, str) or not isinstance(metrics, Iterable)
    listed: list[Wanted] = [metrics] if is_one else list(metrics)  # type: ignore[arg-type, list-item]
    by_name: dict[str, Wanted] = {}
    for wanted in listed or default_metrics(runs):
        name = metric_name(wanted)
        if by_name.setdefault(name, wanted) != wanted:
            raise InputError(
                f"Two of the metrics are called {name}. Give them as names with their settings, "
                "such as 'bleu:tok=intl' or 'chrf++', or make a leaderboard for each."
            )
    return list(by_name.values())


def default_metrics(runs: Sequence[Run]) -> list[str]:
    """BLEU and chrF if there are outputs to score, and every metric that a run names."""
    names = sorted({run.metric for run in runs if run.metric})
    if any(run.hypothesis and run.testset.references and not run.metric for run in runs):
        names = _FOR_OUTPUTS + names
    if not names:
        raise InputError("BLEU and chrF need a reference. Add one, or choose a metric with -m.")
    first_spellings: dict[str, str] = {}
    for name in names:
        first_spellings.setdefault(find_definition(name).name, name)
    return list(first_spellings.values())


def make_metric(wanted: Wanted, pair: Pair) -> Metric:
    """The metric for a language pair, however it is given."""
    if isinstance(wanted, str):
        return _named_metric(wanted, pair)
    if isinstance(wanted, Metric):
        return wanted
    _, tool = _find_tool(wanted)
    # A subclass, such as an adjusted metric, stands for the plain one with its settings.
    plain: SacreMetric = object.__new__(tool.kind)
    vars(plain).update(vars(wanted))
    return tool.wrap(plain, pair)


def _find_tool(wanted: object) -> tuple[str, Tool]:
    for definition in DEFINITIONS:
        if definition.tool and isinstance(wanted, definition.tool.kind):
            return definition.name, definition.tool
    raise InputError(
        f"{wanted!r:.60} is not a metric. Give a name such as 'chrf', "
        "a sacreBLEU object such as CHRF(), or a Metric."
    )


def _named_metric(name: str, pair: Pair) -> Metric:
    """A built-in metric, or one that a package adds. 'NAME:ARGUMENT' passes it an argument."""
    definition = find_definition(name)
    if definition.make:
        return definition.make(pair)
    if tool := definition.tool:
        configured = tool.wrap(tool.build(pair.target, definition.assumed_settings), pair)
        configured.name = definition.name
        return configured
    plugin, _, argument = name.partition(":")
    for point in _plugins().select(name=plugin.lower()):
        metric: Metric = point.load()(pair, argument or None)
        return metric
    return MeanMetric(name)


@cache
def _plugins() -> "EntryPoints":
    """Finding them reads a file of every installed package."""
    from importlib.metadata import entry_points

    return entry_points(group=_PLUGINS)
