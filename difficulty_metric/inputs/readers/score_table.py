"""A CSV or TSV table with the columns system, segment and score."""

import re

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader
from difficulty_metric.inputs.scores import Rating, Scores, place_ratings
from difficulty_metric.inputs.tables import TITLE_LINES, read_table

_COLUMNS = ("system", "segment", "score")


def recognises(file: InputFile) -> bool:
    """Two of the columns are enough, so that the message can name the third."""
    rows = (re.split("[\t,;]", line.lower()) for line in file.table_lines[:TITLE_LINES])
    return any(sum(cell.strip(' "') in _COLUMNS for cell in row) >= 2 for row in rows)


def read(file: InputFile, segments: int) -> Scores:
    rows = read_table(file, _COLUMNS)
    ratings = [Rating(row.where, row["system"], row["segment"], row["score"]) for row in rows]
    return place_ratings(ratings, file, segments)


READER = ScoreReader(recognises, read)
