"""Segment scores that were computed elsewhere: what all their formats share."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import PureWindowsPath
from statistics import fmean
from typing import NamedTuple

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.names import loose_spelling
from difficulty_metric.storage import StrPath

Scores = dict[str, list[float | None]]
"""Segment scores by system. A file that names no system has the one key ''."""

_UNSCORED = {"", "none", "na", "n/a", "null"}
_OUTPUT_FILE = re.compile(
    r"(hyp|hypo|hypothes[ie]s|mt|out|outputs?|preds?|predictions?|sys|translations?)\.[a-z].*", re.I
)
"""A file name that says what the file holds, and not whose it is."""


class ErrorScores(Scores):
    """Scores whose format shows that lower is better."""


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
            system = unicodedata.normalize("NFC", rating.system)
            by_system[system][int(number[1]) - 1].append(score)
    if not by_system:
        raise InputError(f"{file} holds no scores.")
    _refuse_two_spellings(by_system, file)
    return {
        system: [fmean(by_line[line]) if line in by_line else None for line in range(segments)]
        for system, by_line in by_system.items()
    }


def without_gaps(ratings: list[Rating], segments: int) -> list[Rating]:
    """The ratings for a source that has only the rated segments, if it has just as many.

    Google numbers its TED segments up to 606, and mt-metrics-eval keeps the 529 that are rated.
    """
    scored = [rating for rating in ratings if rating.score.lower() not in _UNSCORED]
    numbers = {rating.segment for rating in scored}
    if len(numbers) != segments or not all(map(str.isdecimal, numbers)) or "0" in numbers:
        return ratings
    lines = {number: str(line) for line, number in enumerate(sorted(numbers, key=int), 1)}
    return [rating._replace(segment=lines[rating.segment]) for rating in scored]


def _refuse_two_spellings(by_system: Mapping[str, Mapping[int, object]], file: InputFile) -> None:
    """Two names that look alike, and share no segment, are one system's."""
    first_spellings: dict[str, str] = {}
    for system, by_line in by_system.items():
        first = first_spellings.setdefault(loose_spelling(system), system)
        if first != system and by_line.keys().isdisjoint(by_system[first]):
            raise InputError(
                f"{file} has some segments' scores under {first!r} and others' under {system!r}. "
                "Spell them alike if they are one system, and else give one another name."
            )


def scores_of(system: str, scores: Scores, path: StrPath) -> list[float | None]:
    """One system's scores: by its name, by its output's path, or those that name no system."""
    # This class splits at both kinds of slash.
    files = {key: PureWindowsPath(unicodedata.normalize("NFC", key)) for key in scores}
    by_name = [key for key in scores if key == system]
    by_file_name = [key for key in scores if files[key].name == system]
    by_part = [key for key in scores if _is_part_of(system, files[key])]
    by_stem = [key for key in by_part if files[key].stem == system]
    unnamed = [key for key in scores if not key or _OUTPUT_FILE.fullmatch(files[key].name)]
    for matches in (by_name, by_file_name, by_stem, by_part, unnamed if len(scores) == 1 else []):
        if len(matches) == 1:
            return scores[matches[0]]
    names = ", ".join(name or "lines without a name" for name in scores)
    raise InputError(
        f"{path} has no scores for {system}, only for: {names}. "
        "Give the system one of those names, or give its own scores."
    )


def _is_part_of(system: str, file: PureWindowsPath) -> bool:
    """Whether the name stands between dots or slashes. The dot in a version number is no border."""
    border = r"(?:^|$|/|(?<!\d)\.|\.(?!\d))"
    return bool(re.search(border + re.escape(system) + border, file.as_posix()))
