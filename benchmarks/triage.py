"""How well segments are ranked and picked, on each edition with human scores, left out in turn."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.stats import kendalltau

from difficulty_metric.calibration.heads import summed
from difficulty_metric.commands.budget import count_words, error_shares, pick_within
from difficulty_metric.inputs.editions import EditionPair
from difficulty_metric.training.data import TrainingData
from difficulty_metric.training.triage import error_growth, make_triage_head

BEST = {"mqm": 0, "da-sqm": 100, "wmt-raw": 100}
"""The files of human scores, and the best score in each."""
BUDGET = 0.2


@dataclass
class Judged:
    """One file of human scores, with a row for each system."""

    data: EditionPair
    scale: str
    scores: np.ndarray

    @property
    def is_rated(self):
        return np.isfinite(self.scores).any(axis=0)

    @property
    def errors(self):
        """Of the rated segments."""
        return BEST[self.scale] - np.nanmean(self.scores[:, self.is_rated], axis=0)


def judged_files(pairs):
    return [
        Judged(data, name, np.array(list(data.scores(name).values()), dtype=float))
        for data in pairs
        for name in BEST
        if name in data.score_paths
    ]


def year_of(edition):
    """WMT21's TED talks go out with the rest of WMT21, which has their systems and raters."""
    return edition.partition(".")[0]


class HeldOutTriage:
    """Heads that are fitted without the year of the file that they are asked about."""

    def __init__(self, training):
        self._training = training
        self._fitted = {}

    def _fit(self, year):
        if year not in self._fitted:
            whole = self._training
            rest = TrainingData(
                testsets=[m for m in whole.testsets if year_of(m.edition) != year],
                groups=[group for group in whole.groups if year_of(group.corpus) != year],
                labels=[group for group in whole.labels if year_of(group.corpus) != year],
            )
            head = make_triage_head(rest, rest.testsets, lambda feature: True)
            self._fitted[year] = head, error_growth(head, rest.judged)
        return self._fitted[year]

    def growth(self, file):
        return self._fit(year_of(file.data.edition))[1]

    def __call__(self, file):
        """Each segment's difficulty, from the features that fitting has measured already."""
        data = file.data
        head, _ = self._fit(year_of(data.edition))
        by_text = {}
        for measured in self._training.testsets:
            if (measured.edition, measured.testset.pair) == (data.edition, data.pair):
                ease = summed(head.predict(measured.features, data.pair))
                by_text.update(zip(measured.testset.source, -ease, strict=True))
        return np.array([by_text[segment] for segment in data.source])


def length(file):
    return np.array([len(segment) for segment in file.data.source])


def sentinel(kind):
    """The peer's predictions, which come with the edition."""

    def predict(file):
        ease, *_ = file.data.scores(f"sentinel-src-{kind}-src").values()
        return -np.array(ease)

    return predict


def dec(file, difficulty):
    """Kendall's tau-b of predicted ease with one system's scores, averaged over the systems."""
    rows = zip(file.scores, np.isfinite(file.scores), strict=True)
    return np.nanmean([kendalltau(-difficulty[rated], row[rated])[0] for row, rated in rows])


def worst_caught(file, difficulty):
    """The share of the worst-rated tenth that lies in the predicted hardest fifth."""
    errors = file.errors
    hardest = np.argsort(-difficulty[file.is_rated], kind="stable")[: len(errors) // 5]
    return np.isin(np.argsort(-errors, kind="stable")[: len(errors) // 10], hardest).mean()


def by_edition(files, predictors, figure):
    """A row for each edition, and one for all files, with a column for each predictor."""
    figures = defaultdict(list)
    for file in files:
        row = [figure(file, predict(file)) for predict in predictors]
        figures[file.data.edition].append(row)
    figures["all"] = [row for rows in figures.values() for row in rows]
    return [[edition, len(rows), *np.mean(rows, axis=0)] for edition, rows in figures.items()]


def budget_rows(files, triage):
    """By scale, the share of the error that each way of spending the budget catches."""
    caught = defaultdict(list)
    for file in files:
        words = np.array([count_words(segment) for segment in file.data.source])[file.is_rated]
        difficulty = triage(file)[file.is_rated]
        expected = error_shares(difficulty, words, triage.growth(file))
        budget = int(BUDGET * words.sum())
        random = np.random.default_rng(0).random((20, len(words)))
        picks = [
            [pick_within(budget, order * words, words) for order in random],
            [pick_within(budget, np.exp(difficulty) * words, words)],
            [pick_within(budget, np.ones(len(words)), words)],
            [pick_within(budget, expected, words)],
        ]
        shares = file.errors / file.errors.sum()
        actual = [np.mean([shares[rows].sum() for rows in tries]) for tries in picks]
        caught[file.scale].append([*actual, expected[picks[-1][0]].sum()])
    return [[scale, len(rows), *np.mean(rows, axis=0)] for scale, rows in caught.items()]
