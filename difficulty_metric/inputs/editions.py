"""Folders in the layout of mt-metrics-eval: one edition of a shared task, a file set per pair."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.reading import read_lines, read_scores, read_verbatim
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.scores import Scores
from difficulty_metric.inputs.segments import check_same_length
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.storage import StrPath

_SCORE_SUFFIX = ".seg.score"
_HUMAN = re.compile(
    r"""(?i: ref [-_.\ ]? (?:[a-z]|\d+|stud)? | synthetic_ref )
      | (?i: reference | human ) (?: [A-Z\d] | [-_.\ ] (?i: [a-z] | \d+ | ref | translation ) )?""",
    re.VERBOSE,
)
_SUBMISSION_NUMBER = re.compile(r"\.\d+$")
_BEFORE_2022 = re.compile(r"wmt[-_ ]?(20)?(1\d|2[01])(?!\d)", re.IGNORECASE)
_NAMES_BEFORE_2022 = {"comet": "COMET-20"}
"""Names that editions of those years use for another model than the one that bears them now."""


def is_human(system: str) -> bool:
    """Whether a system has one of the names that WMT gives to human translations.

    >>> [is_human(name) for name in ("refB", "Human-A.0", "refined-v2", "humanoid")]
    [True, True, False, False]
    """
    return bool(_HUMAN.fullmatch(_SUBMISSION_NUMBER.sub("", system)))


@dataclass
class EditionPair:
    """One language pair of an edition. Files are read when first needed."""

    folder: Path
    code: str
    encoding: str = "utf-8"

    @property
    def edition(self) -> str:
        return self.folder.resolve().name

    @cached_property
    def pair(self) -> Pair:
        return parse_pair(self.code)

    @property
    def source_path(self) -> Path:
        return self.folder / "sources" / f"{self.code}.txt"

    @cached_property
    def source(self) -> list[str]:
        return read_lines(self.source_path, self.encoding)

    @cached_property
    def reference_paths(self) -> dict[str, Path]:
        paths = self._files("references", f"{self.code}.*.txt")
        return {path.stem.removeprefix(f"{self.code}."): path for path in paths}

    @cached_property
    def _reference_names(self) -> set[str]:
        """Of every pair, since a pair's scores can cover a reference whose text it lacks."""
        return {path.stem.partition(".")[2].lower() for path in self._files("references", "*.txt")}

    def _is_system(self, name: str) -> bool:
        return not is_human(name) and name.lower() not in self._reference_names

    @cached_property
    def _labels(self) -> list[list[str]] | None:
        path = self.folder / "documents" / f"{self.code}.docs"
        if not path.exists():
            return None
        rows = [line.split(maxsplit=1) for line in read_verbatim(path, self.encoding)]
        check_same_length({str(self.source_path): self.source, str(path): rows})
        for number, row in enumerate(rows, 1):
            if len(row) != 2:
                raise InputError(f"{path}, line {number}: expected a domain and a document.")
        return rows

    def domains(self) -> dict[str, list[int]]:
        """The lines of each domain, counted from 0."""
        lines = defaultdict(list)
        for line in range(len(self.source)):
            lines[self._labels[line][0] if self._labels else "unknown"].append(line)
        return dict(lines)

    def testset(self, reference: str | None = None) -> TestSet:
        """The whole test set with the named reference; by default the first, if there is one."""
        if reference and reference not in self.reference_paths:
            raise InputError(
                f"{self.folder} has no reference {reference} for {self.code}. "
                f"It has: {', '.join(self.reference_paths) or 'none'}."
            )
        names = [reference] if reference else list(self.reference_paths)[:1]
        return TestSet(
            self.edition,
            self.source,
            [self._read(self.reference_paths[name]) for name in names],
            [document for _, document in self._labels] if self._labels else None,
            [str(self.reference_paths[name]) for name in names],
            self.pair,
            source_name=str(self.source_path),
        )

    def outputs(self) -> dict[str, list[str]]:
        """Each system's output, without the human translations."""
        paths = self._files(f"system-outputs/{self.code}", "*.txt")
        return {path.stem: self._read(path) for path in paths if self._is_system(path.stem)}

    @cached_property
    def score_paths(self) -> dict[str, Path]:
        """Score files by name, such as 'mqm' or 'COMET-refA'."""
        paths = [
            *self._files("human-scores", f"{self.code}.*{_SCORE_SUFFIX}"),
            *self._files(f"metric-scores/{self.code}", f"*{_SCORE_SUFFIX}"),
        ]
        return {p.name.removesuffix(_SCORE_SUFFIX).removeprefix(f"{self.code}."): p for p in paths}

    def scores(self, name: str) -> Scores:
        """The segment scores of each system that has any, without the human translations."""
        path = self.score_paths[name]
        scores = read_scores(path, len(self.source), str(self.source_path), self.encoding)
        return {
            system: values
            for system, values in scores.items()
            if self._is_system(system) and any(value is not None for value in values)
        }

    def split_score_name(self, name: str) -> tuple[str, str | None]:
        """A score file's metric as it is known today, and its reference, if it has one."""
        metric, reference = self.split_as_written(name)
        if _BEFORE_2022.search(self.edition):
            metric = _NAMES_BEFORE_2022.get(metric.lower(), metric)
        return metric, reference

    def split_as_written(self, name: str) -> tuple[str, str | None]:
        """The same, with the metric as the file's name has it."""
        metric, _, reference = name.rpartition("-")
        if self.score_paths[name].parent.name == "human-scores" or not metric:
            return name, None
        return metric, reference if reference in self.reference_paths else None

    def _files(self, folder: str, pattern: str) -> list[Path]:
        return sorted(p for p in (self.folder / folder).glob(pattern) if p.name[0] != ".")

    def _read(self, path: Path) -> list[str]:
        lines = read_lines(path, self.encoding)
        check_same_length({str(self.source_path): self.source, str(path): lines})
        return lines


def read_edition(folder: StrPath, encoding: str = "utf-8") -> list[EditionPair]:
    """Every language pair of an mt-metrics-eval folder."""
    sources = sorted(Path(folder, "sources").glob("[!.]*.txt"))
    if not sources:
        raise InputError(f"{folder} is not an mt-metrics-eval folder: it has no sources/PAIR.txt.")
    return [EditionPair(Path(folder), path.stem, encoding) for path in sources]


def find_pair(folder: StrPath, pair: str, encoding: str = "utf-8") -> EditionPair:
    """One language pair of an mt-metrics-eval folder, however the pair is spelled."""
    pairs = read_edition(folder, encoding)
    matches = [data for data in pairs if data.code.lower() == pair.lower()]
    if not matches:
        matches = [data for data in pairs if data.pair == parse_pair(pair)]
    if len(matches) != 1:
        choices = ", ".join(data.code for data in matches or pairs)
        raise InputError(f"{folder} has no one pair {pair}. Choose from: {choices}.")
    return matches[0]
