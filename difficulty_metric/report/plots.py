"""A leaderboard's plots, as SVG, PDF or PNG."""

import io
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import NamedTuple
from unicodedata import bidirectional

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from difficulty_metric.posteditese.result import INDICATORS, PostEditese
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.fonts import USUAL_FONT, fonts_for
from difficulty_metric.report.formats import shown
from difficulty_metric.report.page_plots import segments_differ
from difficulty_metric.report.rows import OverallScore, RunScore, listed

MOST_ROWS = 60
MOST_PAIRS_DRAWN_SINGLY = 10
_MARKERS = "os^DvPX*"
BLUE, GREY = "#0b5cad", "#767676"
_COLOURS = ("#0b5cad", "#e69f00", "#009e73", "#cc79a7", "#56b4e9")
_STYLE = {
    "font.family": USUAL_FONT,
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
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}


class Plot(NamedTuple):
    name: str
    image: bytes
    missing: set[str]
    """The characters that are drawn as boxes, because no installed font has them."""


def all_plots(board: Leaderboard, format: str) -> Iterator[Plot]:
    """With several pairs, the overall ranking comes first."""
    for name, draw in _drawings(board):
        yield make_plot(name, draw, format)


def make_plot(name: str, draw: Callable[[], Figure], format: str) -> Plot:
    """A figure in the style that all plots share, with fonts for its text."""
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        return _saved(name, draw(), format)


def missing_font_note(characters: set[str]) -> str:
    codes = [f"U+{ord(character):04X}" for character in sorted(characters)]
    return (
        f"No installed font has {listed(codes)}, which the plots show as boxes. "
        "Install a font that does, such as Noto, or save the plots as SVG."
    )


def _drawings(board: Leaderboard) -> Iterator[tuple[str, Callable[[], Figure]]]:
    for metric in board.signatures if board.by_pair else []:
        yield f"{metric}-overall", partial(_overall, board, metric)
        yield f"{metric}-pairs", partial(_pairs, board, metric)
    for own in board.pair_boards if len(board.by_pair) <= MOST_PAIRS_DRAWN_SINGLY else []:
        prefix = f"{own.pair}-" if board.by_pair else ""
        for metric in own.signatures:
            yield f"{prefix}{metric}-scores", partial(_scores, own, metric)
            yield f"{prefix}{metric}-difficulty", partial(_difficulty, own, metric)
    for number, result in enumerate(board.posteditese.values(), 1):
        if isinstance(result, PostEditese):
            yield f"posteditese-{number}", partial(_posteditese, result)


def _saved(name: str, figure: Figure, format: str) -> Plot:
    texts = figure.findobj(Text)
    fonts = fonts_for("".join(text.get_text() for text in texts))
    for text in texts:
        text.set_fontfamily([*fonts.families, "sans-serif"])
    # An SVG's text is drawn by the viewer, with the viewer's fonts.
    missing = set() if format == "svg" else fonts.missing
    if missing:
        figure.supxlabel(textwrap.fill(missing_font_note(missing), 110), color=GREY, fontsize=7)
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(content, format=format, dpi=200, metadata=_UNDATED[format])
    return Plot(name, content.getvalue(), missing)


def short_name(name: str) -> str:
    return shown(name if len(name) <= 40 else f"{name[:18]}…{name[-21:]}", 0)


