"""The JSONL that MetricX's predict.py writes: its input, with a `prediction` in each line."""

import re
from collections import defaultdict

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader
from difficulty_metric.inputs.readers.json_lines import units_of
from difficulty_metric.inputs.scores import ErrorScores, Scores, parse_score
from difficulty_metric.inputs.units import Unit

_PREDICTION = re.compile(r'\s*\{.*"prediction"\s*:.*\}\s*$')


def recognises(file: InputFile) -> bool:
    return bool(_PREDICTION.match(next((line for line in file.table_lines if line.strip()), "")))


def read(file: InputFile, segments: int) -> Scores:
    """A `system_id` divides the lines among systems, and a `segment_id` puts them in order."""
    by_system: dict[str, list[Unit]] = defaultdict(list)
    for unit in units_of(file.table_lines, file):
        by_system[unit.texts.get("system_id") or unit.texts.get("system", "")].append(unit)
    scores = ErrorScores()
    for system, units in by_system.items():
        scores[system] = [_prediction(unit, file) for unit in _in_order(units)]
    return scores


def _in_order(units: list[Unit]) -> list[Unit]:
    """Ids that do not simply count the segments say nothing of their order."""
    by_id = {unit.id: unit for unit in units}
    for start in (0, 1):
        ids = [str(start + place) for place in range(len(units))]
        if by_id.keys() == set(ids):
            return [by_id[own] for own in ids]
    return units


def _prediction(unit: Unit, file: InputFile) -> float | None:
    where = f"{file}, line {unit.number}"
    if "prediction" not in unit.texts:
        raise InputError(f"{where}: this is MetricX's JSONL, but the line has no prediction.")
    return parse_score(unit.texts["prediction"], where)


READER = ScoreReader(recognises, read)
