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
from difficulty_metric.languages import Pair, parse_pair, parse_pairs

MAX_ROWS = 250_000
_REQUIRED = ("system", "testset")
_YES = {"", "yes", "y", "true", "1"}
_NO = {"no", "n", "false", "0"}
_NEEDS_SOURCE = re.compile(r"hypothesis|scores|documents|reference\d*")


def read(file: InputFile, request: RunsRequest) -> RunsRead:
    files = _ListedFiles(file)
    rows = read_table(file, _REQUIRED)
    if len(rows) > MAX_ROWS:
        raise InputError(f"{file} is past the limit of {MAX_ROWS:,} rows.")
    wanted = parse_pairs(request.pairs)
    runs = []
    pairs = [_pair_of(row, wanted) for row in rows]
    for row, pair in zip(rows, pairs, strict=True):
        if pair in wanted or not wanted:
            runs += _runs_of(row, pair, files)
    return RunsRead(runs, files.paths, sorted(map(str, set(pairs))))


class _ListedFiles:
    """The files that a table names. Each is read once, and `paths` lists them all."""

    def __init__(self, table: InputFile) -> None:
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
        self, name: str, pair: Pair, source: str, references: tuple[str, ...], documents: str
    ) -> TestSet:
        if not source:
            return TestSet(name, pair=pair)
        return TestSet(
            name,
            self.lines(self.path(source)),
            [self.text(reference, source) for reference in references],
            self._read_documents(self.path(documents), self.path(source)) if documents else None,
            references,
            pair,
            source,
        )


def _runs_of(row: Row, pair: Pair, files: _ListedFiles) -> list[Run]:
    """A row's scores and its output are a run each."""
    _check_row(row)
    system = unicodedata.normalize("NFC", row["system"])
    name = unicodedata.normalize("NFC", row["testset"])
    columns = sorted(column for column in row if re.fullmatch(r"reference\d*", column))
    references = tuple(row[column] for column in columns if row[column])
    testset = files.testset(name, pair, row["source"], references, row["documents"])
    metric = row["metric"] or None

    scores = None
    if row["scores"]:
        path = files.path(row["scores"])
        scores = scores_of(system, files.scores(path, files.path(row["source"])), path)
    score = parse_score(row["score"], row.where)

    runs = []
    is_anchor = _is_anchor(row)
    if scores is not None or score is not None:
        signature = row["signature"] or None
        runs.append(
            Run(system, testset, None, metric, scores, score, signature, row.where, is_anchor)
        )
    if row["hypothesis"]:
        output = files.text(row["hypothesis"], row["source"])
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


def _pair_of(row: Row, wanted: list[Pair]) -> Pair:
    if stated := row["pair"] or row["languagepair"] or row["langpair"]:
        try:
            return parse_pair(stated)
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from error
    if len(wanted) != 1:
        raise InputError(
            f"{row.where} has no language pair. Name one with -l, such as -l en-de, or fill in a "
            "pair column."
        )
    return wanted[0]


def _is_anchor(row: Row) -> bool:
    cell = row["anchor"].lower()
    if cell not in _YES | _NO:
        raise InputError(f"{row.where}: the anchor column is yes, no or empty, not {cell!r}.")
    return cell in _YES


READER = RunsReader(any_file, read)
