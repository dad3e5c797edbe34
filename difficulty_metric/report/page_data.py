"""What the page's script needs to draw a view's runs and comparisons when they are asked for."""

from collections.abc import Iterable
from typing import Any

from difficulty_metric.posteditese.result import shown_p
from difficulty_metric.report.board_tables import rank_range
from difficulty_metric.report.page_views import View
from difficulty_metric.report.rows import Comparison, OverallScore, RunScore, SystemScore

MOST_SYSTEMS_ALL_COMPARED = 64
NEIGHBOURS = 32
"""In a longer ranking a system is compared with the first, and with this many on either side.
All comparisons would make the page grow with the square of the systems."""

Record = dict[str, Any]


def script_data(view: View) -> Record:
    """Runs and comparisons name a system by its place in the ranking, from 0."""
    places = {system.system: place for place, system in enumerate(view.systems)}
    runs = [] if view.is_overall else view.runs
    comparisons = _kept_comparisons(view.comparisons, places)
    return {
        "digits": view.digits,
        "pairs": view.pairs,
        "neighbours": NEIGHBOURS if len(comparisons) < len(view.comparisons) else None,
        "systems": _columns(_system(system, view) for system in view.systems),
        "runs": _columns(_run(run, places, view.digits) for run in runs),
        "comparisons": _columns(_comparison(c, places, view.digits) for c in comparisons),
    }


def _kept_comparisons(comparisons: list[Comparison], places: dict[str, int]) -> list[Comparison]:
    if len(places) <= MOST_SYSTEMS_ALL_COMPARED:
        return comparisons
    return [c for c in comparisons if places[c.a] == 0 or places[c.b] - places[c.a] <= NEIGHBOURS]


def _system(system: SystemScore | OverallScore, view: View) -> Record:
    return {
        "name": system.system,
        "ranks": rank_range(system),
        "adjusted": _rounded(system.adjusted, view.digits),
        "testsets": view.testsets_of[system.system],
    }


def _run(run: RunScore, places: dict[str, int], digits: int) -> Record:
    return {
        "system": places[run.system],
        "testset": run.testset,
        "raw": _rounded(run.raw, digits),
        "adjusted": _rounded(run.adjusted, digits),
        "low": _rounded(run.low, digits),
        "high": _rounded(run.high, digits),
        "evidence": run.evidence,
    }


def _comparison(comparison: Comparison, places: dict[str, int], digits: int) -> Record:
    direct = comparison.direct
    return {
        "a": places[comparison.a],
        "b": places[comparison.b],
        "difference": _rounded(comparison.difference, digits),
        "low": _rounded(comparison.low, digits),
        "high": _rounded(comparison.high, digits),
        "p": shown_p(comparison.p_corrected),
        "isClear": comparison.is_clear,
        "shared": direct.testsets if direct else 0,
        "directDifference": direct and _rounded(direct.difference, digits),
        "directLow": direct and _rounded(direct.low, digits),
        "directHigh": direct and _rounded(direct.high, digits),
        "directP": direct and shown_p(direct.p),
    }


def _rounded(value: float, digits: int) -> float:
    """As the tables round it. NumPy's own rounding would take 0.15 to 0.2, and they show 0.1."""
    return round(float(value), digits)


def _columns(records: Iterable[Record]) -> dict[str, list[Any]]:
    """Records with each key written once.

    >>> _columns([{"a": 1, "b": 2}, {"a": 3, "b": 4}])
    {'a': [1, 3], 'b': [2, 4]}
    """
    rows = list(records)
    return {key: [row[key] for row in rows] for key in rows[0]} if rows else {}
