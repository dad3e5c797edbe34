"""A CSV or TSV table with a row for each run."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.aligned import Texts, read_texts
from difficulty_metric.inputs.files import STDIN, InputFile, split_field
from difficulty_metric.inputs.readers import RunsRead, RunsReader, RunsRequest, any_file
from difficulty_metric.inputs.reading import read_scores
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.scores import Scores, parse_score, scores_of
from difficulty_metric.inputs.sides import TextFiles
from difficulty_metric.inputs.tables import Row, read_table
from difficulty_metric.languages import UNKNOWN_PAIR, Pair, parse_pair, parse_pairs

MAX_ROWS = 250_000
_REQUIRED = ("system", "testset")
_YES = {"", "yes", "y", "true", "1"}
_NO = {"no", "n", "false", "0"}
_NEEDS_SOURCE = re.compile(r"hypothesis|scores|documents|reference\d*")


class _Wanted(NamedTuple):
    """A test set, as the cells of its rows name it."""

    name: str
    pair: Pair | None
    source: str
    references: tuple[str, ...]
    documents: str


def read(file: InputFile, request: RunsRequest) -> RunsRead:
    rows = read_table(file, _REQUIRED)
    if len(rows) > MAX_ROWS:
        raise InputError(f"{file} is past the limit of {MAX_ROWS:,} rows.")
    pairs = parse_pairs(request.pairs)
    wanted = [_wanted_by(row, pairs) for row in rows]
    files = _ListedFiles(file, zip(rows, wanted, strict=True))
    runs, at_hand = [], set()
    for row, testset in zip(rows, wanted, strict=True):
        pair = testset.pair or files.stated_pair(testset, row)
        at_hand.add(str(pair))
        if pair in pairs or not pairs:
            runs += _runs_of(row, testset, files)
    return RunsRead(runs, files.paths, sorted(at_hand))


class _ListedFiles:
    """The files that a table names. Each is read once, and `paths` lists them all."""

    def __init__(self, table: InputFile, rows: Iterable[tuple[Row, _Wanted]]) -> None:
        self.paths = [Path(table.path)]
        self._folder = Path() if table.path == STDIN else Path(table.path).parent
        self._files = TextFiles(table.encoding)
        # A test set's outputs are read together, so that they all have the same segments.
        self._outputs: dict[_Wanted, dict[str, int]] = defaultdict(dict)
        self._written_pairs: dict[_Wanted, set[str]] = defaultdict(set)
        for row, wanted in rows:
            if written := _written_pair(row):
                self._written_pairs[wanted].add(written)
            if row["hypothesis"]:
                places = self._outputs[wanted]
                places.setdefault(row["hypothesis"], len(places))
        self._path = cache(self._find_path)
        self._texts = cache(self._read_texts)
        self._all_scores = cache(self._read_scores)
        self.testset = cache(self._read_testset)

    def stated_pair(self, wanted: _Wanted, row: Row) -> Pair:
        if wanted.source:
            _check_row(row)
            if pair := self._texts(wanted).languages.pair:
                return pair
        raise InputError(
            f"{row.where} has no language pair. Name one with -l, such as -l en-de, or fill in a "
            "pair column."
        )

    def output(self, cell: str, wanted: _Wanted) -> list[str]:
        return self._texts(wanted).outputs[self._outputs[wanted][cell]]

    def scores(self, cell: str, system: str, wanted: _Wanted) -> list[float | None]:
        path, texts = self._path(cell), self._texts(wanted)
        by_system = self._all_scores(path, texts.total, texts.names[0])
        return texts.kept(scores_of(system, by_system, path))

    def _find_path(self, cell: str) -> Path:
        path = self._folder / os.path.expanduser(cell)
        if not os.path.exists(split_field(path)[0]):
            # A table typed on Windows separates folders with backslashes.
            path = self._folder / cell.replace("\\", "/")
        self.paths.append(Path(split_field(path)[0]))
        return path

    def _read_scores(self, path: Path, segments: int, source: str) -> Scores:
        return read_scores(path, segments, source, self._files.encoding)

    def _read_texts(self, wanted: _Wanted) -> Texts:
        return read_texts(
            self._path(wanted.source),
            [self._path(cell) for cell in wanted.references],
            [self._path(cell) for cell in self._outputs[wanted]],
            pair=wanted.pair,
            documents=self._path(wanted.documents) if wanted.documents else None,
            files=self._files,
        )

    def _read_testset(self, wanted: _Wanted) -> TestSet:
        if wanted.source:
            names = [wanted.source, *wanted.references]
            testset = replace(self._texts(wanted), names=names).testset(wanted.name)
        else:
            testset = TestSet(wanted.name, pair=wanted.pair or UNKNOWN_PAIR)
        testset.written_pairs |= self._written_pairs[wanted]
        return testset


def _wanted_by(row: Row, pairs: list[Pair]) -> _Wanted:
    columns = sorted(column for column in row if re.fullmatch(r"reference\d*", column))
    references = tuple(row[column] for column in columns if row[column])
    name = unicodedata.normalize("NFC", row["testset"])
    return _Wanted(name, _pair_of(row, pairs), row["source"], references, row["documents"])


def _runs_of(row: Row, wanted: _Wanted, files: _ListedFiles) -> list[Run]:
    """A row's scores and its output are a run each."""
    _check_row(row)
    system = unicodedata.normalize("NFC", row["system"])
    testset = files.testset(wanted)
    metric = row["metric"] or None
    scores = files.scores(row["scores"], system, wanted) if row["scores"] else None
    score = parse_score(row["score"], row.where)

    runs = []
    is_anchor = _is_anchor(row)
    if scores is not None or score is not None:
        signature = row["signature"] or None
        runs.append(
            Run(system, testset, None, metric, scores, score, signature, row.where, is_anchor)
        )
    if row["hypothesis"]:
        output = files.output(row["hypothesis"], wanted)
        # Beside scores, the metric column names theirs and does not limit the output.
        runs.append(
            Run(
                system,
                testset,
                output,
                None if runs else metric,
                origin=row.where,
                anchor=is_anchor,
            )
        )
    if not runs:
        raise InputError(f"{row.where}: fill in hypothesis, or metric with scores or score.")
    return runs


def _check_row(row: Row) -> None:
    for column in _REQUIRED:
        if not row[column]:
            raise InputError(f"{row.where}: the {column} column is empty.")
    if not row["source"] and any(row[column] for column in row if _NEEDS_SOURCE.fullmatch(column)):
        raise InputError(
            f"{row.where}: the source column is empty. Only a published score, with no other "
            "files, can do with the test set's name."
        )


def _written_pair(row: Row) -> str:
    return row["pair"] or row["languagepair"] or row["langpair"]


def _pair_of(row: Row, wanted: list[Pair]) -> Pair | None:
    """None where it is left to the row's files."""
    if stated := _written_pair(row):
        try:
            return parse_pair(stated)
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from error
    return wanted[0] if len(wanted) == 1 else None


def _is_anchor(row: Row) -> bool:
    cell = row["anchor"].lower()
    if cell not in _YES | _NO:
        raise InputError(f"{row.where}: the anchor column is yes, no or empty, not {cell!r}.")
    return cell in _YES


READER = RunsReader(any_file, read)
