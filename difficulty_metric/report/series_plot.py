"""The chart of a series of batches: each raw score against what its content allowed."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from difficulty_metric.arrays import Array
from difficulty_metric.report.escaping import shown
from difficulty_metric.report.plots import BLUE, GREY, Plot, make_plot, short_name
from difficulty_metric.report.series import BatchScore, Series

_RED = "#c4320a"
_MOST_LABELS = 24
_LEVEL_CHARACTERS = 70
"""How many characters of labels fit side by side."""


def series_plot(series: Series, format: str) -> Plot:
    """One panel for each metric."""
    return make_plot("series", partial(_figure, series), format)


def _figure(series: Series) -> Figure:
    metrics = list(series.signatures)
    names = series.names
    figure = Figure((7.5, 0.9 + 2.4 * len(metrics)), layout="constrained")
    panels = figure.subplots(len(metrics), sharex=True, squeeze=False)[:, 0]
    for axes, metric in zip(panels, metrics, strict=True):
        batches = series.of_metric(metric)
        _draw(axes, np.array([names.index(batch.batch) for batch in batches]), batches)
        axes.set_title(shown(series.title(metric), 0), loc="left", fontsize=9)

    labelled = range(len(names))[:: -(len(names) // _MOST_LABELS + 1)]
    labels = [short_name(names[place]) for place in labelled]
    panels[-1].set_xticks(labelled, labels)
    if len(labels) * (max(map(len, labels)) + 1) > _LEVEL_CHARACTERS:
        panels[-1].set_xticks(labelled, labels, rotation=40, ha="right", rotation_mode="anchor")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=5)
    return figure


def _draw(axes: Axes, places: Array, batches: list[BatchScore]) -> None:
    numbers = [(b.raw, b.baseline, b.expected, b.low, b.high) for b in batches]
    raw, baseline, expected, low, high = np.array(numbers, dtype=float).T
    is_alarm = np.array([batch.alarm for batch in batches])
    left = places - 0.3
    right = places + 0.3
    axes.use_sticky_edges = False
    axes.bar(places, high - low, 0.6, low, color=BLUE, alpha=0.18, label="95% interval")
    axes.hlines(expected, left, right, BLUE, linewidth=2, label="expected of the content")
    axes.hlines(baseline, places - 0.5, places + 0.5, GREY, ":", linewidth=1, label="baseline")
    axes.plot(places, raw, "o-", color="black", linewidth=0.7, markersize=4, label="raw")
    axes.plot(places[is_alarm], raw[is_alarm], "X", color=_RED, markersize=9, label="alarm")
    if len(batches) <= _MOST_LABELS:
        for place, batch in zip(places, batches, strict=True):
            if batch.alarm:
                axes.annotate(
                    batch.verdict, (place, batch.raw), (7, -9), textcoords="offset points", c=_RED
                )
    axes.margins(y=0.12)
    axes.grid(axis="y", color="#e6e6e6")
    axes.set_axisbelow(True)
