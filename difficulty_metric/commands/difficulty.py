"""How hard each source segment is: where human judges are likely to find MT poor."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import TRIAGE, Calibration
from difficulty_metric.calibration.heads import Head, Level, summed
from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.errors import InputError
from difficulty_metric.features.feature import Use
from difficulty_metric.features.sets import CHARACTERS_A_BATCH, FEATURE_SETS, SEGMENT_OVERHEAD
from difficulty_metric.inputs.checks.casing import is_lower_cased
from difficulty_metric.inputs.checks.excerpts import excerpt
from difficulty_metric.inputs.checks.marks import check_no_marks
from difficulty_metric.inputs.checks.stated_pair import check_source_language
from difficulty_metric.inputs.segments import checked_segments
from difficulty_metric.languages import UNKNOWN_PAIR, parse_language, parse_pair
from difficulty_metric.report.difficulty import Difficulty
from difficulty_metric.storage import StrPath

LINES_CHECKED = 2000
"""A stream is checked by its start, which should be longer than its first document."""

_SECONDS_READ_AHEAD = 2
"""How much work is read before deciding whether a stream is worth several cores."""


class _Hard(NamedTuple):
    """A segment that may be among the hardest. These sort hardest first."""

    ease: float
    line: int
    source: str


class _Batch(NamedTuple):
    columns: dict[str, Array]
    hardest: list[_Hard]


def difficulty(
    source: Iterable[str],
    pair: str,
    *,
    estimator: StrPath | Calibration = "surface",
    hardest: int | None = None,
) -> Difficulty:
    """Each segment's difficulty, from the source alone. `source` may be a stream of any length.

    `pair` is a language pair or just the source language. With `hardest`, only that many
    segments are kept, hardest first and with their text; the summary still covers them all.
    """
    if hardest is not None and hardest < 1:
        raise InputError("hardest must be a whole number above 0.")
    language = parse_pair(pair).source if "-" in pair else parse_language(pair)
    calibration = load_calibration(estimator)
    FEATURE_SETS[calibration.features].check(language)

    segments = checked_segments(source, "source")
    start = list(islice(segments, LINES_CHECKED))
    lines = excerpt(start)
    check_no_marks(lines, "the source")
    check_source_language(lines, "the source", language)

    measured = _measure_stream(chain(start, segments), calibration, language, hardest)
    hardness = measured.columns.pop("difficulty")
    percentiles = calibration.percentiles.get(language, calibration.percentiles["all"])
    columns = {
        "line": np.arange(1, len(hardness) + 1),
        "difficulty": hardness - percentiles[50],
        "percentile": np.interp(hardness, percentiles, range(101)),
        **measured.columns,
    }
    summary = {
        "segments": len(hardness),
        "mean_difficulty": float(columns["difficulty"].mean()),
        "median_percentile": float(np.median(columns["percentile"])),
        "share_in_hardest_fifth": float((columns["percentile"] > 80).mean()),
    }
    sources = {segment.line: segment.source for segment in measured.hardest}
    if hardest:
        rows = np.array(list(sources)) - 1
        columns = {key: values[rows] for key, values in columns.items()}
    signature = calibration.signature(source=language)
    return Difficulty(signature, columns, summary, sources, _notes(calibration, language, lines))


def _notes(calibration: Calibration, language: str, lines: list[str]) -> list[str]:
    notes = []
    if is_lower_cased(lines):
        notes.append(
            "The source is lower-cased, and the calibration was fitted on text with capitals. "
            "Compare its segments with each other, not with another text's."
        )
    if calibration.triage != TRIAGE:
        notes.append(
            f"This calibration has no human scores: difficulty is for {calibration.triage}."
        )
    if language not in calibration.percentiles:
        notes.append(f"The calibration has no '{language}' sources: percentiles are among all.")
    return notes


def _measure_stream(
    segments: Iterator[str], calibration: Calibration, language: str, keep: int | None
) -> _Batch:
    feature_set = FEATURE_SETS[calibration.features]
    head = calibration.heads[calibration.triage]
    level = head.levels.get(language) or _mean_level(head)
    batches, seconds = _batches(segments, feature_set.seconds_a_character)
    tasks = ((calibration.features, head, level, *batch, keep or 0) for batch in batches)
    parts = []
    hardest: list[_Hard] = []
    for batch in parallel.run(_measure, tasks, seconds, "difficulty", feature_set.threaded):
        parts.append(batch.columns)
        hardest = sorted(hardest + batch.hardest)[:keep]
    # Each column is taken out as it is joined, so that memory does not double.
    columns = {key: np.concatenate([part.pop(key) for part in parts]) for key in list(parts[0])}
    return _Batch(columns, hardest)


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
) -> _Batch:
    features = FEATURE_SETS[feature_set].measure(source, None)
    aspects = head.predict(features, UNKNOWN_PAIR)
    ease = summed(aspects)
    columns = {"difficulty": -ease}
    for feature in features.values():
        if feature.use is Use.SHOWN:
            columns[feature.label] = feature.values
    for aspect, values in aspects.items():
        columns[f"{aspect}_effect"] = level[aspect] - values
    rows = np.argsort(ease, kind="stable")[:keep].tolist()
    return _Batch(columns, [_Hard(ease[row], first_line + row, source[row]) for row in rows])
