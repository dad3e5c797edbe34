"""Where the marks of the page's plots go. The browser draws them, in a column of each table."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from difficulty_metric.posteditese.result import INDICATORS, Measurement, PostEditese
from difficulty_metric.report.page_views import View
from difficulty_metric.report.rows import TestSetShift
from difficulty_metric.results import Table

_MOST_TICKS = 6
_MARGIN = 0.04
_SEGMENT_QUANTILES = (0.1, 0.9)


@dataclass(frozen=True)
class Axis:
    """A range of values, laid over the width of a column."""

    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float | None]) -> "Axis":
        known = [value for value in values if value is not None] or [0.0]
        margin = _MARGIN * (max(known) - min(known)) or 1.0
        return cls(min(known) - margin, max(known) + margin)

    def place(self, value: float) -> str:
        """How far along a value lies.

        >>> Axis(10, 30).place(15)
        '25.0%'
        """
        return f"{(value - self.low) / (self.high - self.low):.1%}"

    def ticks(self) -> dict[str, float]:
        """Round values, by their labels.

        >>> list(Axis(0.78, 0.93).ticks()), list(Axis(-12, 31).ticks())
        (['0.80', '0.85', '0.90'], ['-10', '0', '10', '20', '30'])
        """
        least_step = (self.high - self.low) / _MOST_TICKS
        power = 10.0 ** math.floor(math.log10(least_step))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
        digits = max(0, -math.floor(math.log10(step)))
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return {f"{multiple * step:.{digits}f}": multiple * step for multiple in multiples}


class Span(NamedTuple):
    low: float
    high: float


class ShiftPlot(NamedTuple):
    axis: Axis
    segments: dict[str, Span]
    """By test set, the shifts of the middle 80% of its segments, if they differ."""
    aspects: list[str]


class IndicatorPlot(NamedTuple):
    table: Table
    axis: Axis
    measurements: list[Measurement]
    """One for each row of the table."""


def segments_differ(testset: TestSetShift) -> bool:
    """Whether there is a spread to draw. A test set that is only a name has none."""
    return len(testset.segment_shifts) > 0 and bool(np.ptp(testset.segment_shifts))


def ranking_axis(view: View) -> Axis:
    return Axis.around(value for s in view.systems for value in (s.raw, s.low, s.high))


def testset_plot(view: View) -> ShiftPlot:
    segments = {
        testset.testset: Span(*np.quantile(testset.segment_shifts, _SEGMENT_QUANTILES))
        for testset in view.testsets
        if segments_differ(testset)
    }
    spans = [*segments.values(), *(Span(testset.low, testset.high) for testset in view.testsets)]
    axis = Axis.around([0.0, *(end for span in spans for end in span)])
    aspects = dict.fromkeys(aspect for testset in view.testsets for aspect in testset.aspects)
    return ShiftPlot(axis, segments, list(aspects))


def indicator_plots(result: PostEditese) -> Iterator[IndicatorPlot]:
    for key, table in zip(INDICATORS, result.indicator_tables(), strict=True):
        measurements = [text.indicators[key] for text in result.all_texts]
        axis = Axis.around(value for m in measurements for value in (m.value, m.low, m.high))
        yield IndicatorPlot(table, axis, measurements)
