"""A leaderboard's plots, as SVG, PDF or PNG."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from difficulty_metric.posteditese.result import INDICATORS, PostEditese
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.formats import shown

MOST_ROWS = 60
_BLUE, _GREY = "#0b5cad", "#767676"
_COLOURS = ("#0b5cad", "#e69f00", "#009e73", "#cc79a7", "#56b4e9")
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "difficulty-metric",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}


def all_plots(board: Leaderboard, format: str) -> Iterator[tuple[str, bytes]]:
    """Each plot's name and image: scores and difficulty by metric, post-editese by test set."""
    for metric in board.signatures:
        yield f"{metric}-scores", _image(partial(_scores, board, metric), format)
        yield f"{metric}-difficulty", _image(partial(_difficulty, board, metric), format)
    for number, result in enumerate(board.posteditese.values(), 1):
        if isinstance(result, PostEditese):
            yield f"posteditese-{number}", _image(partial(_posteditese, result), format)


def _image(draw: Callable[[], Figure], format: str) -> bytes:
    content = io.BytesIO()
    installed = set(font_manager.get_font_names())
    style = _STYLE | {"font.family": [*filter(installed.__contains__, _FONTS), "sans-serif"]}
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        if format == "svg":  # Its text is drawn by the viewer, with the viewer's fonts.
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        draw().savefig(content, format=format, dpi=200, metadata=_UNDATED[format])
    return content.getvalue()


def _label_rows(axes: Axes, names: Sequence[str]) -> None:
    labels = [shown(name if len(name) <= 40 else f"{name[:18]}…{name[-21:]}", 0) for name in names]
    axes.set_yticks(range(len(names)), labels)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.locator_params(axis="x", nbins=6)


def _scores(board: Leaderboard, metric: str) -> Figure:
    every = [run for run in board.runs if run.metric == metric]
    runs = every[:MOST_ROWS]
    figure = Figure((7.5, 1.2 + 0.27 * len(runs)), layout="constrained")
    axes, rows = figure.subplots(), np.arange(len(runs))
    raw, adjusted, low, high = np.array([(r.raw, r.adjusted, r.low, r.high) for r in runs]).T
    axes.hlines(rows, low, high, _BLUE, linewidth=6, alpha=0.22, label="95% interval")
    axes.hlines(rows, raw, adjusted, _GREY, linewidth=1)
    axes.plot(raw, rows, "o", color=_GREY, markerfacecolor="white", label="raw")
    axes.plot(adjusted, rows, "o", color=_BLUE, label="adjusted")
    several = len({run.testset for run in runs}) > 1
    _label_rows(axes, [f"{run.system} on {run.testset}" if several else run.system for run in runs])
    cut = f" (first {len(runs)} of {len(every)} runs)" if len(runs) < len(every) else ""
    axes.set_xlabel(shown(board.title(metric), 0) + cut)
    figure.legend(loc="outside upper right", ncols=3)
    return figure


def _difficulty(board: Leaderboard, metric: str) -> Figure:
    """Harder is to the right, whichever way the metric points."""
    testsets = [testset for testset in board.testsets if testset.metric == metric][:MOST_ROWS]
    sign, rows = 1 if board.higher_is_better[metric] else -1, np.arange(len(testsets))
    aspects = list(dict.fromkeys(aspect for testset in testsets for aspect in testset.aspects))
    figure = Figure((7.5, 1.7 + 0.5 * len(testsets)), layout="constrained")
    whole, *parts = figure.subplots(1, 2 if aspects else 1, sharey=True, squeeze=False)[0]
    for row, testset in enumerate(testsets):
        counts, edges = np.histogram(
            sign * testset.segment_shifts, bins=int(testset.segments**0.4) + 2
        )
        if np.ptp(testset.segment_shifts):
            half, middles = 0.42 * counts / counts.max(), (edges[1:] + edges[:-1]) / 2
            label = None if row else "segments"
            whole.fill_between(middles, row - half, row + half, color="#d5d5d5", lw=0, label=label)
    shift, low, high = sign * np.array([(t.shift, t.low, t.high) for t in testsets]).T
    whole.hlines(rows, low, high, _BLUE)
    whole.plot(shift, rows, "o", color=_BLUE, label="test set, 95%")
    whole.set_xlabel(f"harder by, in {shown(metric, 0)} points")
    for axes in parts:
        height = 0.8 / len(aspects)
        for number, (aspect, colour) in enumerate(zip(aspects, _COLOURS, strict=False)):
            values = [sign * testset.aspects.get(aspect, 0) for testset in testsets]
            places = rows - 0.4 + height * (number + 0.5)
            axes.barh(places, values, height, color=colour, label=aspect.replace("_", " "))
        axes.set_xlabel("what it is put down to")
    for axes in (whole, *parts):
        axes.axvline(0, color=_GREY, linewidth=0.8)
        _label_rows(axes, [testset.testset for testset in testsets])
    figure.legend(loc="outside upper right", ncols=6, columnspacing=1)
    return figure


def _posteditese(result: PostEditese) -> Figure:
    texts = result.all_texts[:MOST_ROWS]
    figure = Figure((7.5, 3 * (0.8 + 0.22 * len(texts))), layout="constrained")
    panels = figure.subplots(3, 2, sharey=True).flat
    for axes, (key, indicator) in zip(panels, INDICATORS.items(), strict=True):
        axes.set_title(f"{indicator.title}\nlower: {indicator.tendency}", fontsize=8.5, loc="left")
        for row, text in enumerate(texts):
            measured, colour = text.indicators[key], _GREY if text is result.reference else _BLUE
            if measured.value is not None:
                axes.plot(measured.value, row, "o", color=colour)
            if measured.low is not None and measured.high is not None:
                axes.hlines(row, measured.low, measured.high, colour)
        if not axes.has_data():
            axes.text(0.5, 0.5, "not available", ha="center", transform=axes.transAxes)
            axes.xaxis.set_visible(False)
        _label_rows(axes, [text.name for text in texts])
    return figure
