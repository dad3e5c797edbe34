"""FLORES-200 devtest as the standard test set: its mean features, from which levels follow."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import lengths
from difficulty_metric.calibration.heads import Head, Level
from difficulty_metric.errors import InputError
from difficulty_metric.features.feature import Features
from difficulty_metric.features.languages import READABLE
from difficulty_metric.features.profile import Profile, profile_of
from difficulty_metric.features.sets import FEATURE_SETS
from difficulty_metric.inputs.segments import Text, check_same_length
from difficulty_metric.languages import Pair
from difficulty_metric.training.collection import read_flores
from difficulty_metric.training.sampling import spread

WIDELY_USED = (
    *("ar", "cs", "de", "es", "fr", "hi", "id", "it", "ja", "ko"),
    *("nl", "pl", "pt", "ru", "tr", "uk", "vi", "zh"),
)
"""Every pair among these gets a level of its own, where features cost little."""
_ENGLISH = "en"
_SECONDS_A_PAIR = 0.1


def mean_row(by_length: bool) -> int:
    """Which row of the standard test set's features is its mean, for a metric that weights so."""
    return 0 if by_length else 1


@dataclass
class StandardTestSet:
    """Each of its `Features` has two rows: the mean by length, and the plain mean."""

    by_pair: dict[Pair, Features]
    by_source: dict[str, Features]
    profiles: dict[str, Profile]

    def levels(self, head: Head, by_length: bool) -> dict[str, Level]:
        """A linear head's mean prediction, with segments weighted as its metrics weight them."""
        row = mean_row(by_length)

        def level(features: Features, pair: Pair) -> Level:
            return {aspect: float(v[row]) for aspect, v in head.predict(features, pair).items()}

        if head.reads_reference:
            return {str(pair): level(own, pair) for pair, own in self.by_pair.items()}
        return {code: level(own, Pair(code, "und")) for code, own in self.by_source.items()}


def measure_standard(
    flores: Mapping[str, Text], features: str, fitted: Collection[Pair]
) -> StandardTestSet:
    """FLORES in each language that can be read, to and from English and in the `fitted` pairs."""
    feature_set = FEATURE_SETS[features]
    texts = {code: spread(text, feature_set.public_segments) for code, text in flores.items()}
    sources = [code for code in texts if feature_set.source_language in (None, code)]
    pairs = []
    if feature_set.reads_reference:
        pairs = _pairs(texts, fitted, is_cheap=feature_set.training_segments is None)
    tasks = [(features, texts[code], None) for code in sources]
    all_tasks = [*tasks, *((features, texts[source], texts[target]) for source, target in pairs)]
    seconds = _SECONDS_A_PAIR * len(all_tasks)
    means = list(parallel.run(_means, all_tasks, seconds, "FLORES", feature_set.threaded))
    return StandardTestSet(
        by_pair=dict(zip(pairs, means[len(sources) :], strict=True)),
        by_source=dict(zip(sources, means, strict=False)),
        profiles={code: profile_of(flores[code]) for code in sources},
    )


def readable_texts(folder: Path) -> dict[str, Text]:
    """Of a language with two files the first counts, such as Mandarin in simplified script."""
    by_language = read_flores(folder)
    if _ENGLISH not in by_language:
        raise InputError(f"{folder} is not FLORES-200: it needs a file a language, as eng.txt.")
    check_same_length({name: t for files in by_language.values() for name, t in files.items()})
    texts = {code: next(iter(files.values())) for code, files in by_language.items()}
    return {code: text for code, text in sorted(texts.items()) if code in READABLE}


def _pairs(texts: Mapping[str, Text], fitted: Collection[Pair], is_cheap: bool) -> list[Pair]:
    pairs = {pair.in_flores for pair in fitted}
    pairs |= {Pair(_ENGLISH, code) for code in texts} | {Pair(code, _ENGLISH) for code in texts}
    if is_cheap:
        pairs |= {Pair(*codes) for codes in permutations(WIDELY_USED, 2)}
    return sorted(pair for pair in pairs if pair.source != pair.target and set(pair) <= set(texts))


def _means(features: str, source: Text, reference: Text | None) -> Features:
    weights = np.array([lengths(reference or source) + 1.0, np.ones(len(source))])
    shares = weights / weights.sum(axis=1, keepdims=True)
    measured = FEATURE_SETS[features].measure(source, reference)
    return {name: replace(own, values=shares @ own.values) for name, own in measured.items()}
