"""Measure a stream of source segments in batches, and keep the text of only the hardest."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.calibration.heads import Head, Level, summed
from difficulty_metric.features.feature import Use
from difficulty_metric.features.sets import CHARACTERS_A_BATCH, FEATURE_SETS, SEGMENT_OVERHEAD
from difficulty_metric.inputs.markup import without_markup
from difficulty_metric.languages import UNKNOWN_PAIR

_SECONDS_READ_AHEAD = 2
"""How much work is read before deciding whether a stream is worth several cores."""


class Hard(NamedTuple):
    """A segment that may be among the hardest. These sort hardest first."""

    ease: float
    line: int
    source: str


class Measures(NamedTuple):
    columns: dict[str, Array]
    hardest: list[Hard]


def measure_stream(
    segments: Iterator[str], calibration: Calibration, language: str, keep: int | None
) -> Measures:
    """The columns of all segments, and the `keep` hardest."""
    feature_set = FEATURE_SETS[calibration.features]
    head = calibration.heads[calibration.triage]
    level = head.levels.get(language) or _mean_level(head)
    batches, seconds = _batches(segments, feature_set.seconds_a_character)
    tasks = ((calibration.features, head, level, *batch, keep or 0) for batch in batches)
    parts = []
    hardest: list[Hard] = []
    for batch in parallel.run(_measure, tasks, seconds, "difficulty", feature_set.threaded):
        parts.append(batch.columns)
        hardest = sorted(hardest + batch.hardest)[:keep]
    # Each column is taken out as it is joined, so that memory does not double.
    columns = {key: np.concatenate([part.pop(key) for part in parts]) for key in list(parts[0])}
    return Measures(columns, hardest)


def _mean_level(head: Head) -> Level:
    levels = list(head.levels.values())
    return {aspect: float(np.mean([level[aspect] for level in levels])) for aspect in levels[0]}


def _batches(
    segments: Iterator[str], seconds_a_character: float
) -> tuple[Iterator[tuple[int, list[str]]], float]:
    """The stream in batches, each with its first line, and the seconds that the first few take."""
    batches = _split(segments, min(CHARACTERS_A_BATCH, 1 / seconds_a_character))
    read_ahead = []
    seconds = 0.0
    for first_line, batch in batches:
        read_ahead.append((first_line, batch))
        seconds += seconds_a_character * sum(len(segment) + SEGMENT_OVERHEAD for segment in batch)
        if seconds >= _SECONDS_READ_AHEAD:
            break
    return chain(read_ahead, batches), seconds


def _split(segments: Iterator[str], characters: float) -> Iterator[tuple[int, list[str]]]:
    first_line, size = 1, 0
    batch = []
    for segment in segments:
        batch.append(segment)
        size += len(segment) + SEGMENT_OVERHEAD
        if size >= characters:
            yield first_line, batch
            first_line += len(batch)
            batch, size = [], 0
    if batch:
        yield first_line, batch


def _measure(
    feature_set: str, head: Head, level: Level, first_line: int, source: list[str], keep: int
) -> Measures:
    features = FEATURE_SETS[feature_set].measure(list(map(without_markup, source)), None)
    aspects = head.predict(features, UNKNOWN_PAIR)
    ease = summed(aspects)
    columns = {"difficulty": -ease}
    for feature in features.values():
        if feature.use is Use.SHOWN:
            columns[feature.label] = feature.values
    for aspect, values in aspects.items():
        columns[f"{aspect}_effect"] = level[aspect] - values
    rows = np.argsort(ease, kind="stable")[:keep].tolist()
    return Measures(columns, [Hard(ease[row], first_line + row, source[row]) for row in rows])
