"""Google's tables of average MQM scores, with system, mqm_avg_score and seg_id between spaces."""

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader
from difficulty_metric.inputs.scores import Rating, Scores, place_ratings
from difficulty_metric.inputs.tables import read_spaced_table, spaced_header

_COLUMNS = ("system", "seg_id", "mqm_avg_score")


def recognises(file: InputFile) -> bool:
    return set(_COLUMNS) <= set(spaced_header(file))


def read(file: InputFile, segments: int) -> Scores:
    ratings = [Rating(where, *cells) for where, cells in read_spaced_table(file, _COLUMNS)]
    return place_ratings(ratings, file, segments)


READER = ScoreReader(recognises, read)
