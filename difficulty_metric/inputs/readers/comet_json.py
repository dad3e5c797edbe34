"""The JSON that `comet-score --to_json` writes."""

import json

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader
from difficulty_metric.inputs.scores import Scores, parse_score


def recognises(file: InputFile) -> bool:
    first = next((line for line in file.table_lines if line.strip()), "")
    return first.lstrip().startswith("{")


def read(file: InputFile, segments: int) -> Scores:
    scores: Scores = {}
    try:
        for system, rows in json.loads("\n".join(file.table_lines)).items():
            scores[system] = [
                parse_score(str(row["COMET"]), f"{file}, segment {number} of {system}")
                for number, row in enumerate(rows, 1)
            ]
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError(f"{file} is not the JSON that comet-score --to_json writes.") from error
    return scores


READER = ScoreReader(recognises, read)
