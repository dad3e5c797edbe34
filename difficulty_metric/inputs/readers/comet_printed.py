"""What comet-score prints: a line for each system and segment, among its log messages."""

import re
from collections import defaultdict

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader
from difficulty_metric.inputs.scores import Scores, parse_score

_SCORE_LINE = re.compile(r"(?P<system>.*)\tSegment (?P<segment>\d+)\tscore: (?P<score>\S+)\s*")
_LOG_LINES = 200


def recognises(file: InputFile) -> bool:
    return any(_SCORE_LINE.fullmatch(line) for line in file.table_lines[:_LOG_LINES])


def read(file: InputFile, segments: int) -> Scores:
    scores: Scores = defaultdict(list)
    for number, line in enumerate(file.table_lines, 1):
        if match := _SCORE_LINE.fullmatch(line):
            where = f"{file}, line {number}"
            so_far = scores[match["system"]]
            if int(match["segment"]) != len(so_far):
                raise InputError(f"{where}: segment {match['segment']} is out of order.")
            so_far.append(parse_score(match["score"], where))
    return dict(scores)


READER = ScoreReader(recognises, read)
