"""How hard each source segment is: where human judges are likely to find MT poor."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import TRIAGE, Calibration
from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.commands.budget import Budget, spend
from difficulty_metric.commands.hardness import measure_stream
from difficulty_metric.errors import InputError
from difficulty_metric.features.sets import FEATURE_SETS
from difficulty_metric.inputs.checks.casing import is_lower_cased
from difficulty_metric.inputs.checks.excerpts import excerpt
from difficulty_metric.inputs.checks.marks import check_no_marks
from difficulty_metric.inputs.checks.stated_pair import check_source_language
from difficulty_metric.inputs.reading import SegmentStream
from difficulty_metric.inputs.segments import checked_segments
from difficulty_metric.inputs.stated_languages import no_pair
from difficulty_metric.languages import parse_language, parse_pair
from difficulty_metric.report.difficulty import Difficulty
from difficulty_metric.storage import StrPath

LINES_CHECKED = 2000
"""A stream is checked by its start, which should be longer than its first document."""


@dataclass
class _Places:
    """Where a file has each of its segments, noted as they are read."""

    ids: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    written: dict[int, str] | None = None
    """If it is wanted: by line, the segments that have placeholders, as their file has them."""

    def texts(self, stream: SegmentStream) -> Iterator[str]:
        for line, segment in enumerate(stream, 1):
            if segment.written and self.written is not None:
                self.written[line] = segment.written
            if segment.id is not None:
                self.ids.append(segment.id)
                self.documents.append(segment.document or "")
            yield segment.text

    def columns(self) -> dict[str, Array]:
        named = {"id": self.ids, "document": self.documents}
        return {key: np.array(values, object) for key, values in named.items() if any(values)}


def difficulty(
    source: Iterable[str] | SegmentStream,
    pair: str | None = None,
    *,
    estimator: StrPath | Calibration = "surface",
    hardest: int | None = None,
    budget: str | int | None = None,
) -> Difficulty:
    """Each segment's difficulty, from the source alone. `source` may be a stream of any length.

    `pair` is a language pair or just the source language. A source from `stream_segments` brings
    its ids, and the pair if its file states one. With `hardest`, only that many segments are kept,
    hardest first and with their text. A `budget`, such as '20%' or 5000 words, keeps those with the
    most expected error for their words. The summary always covers all segments.
    """
    if hardest is not None and hardest < 1:
        raise InputError("hardest must be a whole number above 0.")
    if hardest is not None and budget is not None:
        raise InputError("Give either hardest or a budget.")
    allowed = None if budget is None else Budget.parse(budget)
    places = _Places(written={} if hardest or allowed else None)
    file_notes: list[str] = []
    if isinstance(source, SegmentStream):
        pair, file_notes = pair or source.pair, source.notes
        source = places.texts(source)
    language = _source_language(pair)
    calibration = load_calibration(estimator)
    FEATURE_SETS[calibration.features].check(language)

    segments = checked_segments(source, "source")
    start = list(islice(segments, LINES_CHECKED))
    lines = excerpt(start)
    check_no_marks(lines, "the source")
    check_source_language(lines, "the source", language)
    if allowed:
        start += segments  # A budget needs all the text, as any segment may be picked.

    measured = measure_stream(chain(start, segments), calibration, language, hardest)
    hardness = measured.columns.pop("difficulty")
    percentiles = calibration.percentiles.get(language, calibration.percentiles["all"])
    columns = {
        "line": np.arange(1, len(hardness) + 1),
        **places.columns(),
        "difficulty": hardness - percentiles[50],
        "percentile": np.interp(hardness, percentiles, range(101)),
        **measured.columns,
    }
    summary = _summary(columns)
    sources = {segment.line: segment.source for segment in measured.hardest}
    picked = None
    if allowed:
        spent = spend(allowed, start, columns["difficulty"], calibration.error_growth)
        columns["words"] = spent.words
        sources = {row + 1: start[row] for row in spent.rows}
        picked = spent.picked
    if sources:
        sources = {line: (places.written or {}).get(line, text) for line, text in sources.items()}
        rows = np.array(list(sources)) - 1
        columns = {key: values[rows] for key, values in columns.items()}
    notes = [*file_notes, *_notes(calibration, language, lines)]
    signature = calibration.signature(source=language)
    return Difficulty(signature, columns, summary, sources, notes, picked)


def _source_language(pair: str | None) -> str:
    if pair is None:
        raise no_pair()
    return parse_pair(pair).source if "-" in pair else parse_language(pair)


def _summary(columns: dict[str, Array]) -> dict[str, float]:
    return {
        "segments": len(columns["line"]),
        "mean_difficulty": float(columns["difficulty"].mean()),
        "median_percentile": float(np.median(columns["percentile"])),
        "share_in_hardest_fifth": float((columns["percentile"] > 80).mean()),
    }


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
