"""Segment scores that were computed elsewhere: what all their formats share."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.storage import StrPath

Scores = dict[str, list[float | None]]
"""Segment scores by system. A file that names no system has the one key ''."""

_UNSCORED = {"", "none", "na", "n/a", "null"}


class Rating(NamedTuple):
    """One row of a file that numbers its segments, as it is written."""

    where: str
    system: str
    segment: str
    score: str


def parse_score(cell: str, where: str) -> float | None:
    """A number with a decimal point or comma; None for an empty cell, 'None' or 'NA'.

    >>> parse_score("31,5", "line 1")
    31.5
    """
    cell = cell.strip()
    if cell.lower() in _UNSCORED:
        return None
    try:
        # Python would read "1_000" as a number.
        score = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("_", "?"))
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise InputError(
            f"{where}: {cell[:40]!r} is not a finite number. Mark an unscored segment with None."
        )
    return score


def place_ratings(ratings: Iterable[Rating], file: InputFile, segments: int) -> Scores:
    """Scores placed by line number, counted from 1. Several scores of one segment are averaged."""
    by_system: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for rating in ratings:
        number = re.fullmatch(r"(\d+)([.,]0+)?", rating.segment)
        if not number or not 1 <= int(number[1]) <= segments:
            raise InputError(
                f"{rating.where}: segment {rating.segment!r} is not a line of the source. "
                f"Number the segments from 1 to {segments}."
            )
        if not rating.system:
            raise InputError(f"{rating.where}: the system is not named.")
        score = parse_score(rating.score, rating.where)
        if score is not None:
            by_system[rating.system][int(number[1]) - 1].append(score)
    if not by_system:
        raise InputError(f"{file} holds no scores.")
    return {
        system: [fmean(by_line[line]) if line in by_line else None for line in range(segments)]
        for system, by_line in by_system.items()
    }


def scores_of(system: str, scores: Scores, path: StrPath) -> list[float | None]:
    """One system's scores: by its name, by its output file's name, or the only ones in the file."""
    by_name = [key for key in scores if key == system]
    by_file_name = [key for key in scores if Path(key).name == system]
    by_stem = [key for key in scores if Path(key).stem == system]
    for matches in (by_name, by_file_name, by_stem, list(scores)):
        if len(matches) == 1:
            return scores[matches[0]]
    raise InputError(
        f"{path} has no scores for {system}. Name the system as one of: {', '.join(scores)}."
    )
