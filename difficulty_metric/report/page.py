"""A leaderboard as one self-contained HTML page."""

import datetime
import os
from collections import defaultdict
from pathlib import Path

import jinja2
from markupsafe import escape

from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.board_tables import rank_range
from difficulty_metric.report.formats import shown
from difficulty_metric.report.page_data import script_data
from difficulty_metric.report.page_plots import indicator_plots, ranking_axis, testset_plot
from difficulty_metric.report.page_views import view_id, views
from difficulty_metric.report.rows import Change, listed


def page(board: Leaderboard, title: str | None = None, date: str | None = None) -> str:
    """The page, dated today unless told otherwise. It loads nothing, and escapes every name."""
    every_view = views(board)
    template = _environment().get_template("page.html")
    html = template.render(
        board=board,
        title=title or _default_title(board),
        date=datetime.date.today().isoformat() if date is None else date,
        views={view.id: view for view in every_view},
        pair_views=[view for view in every_view if not view.is_overall],
        system_count=len({system.system for system in board.systems}),
        changes=_by_kind(board.changes),
    )
    return _without_folders(html, board)


def _without_folders(html: str, board: Leaderboard) -> str:
    """Notes name input files, and a published page must not show where those were kept."""
    folders = {folder for own in board.pair_boards for folder in own.folders}
    for folder in sorted(folders, key=len, reverse=True):
        html = html.replace(str(escape(folder + os.sep)), "")
    return html


def _default_title(board: Leaderboard) -> str:
    return "Adjusted leaderboard" if board.by_pair else f"Adjusted leaderboard, {board.pair}"


def _by_kind(changes: list[Change]) -> dict[str, list[Change]]:
    by_kind = defaultdict(list)
    for change in changes:
        by_kind[change.kind].append(change)
    return dict(by_kind)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(shown=shown, rank_range=rank_range, listed=listed)
    environment.globals.update(
        indicator_plots=indicator_plots,
        ranking_axis=ranking_axis,
        script_data=script_data,
        testset_plot=testset_plot,
        view_id=view_id,
    )
    return environment
