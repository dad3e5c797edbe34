"""A leaderboard as one self-contained HTML page."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.board_tables import rank_range
from difficulty_metric.report.formats import shown
from difficulty_metric.report.plots import MOST_ROWS, all_plots


def page(board: Leaderboard) -> str:
    """The page. It loads nothing, and every name in it is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(shown=shown, rank_range=rank_range)
    plots = {name: base64.b64encode(image).decode() for name, image in all_plots(board, "svg")}
    sections = [_section(board, metric) for metric in board.signatures]
    return environment.get_template("page.html").render(board=board, sections=sections, plots=plots)


def _section(board: Leaderboard, metric: str) -> dict[str, Any]:
    systems = [system for system in board.systems if system.metric == metric]
    cells = {}
    for c in board.comparisons:
        if c.metric == metric:
            ahead, behind = ("tie", "tie") if c.tie else ("ahead", "behind")
            cells[c.a, c.b] = ahead, c.difference, c.low, c.high, c.p
            cells[c.b, c.a] = behind, -c.difference, -c.high, -c.low, c.p
    return {
        "metric": metric,
        "digits": board.digits(metric),
        "systems": systems,
        "runs": [run for run in board.runs if run.metric == metric],
        "testsets": [testset for testset in board.testsets if testset.metric == metric],
        "compared": [system.system for system in systems[:MOST_ROWS]],
        "cells": cells,
    }
