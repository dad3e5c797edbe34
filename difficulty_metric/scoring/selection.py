"""Which runs a metric is for, and whether their scores can be compared."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from difficulty_metric.errors import InputError, NotForThisPair
from difficulty_metric.inputs.runs import Run
from difficulty_metric.scoring.definition import Definition, Kind
from difficulty_metric.scoring.definitions import find_definition, same_metric
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.signature import Signature, is_same_value

LIMIT_TOLERANCE = 0.001
"""A mean of perfect scores can pass a limit by rounding."""


def select_runs(runs: Sequence[Run], metric: Metric, definition: Definition) -> list[Run]:
    """Every run that has the metric's scores, or an output to compute them from."""
    stated = {run.metric for run in runs if run.metric}
    matching = {s for s in stated if same_metric(s, metric.name) or same_metric(s, definition.name)}
    named = [run for run in runs if run.metric in matching]
    outputs = [run for run in runs if not run.metric]
    has_segment_scores = any(run.scores for run in named)
    if named and (not metric.can_compute or (definition.named_settings and has_segment_scores)):
        outputs = []
    elif named and definition.make is None:
        # A model is slow or may be missing, so scores from elsewhere stand in for running it.
        have_scores = {(run.system, run.testset) for run in named}
        outputs = [run for run in outputs if (run.system, run.testset) not in have_scores]
    if not outputs and not named:
        raise NotForThisPair(
            f"No run has an output, or scores of {metric.name}. "
            f"They have: {', '.join(sorted(stated))}."
        )
    _refuse_duplicates(outputs + named, metric)
    return outputs + named


def _refuse_duplicates(runs: Sequence[Run], metric: Metric) -> None:
    seen: dict[tuple[str, str], Run] = {}
    for run in runs:
        if first := seen.get((run.system, run.testset.name)):
            raise InputError(
                f"{run.system} has two runs of {metric.name} on {run.testset.name} "
                f"({first.origin}; {run.origin}). Remove one, or give it another system name."
            )
        seen[run.system, run.testset.name] = run


def metric_for(runs: Sequence[Run], metric: Metric) -> Metric:
    """The metric itself or, where runs come with segment scores, the mean of those."""
    if not any(run.scores for run in runs):
        return metric
    mean = metric.as_mean()
    for run in runs:
        if mean is not metric and not run.scores:
            raise InputError(
                f"{run.origin} has a corpus {metric.name}, and others a mean of segment scores. "
                "The two cannot be compared: give outputs for all, or segment scores for all."
            )
    return mean


def signature_of(run: Run, metric: Metric) -> Signature | None:
    """The settings of a run's score: stated, computed here, or assumed."""
    if run.hypothesis is None:
        written = run.signature or metric.assumed_signature(run.testset)
    elif metric.needs_reference and not run.testset.references:
        raise InputError(f"{run.origin}: {metric.name} needs a reference.")
    else:
        written = run.signature or metric.signature(run.testset)
    return _with_named_settings(Signature.parse(written) if written else None, run, metric)


def _with_named_settings(signature: Signature | None, run: Run, metric: Metric) -> Signature | None:
    """With what the metric's name adds. A signature that contradicts the name is refused."""
    definition = find_definition(metric.defined_as)
    if not definition.named_settings:
        return signature
    signature = signature or Signature(definition.name, {})
    stated = signature.settings
    for key, allowed in definition.named_settings.items():
        if key in stated and not any(map(partial(is_same_value, stated[key]), allowed)):
            raise InputError(
                f"{run.origin}: {metric.name} means {key}:{allowed[0]}, but the signature has "
                f"{key}:{stated[key]}. Correct the metric's name or the signature."
            )
    return Signature(signature.written, {**definition.assumed_settings, **stated})


def check_same_settings(signatures: Mapping[Run, Signature | None], metric: Metric) -> None:
    """Stop if two runs state different values for a setting."""
    first_seen: dict[str, tuple[str, Run]] = {}
    for run, signature in signatures.items():
        if signature is None:
            continue
        for key, value in signature.settings.items():
            expected, other = first_seen.setdefault(key, (value, run))
            if not is_same_setting(key, value, expected):
                raise InputError(
                    f"{metric.name} has {key}:{expected} for {other.origin} but {key}:{value} for "
                    f"{run.origin}. Scores with different settings cannot be compared."
                )


def is_same_setting(key: str, value: str, other: str) -> bool:
    return same_metric(value, other) if key == "model" else is_same_value(value, other)


def stated_definition(signatures: Mapping[Run, Signature | None], named: Definition) -> Definition:
    """The known model that the signatures state, or else what the metric's name stands for."""
    for run, signature in signatures.items():
        if run.signature and signature and "model" in signature.settings:
            stated = find_definition(signature.settings["model"])
            if stated.kind is not Kind.UNKNOWN:
                return stated
    return named


def check_limits(raws: Mapping[Run, float], metric: Metric, definition: Definition) -> None:
    """Stop at a score that the metric cannot give."""
    low, high = definition.limits
    usual_low, usual_high = definition.usual_range or (np.inf, -np.inf)
    lowest = -np.inf if low is None else min(low, usual_low) - LIMIT_TOLERANCE
    highest = np.inf if high is None else max(high, usual_high) + LIMIT_TOLERANCE
    for run, raw in raws.items():
        if not lowest <= metric.sign * raw <= highest:
            ends = sorted(metric.sign * end for end in definition.limits if end is not None)
            side = "up" if (low is None) != metric.higher_is_better else "down"
            span = f"from {ends[0]} {side}"
            if len(ends) == 2:
                span = f"between {ends[0]} and {ends[1]}"
            raise InputError(
                f"{run.origin}: {metric.name} lies {span}, not {raw:.6g}. "
                "If these scores are of another kind, give the metric another name."
            )
