"""Segment scores computed elsewhere, in the formats that their tools write."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.tables import read_table, table_lines
from difficulty_metric.storage import StrPath

Scores = dict[str, list[float | None]]
"""Segment scores by system. A file that names no system has the one key ''."""

_UNSCORED = {"", "none", "na", "n/a", "null"}
_PRINTED = re.compile(r"(?P<system>.*)\tSegment (?P<line>\d+)\tscore: (?P<score>\S+)\s*")


def parse_score(text: str, where: str) -> float | None:
    """A number with a decimal point or comma; None for an empty cell, 'None' or 'NA'."""
    text = text.strip()
    if text.lower() in _UNSCORED:
        return None
    try:
        score = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("_", "?"))
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise InputError(
            f"{where}: {text[:40]!r} is not a finite number. Mark an unscored segment with None."
        )
    return score


def read_scores(path: StrPath, segments: int, source: str, encoding: str = "utf-8") -> Scores:
    """Each system's scores for a test set of `segments` lines, whose source is called `source`.

    Reads one number a line, comet-score's JSON or printed output, mt-metrics-eval score files,
    WMT's ad-seg-scores files, and tables with the columns system, segment and score.
    """
    lines = table_lines(path, encoding)
    head = [line.lower() for line in lines[:20] if line.strip()]
    if head and head[0].lstrip().startswith("{"):
        scores = _comet_json(lines, path)
    elif any(map(_PRINTED.fullmatch, lines[:200])):
        scores = _comet_printed(lines, path)
    elif head and {"sys", "sid", "raw.scr"} <= set(head[0].split()):
        scores = _direct_assessment(lines, path, segments)
    elif any("system" in line and "segment" in line for line in head):
        rows = read_table(path, ["system", "segment", "score"], encoding)
        cells = [(r.where, r["system"], r["segment"], r["score"]) for r in rows]
        scores = _placed(cells, path, segments)
    else:
        scores = _in_order(lines, path, segments)
    for system, values in scores.items():
        if len(values) != segments:
            raise InputError(
                f"{path} has {len(values)} scores{system and f' for {system}'} "
                f"but {source} has {segments} lines."
            )
    return scores


def scores_of(system: str, scores: Scores, path: StrPath) -> list[float | None]:
    """One system's scores: by its name, by its output file's name, or the only ones in the file."""
    names: list[Callable[[str], str]] = [
        str,
        lambda key: Path(key).name,
        lambda key: Path(key).stem,
    ]
    for name in names:
        if len(found := [key for key in scores if name(key) == system]) == 1:
            return scores[found[0]]
    if len(scores) == 1:
        return next(iter(scores.values()))
    raise InputError(
        f"{path} has no scores for {system}. Name the system as one of: {', '.join(scores)}."
    )


def _in_order(lines: list[str], path: StrPath, segments: int) -> Scores:
    """A score a line, alone or after the system's name."""
    while len(lines) > segments and not lines[-1].strip():
        lines.pop()
    scores: Scores = defaultdict(list)
    for number, line in enumerate(lines, 1):
        *system, score = line.strip().rsplit(maxsplit=1) or [""]
        scores["".join(system)].append(parse_score(score, f"{path}, line {number}"))
    return dict(scores)


def _comet_json(lines: list[str], path: StrPath) -> Scores:
    try:
        return {
            system: [
                parse_score(str(row["COMET"]), f"{path}, segment {number} of {system}")
                for number, row in enumerate(rows, 1)
            ]
            for system, rows in json.loads("\n".join(lines)).items()
        }
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not the JSON that comet-score --to_json writes.") from error


def _comet_printed(lines: list[str], path: StrPath) -> Scores:
    scores: Scores = defaultdict(list)
    for number, line in enumerate(lines, 1):
        if found := _PRINTED.fullmatch(line):
            if int(found["line"]) != len(scores[found["system"]]):
                raise InputError(f"{path}, line {number}: segment {found['line']} is out of order.")
            scores[found["system"]].append(parse_score(found["score"], f"{path}, line {number}"))
    return dict(scores)


def _direct_assessment(lines: list[str], path: StrPath, segments: int) -> Scores:
    (_, header), *rows = ((n, line.split()) for n, line in enumerate(lines, 1) if line.strip())
    columns = [[name.lower() for name in header].index(name) for name in ("sys", "sid", "raw.scr")]
    cells = []
    for number, row in rows:
        if len(row) <= max(columns):
            raise InputError(f"{path}, line {number}: fewer columns than the header has.")
        system, segment, score = (row[column] for column in columns)
        cells.append((f"{path}, line {number}", system, segment, score))
    return _placed(cells, path, segments)


def _placed(cells: list[tuple[str, str, str, str]], path: StrPath, segments: int) -> Scores:
    """Scores placed by line number, counted from 1. Several scores of one segment are averaged."""
    found: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for where, system, segment, text in cells:
        line = parse_score(segment, where) if re.fullmatch(r"\d+([.,]0+)?", segment) else None
        if line is None or not 1 <= line <= segments:
            raise InputError(
                f"{where}: segment {segment!r} is not a line of the source. "
                f"Number the segments from 1 to {segments}."
            )
        if not system:
            raise InputError(f"{where}: the system is not named.")
        if (score := parse_score(text, where)) is not None:
            found[system][int(line) - 1].append(score)
    if not found:
        raise InputError(f"{path} holds no scores.")
    return {
        system: [fmean(scores[line]) if line in scores else None for line in range(segments)]
        for system, scores in found.items()
    }
