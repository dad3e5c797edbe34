"""Where the fitted test sets lie: among each other by their kind of text, and against FLORES."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from difficulty_metric.calibration.texts import FittedTexts, Place
from difficulty_metric.features.feature import Features
from difficulty_metric.training.data import MeasuredTestSet
from difficulty_metric.training.folds import Fold
from difficulty_metric.training.rounding import rounded
from difficulty_metric.training.standard import StandardTestSet

LEAST_PROFILE_SCALE = 0.005
"""A column that hardly varies in the fitted texts, as symbols may, is taken to vary this much."""


class Placing:
    """What scoring would find of each fitted test set, had its fold not been fitted on."""

    def __init__(
        self, standard: StandardTestSet, testsets: Sequence[MeasuredTestSet], reach: float
    ) -> None:
        self.standard = standard
        self._reach = reach
        fitted = [m for m in testsets if m.standard_size and _source(m) in standard.profiles]
        variances = np.median([m.profile.segment_variances for m in testsets], axis=0)
        self._empty = FittedTexts(
            scales=rounded(np.sqrt(variances).clip(LEAST_PROFILE_SCALE)),
            origins={code: rounded(own.means) for code, own in standard.profiles.items()},
            gaps=[],
        )
        self._gaps = {
            m: tuple(self._empty.gaps_of(m.profile, _source(m)).round(2).tolist()) for m in fitted
        }
        self._texts: dict[Fold | None, FittedTexts] = {}
        self._places: dict[tuple[MeasuredTestSet, Fold | None], Place] = {}

    def texts(self, left_out: Fold | None = None) -> FittedTexts:
        """A source that several pairs share counts once."""
        if left_out not in self._texts:
            kept = {gaps for m, gaps in self._gaps.items() if not (left_out and left_out.holds(m))}
            self._texts[left_out] = replace(self._empty, gaps=list(map(list, sorted(kept))))
        return self._texts[left_out]

    def rows_only_of(self, testsets: Collection[MeasuredTestSet]) -> list[int]:
        """The rows of `texts().gaps` that none but these test sets have."""
        of_others = {gaps for m, gaps in self._gaps.items() if m not in testsets}
        rows = [row for row, gaps in enumerate(self.texts().gaps) if tuple(gaps) not in of_others]
        return rows if of_others else []

    def place(self, measured: MeasuredTestSet, left_out: Fold | None) -> Place:
        fold = left_out if left_out and left_out.holds(measured) else None
        if (measured, fold) not in self._places:
            place = self.texts(fold).place(measured.profile, _source(measured), reach=self._reach)
            self._places[measured, fold] = place
        return self._places[measured, fold]

    def origin(self, measured: MeasuredTestSet, reads_reference: bool) -> Features | None:
        """FLORES's mean features in the test set's pair; None if it has no such text."""
        if reads_reference:
            return self.standard.by_pair.get(measured.testset.pair.in_flores)
        return self.standard.by_source.get(_source(measured))


def _source(measured: MeasuredTestSet) -> str:
    return measured.testset.pair.in_flores.source
