"""The files that a leaderboard, or a series of batches, can be saved as."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.export import file_name, is_score_file, score_files
from difficulty_metric.report.series import Series
from difficulty_metric.storage import StrPath, check_writable, refuse_overwrite, write_whole

PLOT_FORMATS = (".svg", ".pdf", ".png")


def save(
    board: Leaderboard | Series,
    *,
    html: StrPath | None = None,
    plot: StrPath | None = None,
    export: StrPath | None = None,
    title: str | None = None,
    date: str | None = None,
) -> list[Path]:
    """Write the page, the plots or the mt-metrics-eval score files, and return their paths.

    `title` and `date` head the page. The date is today's by default, and "" leaves it out.
    The result of `monitor` has only a plot.
    """
    if not isinstance(board, Series):
        files = board_files(board, html, plot, export, title=title, date=date)
    elif html or export:
        raise InputError("A series of batches has no page and no score files. Save it as a plot.")
    else:
        check_paths(None, plot, None)
        files = dict(_plot_files(board, Path(plot))) if plot else {}
    for path, content in files.items():
        write_whole(path, content)
    return list(files)


def check_paths(html: StrPath | None, plot: StrPath | None, export: StrPath | None) -> None:
    """Stop if a file cannot be written, or a plot's name does not say which format to draw in."""
    if plot and Path(plot).suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"A plot's name must end in .svg, .pdf or .png, and {plot} does not.")
    for path in filter(None, [html, plot, export and Path(export, "metric-scores", "PAIR")]):
        check_writable(path)


def board_files(
    board: Leaderboard,
    html: StrPath | None,
    plot: StrPath | None,
    export: StrPath | None,
    *,
    title: str | None = None,
    date: str | None = None,
) -> dict[Path, str | bytes]:
    """The content of each file. The first plot gets the name given, and the others a suffix."""
    check_paths(html, plot, export)
    files: dict[Path, str | bytes] = {}
    if html:
        from difficulty_metric.report.page import page

        files[Path(html)] = page(board, title, date)
    if plot:
        files |= _plot_files(board, Path(plot))
    if export:
        files |= _exported_files(board, Path(export))
    return files


def protect_inputs(outputs: Iterable[Path], inputs: Sequence[StrPath]) -> None:
    """Stop if an output is an input. An earlier export in an edition's folder is never read."""
    input_files = [path for path in inputs if not Path(path).is_dir()]
    for output in outputs:
        is_export = is_score_file(output) and not output.is_symlink()
        refuse_overwrite([output], input_files if is_export else inputs)


def _exported_files(board: Leaderboard, folder: Path) -> dict[Path, str]:
    """What mt-metrics-eval would miss in the files adds notes to the board."""
    files: dict[Path, str] = {}
    for own in board.pair_boards:
        export = score_files(own, folder)
        files |= export.files
        board.notes += [note for note in export.notes if note not in board.notes]
    return files


def _plot_files(board: Leaderboard | Series, path: Path) -> dict[Path, bytes]:
    """Characters that no font can draw add a note to the board."""
    from difficulty_metric.report.plots import all_plots, missing_font_note
    from difficulty_metric.report.series_plot import series_plot

    format = path.suffix[1:].lower()
    plots = (
        [series_plot(board, format)] if isinstance(board, Series) else [*all_plots(board, format)]
    )
    first, *others = plots
    missing = {character for plot in plots for character in plot.missing}
    if missing and (note := missing_font_note(missing)) not in board.notes:
        board.notes.append(note)
    suffixed = {path.with_stem(f"{path.stem}-{file_name(p.name)}"): p.image for p in others}
    return {path: first.image} | suffixed
