"""Whether scores from elsewhere are in their metric's units, and in each other's."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import Run
from difficulty_metric.scoring.definition import Definition, Units

LARGEST_FRACTION = 5.0
"""As a fraction, one segment's error rate can pass 1, but hardly this. As a percentage, some
segment of even a broken run does."""
SMALLEST_FRACTION = 0.02
"""A lower mean is a broken run in any units, and 100 times it would be one too."""
SMALLEST_PERCENTAGE = 10.0
"""From here to 100, a mean of a metric that ends near 1 can only have been multiplied by 100."""
LARGEST_MEAN_FRACTION = 1.5
"""A model that is trained to end at 1 overshoots on single segments, but no mean comes to this."""
NEIGHBOUR_RATIO = 20.0
"""Runs that lie this many times apart, with none between, differ in units and not in quality."""


@dataclass
class GivenScores:
    """The scores that runs come with, in the metric's units. A published score is a list of one."""

    by_run: dict[Run, Array]
    """NaN where a segment is unscored."""
    notes: list[str] = field(default_factory=list)

    def pooled(self) -> Array:
        """Every score of every run."""
        scores = np.concatenate(list(self.by_run.values()))
        return scores[~np.isnan(scores)]


def given_scores(runs: Sequence[Run], name: str, definition: Definition) -> GivenScores:
    """Convert what can only be in other units, and stop at what may be."""
    given = GivenScores({})
    for run in runs:
        if run.hypothesis is None:
            given.by_run[run] = np.array(run.scores or [run.score], dtype=float)
    if definition.units is Units.FRACTION:
        _convert_percentages(given, name)
    elif definition.units is Units.PERCENT:
        _refuse_fractions(given, name, definition)
        _refuse_short_scale(given, name, definition)
    elif definition.units is Units.UNKNOWN:
        _refuse_mixed_units(given, name)
    return given


def _mean(scores: Array) -> float:
    return float(np.nanmean(scores))


def _may_be_fraction(scores: Array) -> bool:
    size = abs(_mean(scores))
    return SMALLEST_FRACTION <= size <= 1 and bool(np.nanmax(abs(scores)) <= LARGEST_FRACTION)


def _convert_percentages(given: GivenScores, name: str) -> None:
    large = [run for run, s in given.by_run.items() if abs(_mean(s)) > LARGEST_MEAN_FRACTION]
    for run in large:
        mean = _mean(given.by_run[run])
        if not SMALLEST_PERCENTAGE <= mean <= 100:
            raise InputError(
                f"{run.origin}: {name} lies between about 0 and 1, not at {mean:.4g}. If it was "
                "multiplied by 100, divide it. If it is another metric, give it another name."
            )
        given.by_run[run] = given.by_run[run] / 100
    if large:
        others = f" and {len(large) - 1} more" if len(large) > 1 else ""
        given.notes.append(
            f"{name} lies between about 0 and 1, so it was divided by 100 for "
            f"{large[0].origin}{others}."
        )


def _refuse_fractions(given: GivenScores, name: str, definition: Definition) -> None:
    for run, scores in given.by_run.items():
        if not _may_be_fraction(scores):
            continue
        mean = _mean(scores)
        doubt = f"{run.origin}: {name} is out of 100, and {mean:.4g} looks like a fraction of 1."
        if run.score is None or not definition.can_be_under_one_percent:
            raise InputError(
                f"{doubt} Multiply it by 100. If it is right as it is, give the run's output, "
                "or give the metric another name."
            )
        if run.score != round(run.score, 1):
            raise InputError(
                f"{doubt} Multiply it by 100. If it is right as it is, "
                "round it to one decimal, as sacreBLEU prints it."
            )
        given.notes.append(f"{doubt} It is taken as it is. If it is one, multiply it by 100.")


def _refuse_short_scale(given: GivenScores, name: str, definition: Definition) -> None:
    """Ratings such as 1 to 5, beside ratings out of 100."""
    if not definition.usual_range:
        return
    lowest, _ = definition.usual_range
    short = [run for run, s in given.by_run.items() if 1 < _mean(s) <= np.nanmax(s) < lowest]
    usual = [run for run, s in given.by_run.items() if _mean(s) >= lowest]
    if short and usual:
        low, high = _mean(given.by_run[short[0]]), _mean(given.by_run[usual[0]])
        raise InputError(
            f"{name} is {low:.4g} for {short[0].origin}, and {high / low:.0f} times that for "
            f"{usual[0].origin}. Put both on the scale from 0 to 100."
        )


def _refuse_mixed_units(given: GivenScores, name: str) -> None:
    sizes = {run: abs(_mean(scores)) for run, scores in given.by_run.items()}
    fractions = [run for run, scores in given.by_run.items() if _may_be_fraction(scores)]
    above_one = [run for run, size in sizes.items() if size > LARGEST_MEAN_FRACTION]
    if not (fractions and above_one):
        return
    small = max(fractions, key=sizes.__getitem__)
    large = min(above_one, key=sizes.__getitem__)
    if sizes[large] >= NEIGHBOUR_RATIO * sizes[small]:
        raise InputError(
            f"{name} is {_mean(given.by_run[small]):.4g} for {small.origin} but "
            f"{_mean(given.by_run[large]):.4g} for {large.origin}. They seem to differ by a "
            "factor of 100: give all as fractions, or all as percentages."
        )
