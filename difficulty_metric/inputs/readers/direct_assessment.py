"""WMT's ad-seg-scores files, with the columns SYS, SID and RAW.SCR between spaces."""

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader
from difficulty_metric.inputs.scores import Rating, Scores, place_ratings

_COLUMNS = ("sys", "sid", "raw.scr")


def _header(file: InputFile) -> list[str]:
    return next((line.lower().split() for line in file.table_lines if line.strip()), [])


def recognises(file: InputFile) -> bool:
    return set(_COLUMNS) <= set(_header(file))


def read(file: InputFile, segments: int) -> Scores:
    columns = [_header(file).index(name) for name in _COLUMNS]
    rows = [(n, line.split()) for n, line in enumerate(file.table_lines, 1) if line.strip()]
    ratings = []
    for number, cells in rows[1:]:
        where = f"{file}, line {number}"
        if len(cells) <= max(columns):
            raise InputError(f"{where}: fewer columns than the header has.")
        system, segment, score = (cells[column] for column in columns)
        ratings.append(Rating(where, system, segment, score))
    return place_ratings(ratings, file, segments)


READER = ScoreReader(recognises, read)
