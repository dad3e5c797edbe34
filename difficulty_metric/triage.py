"""How hard each source segment is: where human judges are likely to find MT poor."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.estimators.calibration import Calibration, Head, load_calibration
from difficulty_metric.estimators.prediction import CHARACTERS_A_BATCH, apply_head
from difficulty_metric.features.families import FEATURE_FAMILIES
from difficulty_metric.inputs.text import checked_segments
from difficulty_metric.languages import parse_language, parse_pair
from difficulty_metric.results import Result, Table
from difficulty_metric.storage import StrPath

_ROWS_AT_ONCE = 5000


@dataclass
class Difficulty(Result):
    """`columns` has an array for each key of a segment: line, difficulty, percentile, features.

    A difficulty of 0 is the median WMT segment's, and 1 is a standard deviation of human ratings.
    """

    signature: str
    columns: dict[str, Array] = field(repr=False)
    summary: dict[str, float]
    texts: dict[int, str] = field(repr=False)
    """With `hardest`, the segments by line."""
    notes: list[str]

    def records(self) -> Iterator[dict[str, Any]]:
        for row in self._rows(self.columns):
            record = dict(zip(self.columns, row, strict=True))
            yield record | {"source": self.texts[row[0]]} if self.texts else record

    def json_parts(self) -> dict[str, Any]:
        return {"signature": self.signature, "summary": self.summary, "segments": self.records()}

    def to_dict(self) -> dict[str, Any]:
        return self.json_parts() | {"segments": list(self.records())}

    def tables(self) -> list[Table]:
        keys = [key for key in self.columns if not key.endswith("_effect")]
        rows: Iterator[Any] = self._rows(keys)
        if self.texts:
            rows = ((*row, self.texts[row[0]]) for row in rows)
        titles = [key.replace("_", " ").capitalize() for key in keys]
        summary = [key.replace("_", " ").capitalize() for key in self.summary]
        return [
            Table("Segments (higher is harder)", titles + ["Source"] * bool(self.texts), rows),
            Table("The test set", summary, [list(self.summary.values())], 2, [self.signature]),
        ]

    def _rows(self, keys: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        columns = [self.columns[key] for key in keys]
        for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
            yield from zip(
                *(c[start : start + _ROWS_AT_ONCE].tolist() for c in columns), strict=True
            )


class _Batch(NamedTuple):
    columns: dict[str, Array]
    hardest: dict[int, str]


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
    calibration, notes = load_calibration(estimator), []
    family, head = FEATURE_FAMILIES[calibration.features], calibration.heads[calibration.triage]
    family.check(language)
    if calibration.triage != "triage":
        notes.append(
            f"This calibration has no human scores: difficulty is for {calibration.triage}."
        )
    if language not in calibration.percentiles:
        notes.append(f"The calibration has no '{language}' sources: percentiles are among all.")
    percentiles = calibration.percentiles.get(language, calibration.percentiles["all"])
    batches, seconds = _batches(checked_segments(source, "source"), family.seconds_a_character)
    tasks = ((calibration.features, head, batch, hardest or 0) for batch in batches)
    parts, texts, done = [], dict[int, tuple[float, str]](), 0
    for columns, kept in parallel.run(_measure, tasks, seconds, "difficulty", family.threaded):
        texts |= {done + i + 1: (-columns["difficulty"][i], text) for i, text in kept.items()}
        texts = dict(sorted(texts.items(), key=lambda item: (item[1][0], item[0]))[:hardest])
        parts.append(columns)
        done += len(columns["difficulty"])
    found = {key: np.concatenate([part.pop(key) for part in parts]) for key in list(parts[0])}
    hardness = found.pop("difficulty")
    for aspect, level in (head.levels.get(language) or _mean_level(head)).items():
        found[f"{aspect}_effect"] += level
    columns = {
        "line": np.arange(1, done + 1),
        "difficulty": hardness - percentiles[50],
        "percentile": np.interp(hardness, percentiles, range(101)),
    } | found
    summary = {
        "segments": done,
        "mean_difficulty": float(columns["difficulty"].mean()),
        "median_percentile": float(np.median(columns["percentile"])),
        "share_in_hardest_fifth": float((columns["percentile"] > 80).mean()),
    }
    if hardest:
        columns = {key: values[np.array(list(texts)) - 1] for key, values in columns.items()}
    signature = calibration.signature(f"source:{language}")
    return Difficulty(signature, columns, summary, {k: t for k, (_, t) in texts.items()}, notes)


def _mean_level(head: Head) -> dict[str, float]:
    levels = list(head.levels.values())
    return {aspect: float(np.mean([level[aspect] for level in levels])) for aspect in levels[0]}


def _batches(segments: Iterator[str], cost: float) -> tuple[Iterator[list[str]], float]:
    """The stream in batches, and the seconds that the first few would take."""

    def split() -> Iterator[list[str]]:
        batch, size = [], 0
        for segment in segments:
            batch.append(segment)
            if (size := size + len(segment) + 10) >= min(CHARACTERS_A_BATCH, 1 / cost):
                yield batch
                batch, size = [], 0
        yield from [batch] if batch else []

    rest, first, seconds = split(), [], 0.0
    while seconds < 2 and (batch := next(rest, None)):
        first.append(batch)
        seconds += cost * sum(len(segment) + 10 for segment in batch)
    return chain(first, rest), seconds


def _measure(family: str, head: Head, source: list[str], keep: int) -> _Batch:
    aspects = apply_head(head, features := FEATURE_FAMILIES[family].measure(source, None))
    columns = {"difficulty": -np.sum(list(aspects.values()), axis=0)}
    columns |= {
        name.removeprefix("shown."): v for name, v in features.items() if name.startswith("shown.")
    }
    columns |= {f"{aspect}_effect": -values for aspect, values in aspects.items()}
    order = np.argsort(-columns["difficulty"], kind="stable")[:keep].tolist()
    return _Batch(columns, {line: source[line] for line in order})
