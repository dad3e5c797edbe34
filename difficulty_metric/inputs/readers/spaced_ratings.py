"""Published human ratings, with cells between spaces: WMT's ad-seg-scores and Google's MQM."""

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader
from difficulty_metric.inputs.scores import Rating, Scores, place_ratings, without_gaps

LAYOUTS = [("sys", "sid", "raw.scr"), ("system", "seg_id", "mqm_avg_score")]
"""What each publisher calls the columns of the system, the segment and the score."""


def recognises(file: InputFile) -> bool:
    return bool(_columns(file))


def read(file: InputFile, segments: int) -> Scores:
    columns = _columns(file)
    rows = [(n, line.split()) for n, line in enumerate(file.table_lines, 1) if line.strip()]
    ratings = []
    for number, cells in rows[1:]:
        where = f"{file}, line {number}"
        if len(cells) <= max(columns):
            raise InputError(f"{where}: fewer columns than the header has.")
        ratings.append(Rating(where, *(cells[column] for column in columns)))
    if "mqm_avg_score" in file.table_lines[rows[0][0] - 1].lower():
        ratings = without_gaps(ratings, segments)
    return place_ratings(ratings, file, segments)


def _columns(file: InputFile) -> list[int]:
    """Where the header has a layout's three columns; empty if it fits no layout."""
    header = next((line.lower().split() for line in file.table_lines if line.strip()), [])
    layout = next((names for names in LAYOUTS if set(names) <= set(header)), ())
    return [header.index(name) for name in layout]


READER = ScoreReader(recognises, read)
