"""A score a line, alone or, as mt-metrics-eval writes it, after the system's name."""

from collections import defaultdict

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader, any_file
from difficulty_metric.inputs.scores import Scores, parse_score


def read(file: InputFile, segments: int) -> Scores:
    lines = list(file.table_lines)
    while len(lines) > segments and not lines[-1].strip():
        lines.pop()
    scores: Scores = defaultdict(list)
    for number, line in enumerate(lines, 1):
        cells = line.strip().rsplit(maxsplit=1)
        system = cells[0] if len(cells) == 2 else ""
        score = cells[-1] if cells else ""
        scores[system].append(parse_score(score, f"{file}, line {number}"))
    return dict(scores)


READER = ScoreReader(any_file, read)
