"""A score a line, alone or, as mt-metrics-eval writes it, after the system's name."""

import re
from collections import defaultdict

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader, any_file
from difficulty_metric.inputs.scores import Scores, parse_score

FEWEST_RISING_IDS = 8
"""So many scores are in rising order by chance once in 40,000 files."""

_ID_AND_SCORE = re.compile(r"(\d{1,18}),(-?\d+(?:\.\d+)?)")


def read(file: InputFile, segments: int) -> Scores:
    lines = list(file.table_lines)
    while len(lines) > segments and not lines[-1].strip():
        lines.pop()
    _refuse_ids(lines, file)
    scores: Scores = defaultdict(list)
    name = str(file)
    for number, line in enumerate(lines, 1):
        cells = line.strip().rsplit(maxsplit=1)
        system = cells[0] if len(cells) == 2 else ""
        score = cells[-1] if cells else ""
        scores[system].append(parse_score(score, f"{name}, line {number}"))
    return dict(scores)


def _refuse_ids(lines: list[str], file: InputFile) -> None:
    """Stop if what stands before the commas could number the segments."""
    rows = [match for line in lines if (match := _ID_AND_SCORE.fullmatch(line.strip()))]
    ids = [int(row[1]) for row in rows]
    if len(ids) < 2 or 2 * len(ids) <= len(lines) or len(set(ids)) < len(ids):
        return
    number_the_lines = min(ids) <= 1 and max(ids) - min(ids) < len(lines)
    rise = len(ids) >= FEWEST_RISING_IDS and ids == sorted(ids)
    if number_the_lines or rise:
        line, number, score = rows[0].group(0, 1, 2)
        raise InputError(
            f"{file}: {line!r} may be segment {number} with the score {score}, or the score "
            f"{number}.{score} with a decimal comma. Give only a score a line, with a decimal "
            "point, or a table with the header system,segment,score."
        )


READER = ScoreReader(any_file, read)