def _label_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [short_name(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.locator_params(axis="x", nbins=6)


def _scores(board: Leaderboard, metric: str) -> Figure:
    runs = [run for run in board.runs if run.metric == metric]
    several = len({run.testset for run in runs}) > 1
    names = [_run_name(run) if several else run.system for run in runs]
    return _raw_and_adjusted(runs, names, board.title(metric), "runs")


def _run_name(run: RunScore) -> str:
    """A right-to-left name would pull the words after it to its left, unless it is fenced in."""
    is_right_to_left = any(bidirectional(character) in ("R", "AL") for character in run.system)
    fence = "\N{LEFT-TO-RIGHT MARK}" if is_right_to_left else ""
    return f"{fence}{run.system}{fence} on {run.testset}"


def _overall(board: Leaderboard, metric: str) -> Figure:
    scores = [score for score in board.overall if score.metric == metric]
    names = [score.system for score in scores]
    title = f"{board.title(metric)}; pairs: {len(scores[0].pairs)}"
    return _raw_and_adjusted(scores, names, title, "systems")


def _raw_and_adjusted(
    every: Sequence[RunScore | OverallScore], names: list[str], title: str, noun: str
) -> Figure:
    scores = every[:MOST_ROWS]
    figure = Figure((7.5, 1.2 + 0.27 * len(scores)), layout="constrained")
    axes, rows = figure.subplots(), np.arange(len(scores))
    raw, adjusted, low, high = np.array([(s.raw, s.adjusted, s.low, s.high) for s in scores]).T
    axes.hlines(rows, low, high, BLUE, linewidth=6, alpha=0.22, label="95% interval")
    axes.hlines(rows, raw, adjusted, GREY, linewidth=1)
    axes.plot(raw, rows, "o", color=GREY, markerfacecolor="white", label="raw")
    axes.plot(adjusted, rows, "o", color=BLUE, label="adjusted")
    _label_rows(axes, names[:MOST_ROWS])
    axes.set_xlabel(shown(title, 0) + _cut(len(scores), len(every), noun))
    figure.legend(loc="outside upper right", ncols=3)
    return figure


def _pairs(board: Leaderboard, metric: str) -> Figure:
    """Each pair's adjusted scores, for the overall ranking's systems and the most widely run."""
    scores = [score for score in board.systems if score.metric == metric]
    rows = {pair: row for row, pair in enumerate(dict.fromkeys(score.pair for score in scores))}
    ranked = [score.system for score in board.overall if score.metric == metric]
    widely_run = [system for system, _ in Counter(s.system for s in scores).most_common()]
    systems = list(dict.fromkeys(ranked + widely_run))
    drawn = systems[: len(_MARKERS)]
    figure = Figure((7.5, 1.6 + 0.2 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for system, marker, colour in zip(drawn, _MARKERS, cycle(_COLOURS)):
        own = [score for score in scores if score.system == system]
        places = [rows[score.pair] for score in own]
        axes.plot([s.adjusted for s in own], places, marker, color=colour, markersize=5, alpha=0.85)
    _label_rows(axes, list(rows))
    axes.grid(axis="y", color="#f0f0f0")
    axes.tick_params(axis="x", labeltop=len(rows) > MOST_ROWS / 2)
    direction = "" if board.higher_is_better[metric] else ", lower is better"
    title = f"adjusted {shown(metric, 0)}{direction}"
    axes.set_xlabel(title + _cut(len(drawn), len(systems), "systems"))
    figure.legend(axes.lines, list(map(short_name, drawn)), loc="outside upper right", ncols=2)
    return figure


def _cut(drawn: int, every: int, noun: str) -> str:
    """For an axis's label, how much was left out."""
    return f"\n({drawn} of {every} {noun})" if drawn < every else ""


def _difficulty(board: Leaderboard, metric: str) -> Figure:
    """Harder is to the right, whichever way the metric points."""
    testsets = [testset for testset in board.testsets if testset.metric == metric][:MOST_ROWS]
    sign, rows = 1 if board.higher_is_better[metric] else -1, np.arange(len(testsets))
    aspects = list(dict.fromkeys(aspect for testset in testsets for aspect in testset.aspects))
    figure = Figure((7.5, 1.7 + 0.5 * len(testsets)), layout="constrained")
    whole, *parts = figure.subplots(1, 2 if aspects else 1, sharey=True, squeeze=False)[0]
    for row, testset in enumerate(testsets):
        if segments_differ(testset):
            bins = int(testset.segments**0.4) + 2
            counts, edges = np.histogram(sign * testset.segment_shifts, bins=bins)
            half, middles = 0.42 * counts / counts.max(), (edges[1:] + edges[:-1]) / 2
            label = None if whole.collections else "segments"
            whole.fill_between(middles, row - half, row + half, color="#d5d5d5", lw=0, label=label)
    shift, low, high = sign * np.array([(t.shift, t.low, t.high) for t in testsets]).T
    whole.hlines(rows, low, high, BLUE)
    whole.plot(shift, rows, "o", color=BLUE, label="test set, 95%")
    whole.set_xlabel(f"harder by, in {shown(metric, 0)} points")
    for axes in parts:
        height = 0.8 / len(aspects)
        for number, (aspect, colour) in enumerate(zip(aspects, _COLOURS, strict=False)):
            values = [sign * testset.aspects.get(aspect, 0) for testset in testsets]
            places = rows - 0.4 + height * (number + 0.5)
            axes.barh(places, values, height, color=colour, label=aspect.replace("_", " "))
        axes.set_xlabel("what it is put down to")
    for axes in (whole, *parts):
        axes.axvline(0, color=GREY, linewidth=0.8)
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
            measured, colour = text.indicators[key], GREY if text is result.reference else BLUE
            if measured.value is not None:
                axes.plot(measured.value, row, "o", color=colour)
            if measured.low is not None and measured.high is not None:
                axes.hlines(row, measured.low, measured.high, colour)
        if not axes.has_data():
            axes.text(0.5, 0.5, "not available", ha="center", transform=axes.transAxes)
            axes.xaxis.set_visible(False)
        _label_rows(axes, [text.name for text in texts])
    return figure
