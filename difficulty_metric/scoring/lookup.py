"""From the names that a user gives, or leaves out, to metrics."""

from collections.abc import Sequence

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import Run
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.metric import MeanMetric, Metric

_PLUGINS = "difficulty_metric.metrics"
_FOR_OUTPUTS = ["bleu", "chrf"]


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


def make_metric(name: str, pair: Pair) -> Metric:
    """A built-in metric, or one that a package adds. 'NAME:ARGUMENT' passes it an argument."""
    if make := find_definition(name).make:
        return make(pair)
    from importlib.metadata import entry_points

    plugin, _, argument = name.partition(":")
    for point in entry_points(group=_PLUGINS, name=plugin.lower()):
        metric: Metric = point.load()(pair, argument or None)
        return metric
    return MeanMetric(name)
