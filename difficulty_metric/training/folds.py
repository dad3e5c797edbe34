"""Folds: the parts of the data that are left out in turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from difficulty_metric.training.data import LinkedGroup, MeasuredTestSet
from difficulty_metric.training.public import FLORES_FOLDER


@dataclass(frozen=True)
class Fold:
    """An edition, a source language of it, or one test set of that."""

    edition: str
    source: str | None = None
    name: str | None = None

    def holds(self, measured: MeasuredTestSet) -> bool:
        return (
            measured.edition == self.edition
            and self.source in (None, measured.testset.pair.source)
            and self.name in (None, measured.testset.name)
        )

    def __str__(self) -> str:
        return self.name or " ".join(filter(None, [self.edition, self.source]))


def folds_of(groups: Sequence[LinkedGroup]) -> list[Fold]:
    """Editions; with one edition, its source languages; with one of those, its test sets.

    FLORES is in none, since no user meets it as a text that was not fitted on.
    """
    testsets = [response.measured for group in groups for response in group.real_responses]
    testsets = [measured for measured in testsets if measured.edition != FLORES_FOLDER]
    keys = {(m.edition, m.testset.pair.source, m.testset.name) for m in testsets}
    for depth in (1, 2, 3):
        distinct = sorted({key[:depth] for key in keys})
        if len(distinct) > 1:
            return [Fold(*key) for key in distinct]
    return []
