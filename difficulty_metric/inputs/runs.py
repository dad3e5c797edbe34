"""Test sets, and the runs of systems on them."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.segments import (
    Text,
    as_references,
    as_segments,
    check_same_length,
    pick,
)
from difficulty_metric.languages import UNKNOWN_PAIR, Pair, parse_pair
from difficulty_metric.storage import digest

if TYPE_CHECKING:
    from difficulty_metric.inputs.edition_selection import EditionPart


class TestSet:
    """Source segments, with any number of references and, if known, a document id per segment.

    Without a `source`, it is the atlas's test set of that name, and its runs are published scores.
    Without a `pair`, it takes the one that `leaderboard` or `fit` is given. Where one of several
    references is blank or None, that segment has one fewer. The names are for messages.
    `ids` are the segments' ids in their file, and `notes` say what was left out in reading it.
    """

    __test__ = False
    edition_part: "EditionPart | None" = None
    """Where it lies in an mt-metrics-eval folder, if it was read from one."""

    def __init__(
        self,
        name: str,
        source: Text | None = None,
        references: Sequence[Text] = (),
        documents: Sequence[str] | None = None,
        reference_names: Sequence[str] = (),
        pair: str | Pair = UNKNOWN_PAIR,
        source_name: str = "",
        *,
        ids: Sequence[str] | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        self.ids = ids
        self.notes = notes
        self.name = name
        self.source_name = source_name or f"the source of {name}"
        self.pair = parse_pair(pair)
        self.written_pairs = {str(pair)}
        """How its pair was spelled, which keeps a region such as that of en-de_DE."""
        self.has_text = source is not None
        if source is None and (len(references) or documents is not None):
            raise InputError(f"The test set {name} has references or documents, but no source.")
        self.source = [] if source is None else as_segments(source, f"The source of {name}")
        self._segments = len(self.source)
        self.references = as_references(references, len(self.source))
        self.reference_names = list(reference_names) or [
            f"reference {number} of {name}" for number in range(1, len(self.references) + 1)
        ]
        self.documents = None
        if documents is not None:
            self.documents = _as_documents(documents, name)
            check_same_length({f"the source of {name}": self, "documents": self.documents})

    def __repr__(self) -> str:
        return f"TestSet(name={self.name!r})"

    def __len__(self) -> int:
        return self._segments

    @classmethod
    def without_text(cls, name: str, pair: Pair, segments: int) -> "TestSet":
        """A test set of which only the name and the size are at hand."""
        testset = cls(name, pair=pair)
        testset._segments = segments
        return testset

    @cached_property
    def key(self) -> str:
        """Equal for test sets with the same source and references, whatever their names."""
        return digest(self.source if self.has_text else self.name, *self.references)

    @cached_property
    def wording_key(self) -> str:
        """As `key`, whatever white space the texts have."""
        texts = [self.source, *self.references] if self.has_text else [[self.name]]
        return digest(*(" ".join(" ".join(text).split()) for text in texts))

    def reference_shares(self) -> Array:
        """By reference and segment, its share in the segment's mean over the references.

        A blank has none, unless all of the segment's references are blank.
        """
        present = np.array([[bool(s.strip()) for s in text] for text in self.references])
        present[:, ~present.any(axis=0)] = True
        shares: Array = present / present.sum(axis=0)
        return shares

    def part(self, name: str, lines: Sequence[int]) -> "TestSet":
        """The test set made of these segments, counted from 0."""
        part = TestSet(
            name,
            pick(self.source, lines),
            [pick(reference, lines) for reference in self.references],
            self.documents and pick(self.documents, lines),
            self.reference_names,
            self.pair,
            self.source_name,
            ids=self.ids and pick(self.ids, lines),
            notes=self.notes,
        )
        part.written_pairs = self.written_pairs
        return part


@dataclass(eq=False)
class Run:
    """One system on one test set: its output, its segment scores, or one published number.

    `metric` names what `scores` or `score` measure. Unscored segments are None. `signature`
    states the metric's settings, if known, so that runs with other settings are refused.
    With `anchor=False` it is ranked, but links no test sets.
    """

    system: str
    testset: TestSet
    hypothesis: Text | None = field(default=None, repr=False)
    metric: str | None = None
    scores: Sequence[float | None] | None = field(default=None, repr=False)
    score: float | None = None
    signature: str | None = None
    origin: str = ""
    anchor: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.testset, TestSet):
            raise InputError(f"The testset of {self.system} must be a TestSet.")
        self.system = str(self.system)
        self.origin = self.origin or f"{self.system} on {self.testset.name}"
        if sum(x is not None for x in (self.hypothesis, self.scores, self.score)) != 1:
            raise InputError(f"{self.origin}: give exactly one of hypothesis, scores and score.")
        source = f"the source of {self.testset.name}"
        if self.score is None and not self.testset.has_text:
            raise InputError(
                f"{self.origin}: an output or segment scores need {source}. "
                "Only a published score can do with the test set's name."
            )
        if self.hypothesis is not None:
            self.hypothesis = as_segments(self.hypothesis, f"The hypothesis of {self.origin}")
            check_same_length({source: self.testset, self.origin: self.hypothesis})
        elif not self.metric:
            raise InputError(f"{self.origin}: say which metric the scores are from.")
        elif self.scores is not None:
            self.scores = _as_scores(self.scores, self.origin)
            check_same_length({source: self.testset, self.origin: self.scores})
            if all(score is None for score in self.scores):
                raise InputError(f"{self.origin}: no segment has a score.")
        else:
            (self.score,) = _as_scores([self.score], self.origin)

    def part(self, testset: TestSet, lines: Sequence[int]) -> "Run | None":
        """This run on a part of its test set; None if it has no score there."""
        if self.hypothesis is not None:
            return Run(self.system, testset, pick(self.hypothesis, lines), anchor=self.anchor)
        scores = [self.scores[line] for line in lines] if self.scores is not None else []
        if all(score is None for score in scores):
            return None
        return Run(
            self.system,
            testset,
            None,
            self.metric,
            scores,
            signature=self.signature,
            anchor=self.anchor,
        )


def testsets_of(runs: Iterable[Run]) -> list[TestSet]:
    """The runs' test sets, each once, in order of first appearance."""
    return list(dict.fromkeys(run.testset for run in runs))


