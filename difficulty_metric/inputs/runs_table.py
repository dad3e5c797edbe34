"""Runs from a table or from an mt-metrics-eval folder."""

import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.editions import EditionPair, find_pair
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.scores import Scores, parse_score, read_scores, scores_of
from difficulty_metric.inputs.tables import Row, read_table
from difficulty_metric.inputs.text import STDIN, check_same_length, read_lines
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.storage import StrPath

MAX_RUNS = 20_000


class RunsTable:
    """The runs of a CSV or TSV table. Each file is read once, and `paths` lists them all."""

    def __init__(self, path: StrPath, pair: str | Pair, encoding: str = "utf-8") -> None:
        self.paths = [Path(path)]
        self._folder = Path() if path == STDIN else Path(path).parent
        self._pair, self._encoding = parse_pair(pair), encoding
        self._testsets: dict[str, tuple[TestSet, list[Path | None], Row]] = {}
        self._lines, self._scores = cache(self._read_lines), cache(self._read_scores)
        rows = read_table(path, ["system", "testset", "source"], encoding)
        if len(rows) > MAX_RUNS:
            raise InputError(f"{path} is past the limit of {MAX_RUNS:,} rows.")
        self.runs = [run for row in rows for run in self._runs(row)]

    def _path(self, cell: str) -> Path:
        path = self._folder / os.path.expanduser(cell)
        # A table typed on Windows separates folders with backslashes.
        return path if os.path.exists(path) else self._folder / cell.replace("\\", "/")

    def _read_lines(self, path: Path) -> list[str]:
        self.paths.append(path)
        return read_lines(path, self._encoding)

    def _read_scores(self, path: Path, source: Path) -> Scores:
        self.paths.append(path)
        return read_scores(path, len(self._lines(source)), str(source), self._encoding)

    def _text(self, path: Path, source: Path) -> list[str]:
        check_same_length({str(source): self._lines(source), str(path): self._lines(path)})
        return self._lines(path)

    def _testset(self, row: Row) -> TestSet:
        columns = sorted(c for c in row if re.fullmatch(r"reference\d*", c) and row[c])
        source, *references = (self._path(row[column]) for column in ["source", *columns])
        documents = self._path(row["documents"]) if row["documents"] else None
        paths = [source, documents, *references]
        testset, first_paths, first = self._testsets.get(row["testset"], (None, None, row))
        if testset and paths == first_paths:
            return testset
        found = TestSet(
            row["testset"],
            self._lines(source),
            [self._text(path, source) for path in references],
            self._text(documents, source) if documents else None,
            [row[column] for column in columns],
        )
        if testset is None:
            self._testsets[found.name] = found, paths, row
        elif (found.key, found.documents) != (testset.key, testset.documents):
            what = "sources" if found.source != testset.source else "references or documents"
            raise InputError(
                f"The test set {found.name} has two {what} ({first.where}; {row.where}). "
                "Give it the same files in every row, or use two names."
            )
        return testset or found

    def _runs(self, row: Row) -> list[Run]:
        for column in ("system", "testset", "source"):
            if not row[column]:
                raise InputError(f"{row.where}: the {column} column is empty.")
        row.update({key: unicodedata.normalize("NFC", row[key]) for key in ("system", "testset")})
        stated = row["pair"] or row["languagepair"] or row["langpair"]
        if stated and parse_pair(stated) != self._pair:
            raise InputError(
                f"{row.where} is {stated}, not {self._pair}. Scores compare only within one "
                "language pair: make a leaderboard for each."
            )
        testset, source = self._testset(row), self._path(row["source"])
        system, metric, signature = row["system"], row["metric"] or None, row["signature"] or None
        runs, scores = [], None
        if row["scores"]:
            path = self._path(row["scores"])
            scores = scores_of(system, self._scores(path, source), path)
        score = parse_score(row["score"], row.where)
        if scores is not None or score is not None:
            runs.append(Run(system, testset, None, metric, scores, score, signature, row.where))
        if row["hypothesis"]:
            output = self._text(self._path(row["hypothesis"]), source)
            runs.append(Run(system, testset, output, None if runs else metric, origin=row.where))
        if not runs:
            raise InputError(f"{row.where}: fill in hypothesis, or metric with scores or score.")
        return runs


def edition_runs(data: EditionPair, scores: Sequence[str], reference: str | None) -> list[Run]:
    """The outputs of an edition's pair, and its runs in the named score files."""
    testset = data.testset(reference)
    runs = [Run(system, testset, output) for system, output in data.outputs().items()]
    for name in scores:
        metric, _ = data.split_score_name(name)
        runs += [Run(s, testset, None, metric, found) for s, found in data.scores(name).items()]
    return runs


def by_domain(runs: Sequence[Run], data: EditionPair) -> list[Run]:
    """The runs of `edition_runs`, with each domain as a test set of its own."""
    parts = [(runs[0].testset.part(name, lines), lines) for name, lines in data.domains().items()]
    return [found for run in runs for part in parts if (found := run.part(*part))]


def read_runs(
    path: StrPath,
    pair: str,
    *,
    by: str | None = None,
    reference: str | None = None,
    encoding: str = "utf-8",
) -> list[Run]:
    """The runs of a table, or of one pair in an mt-metrics-eval folder.

    For a folder, `by="domain"` makes each domain a test set, and `reference` names the reference
    (by default the first). Its score files for that reference come as runs of their metrics.
    """
    return read_runs_and_paths(path, pair, by, reference, encoding, None)[0]


def read_runs_and_paths(
    path: StrPath,
    pair: str,
    by: str | None,
    reference: str | None,
    encoding: str,
    wanted: Callable[[str], bool] | None,
) -> tuple[list[Run], list[Path]]:
    """`read_runs`, and the files or folder that it read. `wanted` picks a folder's metrics."""
    if by not in (None, "domain"):
        raise InputError(f"Cannot split by {by!r}: only by 'domain'.")
    if not os.path.isdir(path):
        if by or reference:
            raise InputError("--by and --reference are for an mt-metrics-eval folder, not a table.")
        table = RunsTable(path, pair, encoding)
        return table.runs, table.paths
    data = find_pair(path, pair, encoding)
    reference = reference or next(iter(data.reference_paths), None)
    scores = [
        name
        for name in data.score_paths
        for metric, against in [data.split_score_name(name)]
        if against in (None, reference)
        and metric.lower() not in ("bleu", "chrf", "ter")
        and (wanted is None or wanted(metric))
    ]
    if not (runs := edition_runs(data, scores, reference)):
        known = sorted({data.split_score_name(name)[0] for name in data.score_paths})
        raise InputError(
            f"{path} has no outputs for {data.code}. "
            f"Choose one of its score files with -m: {', '.join(known) or 'it has none'}."
        )
    return by_domain(runs, data) if by else runs, [Path(path)]
