"""A CSV or TSV table with the columns system, segment and score."""

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader
from difficulty_metric.inputs.scores import Rating, Scores, place_ratings
from difficulty_metric.inputs.tables import TITLE_LINES, read_table


def recognises(file: InputFile) -> bool:
    head = [line.lower() for line in file.table_lines[:TITLE_LINES]]
    return any("system" in line and "segment" in line for line in head)


def read(file: InputFile, segments: int) -> Scores:
    rows = read_table(file, ["system", "segment", "score"])
    ratings = [Rating(row.where, row["system"], row["segment"], row["score"]) for row in rows]
    return place_ratings(ratings, file, segments)


READER = ScoreReader(recognises, read)
