"""A CSV or TSV table with a row for each run."""

import os
import re
import unicodedata
from functools import cache
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import STDIN, InputFile, split_field
from difficulty_metric.inputs.readers import RunsRead, RunsReader, RunsRequest, any_file
from difficulty_metric.inputs.reading import read_lines, read_scores, read_verbatim
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.scores import Scores, parse_score, scores_of
from difficulty_metric.inputs.segments import check_same_length
from difficulty_metric.inputs.tables import Row, read_table
from difficulty_metric.languages import Pair, parse_pair

MAX_ROWS = 20_000
_REQUIRED = ("system", "testset")
_NEEDS_SOURCE = re.compile(r"hypothesis|scores|documents|reference\d*")


def read(file: InputFile, request: RunsRequest) -> RunsRead:
    if request.by_domain or request.reference:
        raise InputError("--by and --reference are for an mt-metrics-eval folder, not a table.")
    files = _ListedFiles(file, parse_pair(request.pair))
    rows = read_table(file, _REQUIRED)
    if len(rows) > MAX_ROWS:
        raise InputError(f"{file} is past the limit of {MAX_ROWS:,} rows.")
    runs = [run for row in rows for run in _runs_of(row, files)]
    return RunsRead(runs, files.paths)


class _ListedFiles:
    """The files that a table names. Each is read once, and `paths` lists them all."""

    def __init__(self, table: InputFile, pair: Pair) -> None:
        self.pair = pair
        self.paths = [Path(table.path)]
        self._folder = Path() if table.path == STDIN else Path(table.path).parent
        self._encoding = table.encoding
        self.path = cache(self._find_path)
        self.lines = cache(self._read_lines)
        self.scores = cache(self._read_scores)
        self.testset = cache(self._read_testset)

    def text(self, cell: str, source: str) -> list[str]:
        """A text that must be as long as its source."""
        text = self.lines(self.path(cell))
        source_text = self.lines(self.path(source))
        check_same_length({str(self.path(source)): source_text, str(self.path(cell)): text})
        return text

    def _find_path(self, cell: str) -> Path:
        path = self._folder / os.path.expanduser(cell)
        # A table typed on Windows separates folders with backslashes.
        return path if os.path.exists(path) else self._folder / cell.replace("\\", "/")

    def _read_lines(self, path: Path) -> list[str]:
        file, _ = split_field(path)
        self.paths.append(Path(file))
        return read_lines(path, self._encoding)

    def _read_documents(self, path: Path, source: Path) -> list[str]:
        self.paths.append(path)
        documents = read_verbatim(path, self._encoding)
        check_same_length({str(source): self.lines(source), str(path): documents})
        return documents

    def _read_scores(self, path: Path, source: Path) -> Scores:
        self.paths.append(path)
        return read_scores(path, len(self.lines(source)), str(source), self._encoding)

    def _read_testset(
        self, name: str, source: str, references: tuple[str, ...], documents: str
    ) -> TestSet:
        if not source:
            return TestSet(name, pair=self.pair)
        return TestSet(
            name,
            self.lines(self.path(source)),
            [self.text(reference, source) for reference in references],
            self._read_documents(self.path(documents), self.path(source)) if documents else None,
            references,
            self.pair,
            source,
        )


def _runs_of(row: Row, files: _ListedFiles) -> list[Run]:
    """A row's scores and its output are a run each."""
    _check_row(row, files.pair)
    system = unicodedata.normalize("NFC", row["system"])
    name = unicodedata.normalize("NFC", row["testset"])
    columns = sorted(column for column in row if re.fullmatch(r"reference\d*", column))
    references = tuple(row[column] for column in columns if row[column])
    testset = files.testset(name, row["source"], references, row["documents"])
    metric = row["metric"] or None

    scores = None
    if row["scores"]:
        path = files.path(row["scores"])
        scores = scores_of(system, files.scores(path, files.path(row["source"])), path)
    score = parse_score(row["score"], row.where)

    runs = []
    if scores is not None or score is not None:
        signature = row["signature"] or None
        runs.append(Run(system, testset, None, metric, scores, score, signature, row.where))
    if row["hypothesis"]:
        output = files.text(row["hypothesis"], row["source"])
        # Beside scores, the metric column names theirs and does not limit the output.
        runs.append(Run(system, testset, output, None if runs else metric, origin=row.where))
    if not runs:
        raise InputError(f"{row.where}: fill in hypothesis, or metric with scores or score.")
    return runs


def _check_row(row: Row, pair: Pair) -> None:
    for column in _REQUIRED:
        if not row[column]:
            raise InputError(f"{row.where}: the {column} column is empty.")
    if not row["source"] and any(row[column] for column in row if _NEEDS_SOURCE.fullmatch(column)):
        raise InputError(
            f"{row.where}: the source column is empty. Only a published score, with no other "
            "files, can do with the test set's name."
        )
    stated = row["pair"] or row["languagepair"] or row["langpair"]
    if stated and parse_pair(stated) != pair:
        raise InputError(
            f"{row.where} is {stated}, not {pair}. Scores compare only within one "
            "language pair: make a leaderboard for each."
        )


READER = RunsReader(any_file, read)
