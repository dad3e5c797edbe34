"""Folders in the layout of mt-metrics-eval: one edition of a shared task, a file set per pair."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.edition_texts import (
    TextWithGaps,
    read_text,
    source_files,
    text_files,
    visible_files,
    with_blanks,
)
from difficulty_metric.inputs.reading import read_scores, read_verbatim
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.scores import Scores
from difficulty_metric.inputs.segments import check_same_length
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.storage import StrPath

CANARY = "canary"
"""The domain of a line that marks the test set, so that it can be found in training data."""
ALL_REFERENCES = "all"
SOURCE_ALONE = "src"
"""These two stand in place of a reference's name."""

Value = TypeVar("Value")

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


@dataclass(frozen=True)
class ScoreFile:
    """What a score file's name says."""

    name: str
    """Such as 'mqm' or 'COMET-refA'."""
    metric: str
    """As it is known today."""
    written: str
    """The metric as the name has it."""
    references: tuple[str, ...] | None
    """In order of name. Empty for a metric of the source alone, and None if they are not stated."""


@dataclass
class EditionPair:
    """One language pair of an edition, without its canary. Files are read when first needed."""

    folder: Path
    code: str
    encoding: str = "utf-8"

    @property
    def edition(self) -> str:
        return self.folder.resolve().name

    @cached_property
    def pair(self) -> Pair:
        return parse_pair(self.code)

    @cached_property
    def source_path(self) -> Path:
        sources = self.folder / "sources"
        return source_files(sources).get(self.code, sources / f"{self.code}.txt")

    @cached_property
    def source(self) -> list[str]:
        return with_blanks(self._without_canary(self._whole_source))

    @cached_property
    def reference_paths(self) -> dict[str, Path]:
        return text_files(self.folder / "references", f"{self.code}.")

    @cached_property
    def output_paths(self) -> dict[str, Path]:
        """Those of systems and of human translations."""
        return text_files(self.folder / "system-outputs" / self.code)

    def is_system(self, name: str) -> bool:
        """Whether it is a machine's name, not a human translation's."""
        return not is_human(name) and name.lower() not in self._reference_names

    @property
    def has_canary(self) -> bool:
        return any(domain == CANARY for domain, _ in self._whole_labels)

    def notes(self) -> list[str]:
        """What is left out of every text and score."""
        if not self.has_canary:
            return []
        return [f"The {CANARY} line of {self.edition} is no test material, and is left out."]

    def domains(self) -> dict[str, list[int]]:
        """The lines of each domain, counted from 0."""
        lines = defaultdict(list)
        for line in range(len(self.source)):
            lines[self._labels[line][0] if self._labels else "unknown"].append(line)
        return dict(lines)

    def documents(self) -> list[str] | None:
        """Each segment's document, if the folder tells."""
        return [document for _, document in self._labels] or None

    def references_named(self, written: str) -> tuple[str, ...]:
        """The references that NAME, NAME.NAME or 'all' stands for, in order of name."""
        if written in self.reference_paths:
            return (written,)
        names = self.reference_paths if written == ALL_REFERENCES else written.split(".")
        return tuple(sorted(set(names)))

    def testset(self, reference: str | None = None) -> TestSet:
        """The whole test set with the named references; by default the first, if there is one."""
        names = self.references_named(reference) if reference else list(self.reference_paths)[:1]
        if not set(names) <= self.reference_paths.keys():
            raise InputError(
                f"{self.folder} has no reference {reference} for {self.code}. "
                f"It has: {', '.join(self.reference_paths) or 'none'}."
            )
        return TestSet(
            self.edition,
            self.source,
            [with_blanks(self.reference(name)) for name in names],
            self.documents(),
            [str(self.reference_paths[name]) for name in names],
            self.pair,
            source_name=str(self.source_path),
            notes=self.notes(),
        )

    def reference(self, name: str) -> TextWithGaps:
        """One reference's segments."""
        return self._read(self.reference_paths[name], "target")

    def output(self, name: str) -> TextWithGaps:
        """One system's or human translation's segments."""
        return self._read(self.output_paths[name], "hypothesis")

    def outputs(self) -> dict[str, list[str]]:
        """Each system's output, without the human translations."""
        systems = filter(self.is_system, self.output_paths)
        return {system: with_blanks(self.output(system)) for system in systems}

    @cached_property
    def score_paths(self) -> dict[str, Path]:
        """Score files by name, such as 'mqm' or 'COMET-refA'."""
        paths = [
            *visible_files(self.folder / "human-scores", f"{self.code}.*{_SCORE_SUFFIX}"),
            *visible_files(self.folder / "metric-scores" / self.code, f"*{_SCORE_SUFFIX}"),
        ]
        return {p.name.removesuffix(_SCORE_SUFFIX).removeprefix(f"{self.code}."): p for p in paths}

    def all_scores(self, name: str) -> Scores:
        """The segment scores of each system and human translation that has any."""
        lines = len(self._whole_source)
        whole = read_scores(self.score_paths[name], lines, str(self.source_path), self.encoding)
        scores = {system: self._without_canary(values) for system, values in whole.items()}
        return {
            system: values
            for system, values in scores.items()
            if any(value is not None for value in values)
        }

    def scores(self, name: str) -> Scores:
        """The same, without the human translations."""
        scores = self.all_scores(name)
        return {system: values for system, values in scores.items() if self.is_system(system)}

    def score_file(self, name: str) -> ScoreFile:
        """A name is METRIC-REF for a metric's scores, and has no such ending for people's."""
        written, _, ending = name.rpartition("-")
        if self.score_paths[name].parent.name == "human-scores" or not written:
            written, ending = name, ""
        metric = written
        if _BEFORE_2022.search(self.edition):
            metric = _NAMES_BEFORE_2022.get(written.lower(), written)
        return ScoreFile(name, metric, written, self._stated_references(ending))

    def split_score_name(self, name: str) -> tuple[str, str | None]:
        """A score file's metric, and its references between dots if the pair has any texts."""
        file = self.score_file(name)
        if not file.references or not self.reference_paths:
            return file.metric, None
        return file.metric, ".".join(file.references)

    def _stated_references(self, ending: str) -> tuple[str, ...] | None:
        if ending == SOURCE_ALONE:
            return ()
        return (self.references_named(ending) or None) if ending else None

    @cached_property
    def _reference_names(self) -> set[str]:
        """Of every pair, since a pair's scores can cover a reference whose text it lacks."""
        paths = visible_files(self.folder / "references", "*.*.*")
        return {path.stem.partition(".")[2].lower() for path in paths}

    @cached_property
    def _whole_source(self) -> TextWithGaps:
        return read_text(self.source_path, "source", self.encoding)

    @cached_property
    def _whole_labels(self) -> list[list[str]]:
        """Each line's domain and document, or nothing if the folder has none."""
        path = self.folder / "documents" / f"{self.code}.docs"
        if not path.exists():
            return []
        rows = [line.split(maxsplit=1) for line in read_verbatim(path, self.encoding)]
        check_same_length({str(self.source_path): self._whole_source, str(path): rows})
        for number, row in enumerate(rows, 1):
            if len(row) != 2:
                raise InputError(f"{path}, line {number}: expected a domain and a document.")
        return rows

    @cached_property
    def _labels(self) -> list[list[str]]:
        return self._without_canary(self._whole_labels)

    def _without_canary(self, values: list[Value]) -> list[Value]:
        if not self.has_canary:
            return values
        labelled = zip(values, self._whole_labels, strict=True)
        return [value for value, (domain, _) in labelled if domain != CANARY]

    def _read(self, path: Path, field: str) -> TextWithGaps:
        text = read_text(path, field, self.encoding)
        check_same_length({str(self.source_path): self._whole_source, str(path): text})
        return self._without_canary(text)


def read_edition(folder: StrPath, encoding: str = "utf-8") -> list[EditionPair]:
    """Every language pair of an mt-metrics-eval folder."""
    codes = source_files(Path(folder, "sources"))
    if not codes:
        raise InputError(
            f"{folder} is not an mt-metrics-eval folder: it has no sources/PAIR.txt or .jsonl."
        )
    return [EditionPair(Path(folder), code, encoding) for code in codes]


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
