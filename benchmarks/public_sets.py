"""How fair scores are on public test sets that neither the atlas nor the calibration has seen.

Each leaderboard has one pair's test sets of one fold, and FLORES as its scale. A system has another
name on each test set, so nothing links them but an anchor.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from difficulty_metric import Run, leaderboard
from difficulty_metric.scoring.definition import Kind
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.training.public import (
    FLORES_FOLDER,
    corpus_of_collection,
    usable_by_pair,
)

FOLDS = (
    *(tuple(f"wmt{year}" for year in range(first, 24, 4)) for first in range(10, 14)),
    ("tatoeba-test-v2021-08-07",),
    ("tico19-test",),
    ("multi30k_test_2016_flickr",),
)
"""Every fourth year goes out together, from the panel and the editions. NTREX goes with wmt19."""
METRICS = {"panel": ("chrf", "bleu", "comet-22"), "benchmarks": ("chrf", "bleu")}
LINES = {"surface": 3100, "neural": 250}
"""The estimator reads so many of a test set, evenly spread: for `surface` all but Tatoeba's. The
scores are always the whole's."""
ANCHOR = "nllb"


class PublicSets:
    def __init__(self, calibrations, estimator):
        self._calibrations = calibrations
        self._estimator = estimator
        self._corpora = {
            name: [
                corpus_of_collection(name, own, METRICS[name], LINES[estimator])
                for own in usable_by_pair(collection)
            ]
            for name, collection in calibrations.collections.items()
        }

    def fairness_rows(self):
        for name, anchor in (("panel", None), ("panel", ANCHOR), ("benchmarks", None)):
            for metric in METRICS[name]:
                yield [name, anchor or "none", metric, *self._fairness(name, metric, anchor)]

    def standard_rows(self):
        for name, metrics in METRICS.items():
            for is_measured in (True, False):
                for metric in metrics:
                    figures = self._against_standard(name, metric, is_measured)
                    yield [name, "measured" if is_measured else "not measured", metric, *figures]

    def _folds(self, name, metric):
        """Each pair's FLORES and test sets of one fold, with the calibration that lacks those."""
        is_overlap = find_definition(metric).kind is Kind.OVERLAP
        for fold in FOLDS:
            for corpus in self._corpora[name]:
                scored = [own for own in corpus.testsets if own.published.get(metric)]
                standard = next((own for own in scored if own.edition == FLORES_FOLDER), None)
                unseen = [own for own in scored if own.edition in fold]
                if standard and unseen:
                    calibration = self._calibrations.without(self._estimator, is_overlap, fold)
                    yield standard, unseen, calibration

    def _fairness(self, name, metric, anchor):
        """Error ratio, false alarms and width."""
        scores = defaultdict(dict)
        comparisons = []
        for standard, unseen, calibration in self._folds(name, metric):
            testsets = [s for s in (standard, *unseen) if anchor in (None, *s.published[metric])]
            if len(testsets) < 2 or testsets[0] is not standard:
                continue
            board = _board(testsets, metric, calibration, anchor, relative_to=FLORES_FOLDER)
            for run in (run for run in board.runs if run.system != anchor):
                scores[board.pair, _system(run.system)][run.testset] = (run.raw, run.adjusted)
            comparisons += [c for c in board.comparisons if _system(c.a) == _system(c.b)]
        variances = [np.var(list(own.values()), axis=0) for own in scores.values() if len(own) > 1]
        raw, adjusted = np.mean(variances, axis=0)
        false_alarms = np.mean([not comparison.tie for comparison in comparisons])
        half_width = np.mean([(c.high - c.low) / 2 for c in comparisons])
        width = half_width / _rms([comparison.difference for comparison in comparisons])
        return np.sqrt(adjusted / raw), false_alarms, width

    def _against_standard(self, name, metric, is_measured):
        """RMS distance of raw and adjusted scores from the FLORES score, coverage, and margin."""
        rows = []
        for standard, unseen, calibration in self._folds(name, metric):
            used = calibration if is_measured else _without_offsets(calibration)
            for run in _board(unseen, metric, used).runs:
                if (real := standard.published[metric].get(_system(run.system))) is not None:
                    is_covered = run.low <= real <= run.high
                    margin = (run.high - run.low) / 2
                    rows.append([run.raw - real, run.adjusted - real, is_covered, margin])
        raw, adjusted, covered, margins = np.array(rows).T
        return _rms(raw), _rms(adjusted), covered.mean(), margins.mean()


def _board(testsets, metric, calibration, anchor=None, **options):
    def name(system, testset):
        return system if system == anchor else f"{system}@{testset.name}"

    runs = [
        Run(name(system, own.testset), own.testset, metric=metric, score=score)
        for own in testsets
        for system, score in own.published[metric].items()
    ]
    return leaderboard(runs, metrics=metric, estimator=calibration, atlas="none", **options)


def _without_offsets(calibration):
    """As for a pair in which no system's scores on FLORES and other test sets were fitted."""
    metrics = {
        name: replace(own, fits=[replace(fit, offsets={}) for fit in own.fits])
        for name, own in calibration.metrics.items()
    }
    return replace(calibration, metrics=metrics)


def _system(name):
    return name.partition("@")[0]


def _rms(values):
    return np.sqrt(np.mean(np.square(values)))