def written_pairs_of(runs: Iterable[Run]) -> set[str]:
    """Every spelling of a pair that the runs' test sets have."""
    return {written for testset in testsets_of(runs) for written in testset.written_pairs}


def reading_notes(runs: Iterable[Run]) -> list[str]:
    """What was left out of the runs' files."""
    return [note for testset in testsets_of(runs) for note in testset.notes]


def outputs_on(testset: TestSet, runs: Iterable[Run]) -> dict[str, Text]:
    """Each system's output on one test set."""
    return {run.system: run.hypothesis for run in runs if run.testset is testset and run.hypothesis}


def _as_documents(documents: Sequence[str], name: str) -> list[str]:
    if not _is_list(documents):
        raise InputError(f"The documents of {name} must be a list of ids, one for each segment.")
    ids = [str(document).strip() for document in documents]
    columns = [document.rpartition("\t") for document in ids]
    ends_in_numbers = all(first and last.isdecimal() for first, _, last in columns)
    if ends_in_numbers and len({first for first, _, _ in columns}) < len(set(ids)) == len(ids):
        raise InputError(
            f"The document ids of {name} all differ, and end in what may be a segment's number. "
            "Give only the column that names the document."
        )
    return ids


def _is_list(values: object) -> bool:
    """Whether it has an item for each segment, in order."""
    return isinstance(values, Collection) and not isinstance(values, str | bytes | Mapping | Set)


def _as_scores(scores: Sequence[float | None], origin: str) -> list[float | None]:
    if not _is_list(scores):
        raise InputError(f"{origin}: scores must be a list of numbers, one for each segment.")
    for number, score in enumerate(scores, 1):
        if score is not None and not (
            isinstance(score, int | float | np.number) and math.isfinite(score)
        ):
            raise InputError(
                f"{origin}, score {number}: {score!r} is not a finite number. "
                "Mark an unscored segment with None."
            )
    return [None if score is None else float(score) for score in scores]
