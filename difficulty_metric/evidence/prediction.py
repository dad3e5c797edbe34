"""Apply a calibration's heads to a test set. No system's output is seen here."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from difficulty_metric import forks, parallel
from difficulty_metric.arrays import Array, lengths
from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.calibration.heads import Aspects, Head
from difficulty_metric.evidence.sampled import for_all_lines, lines_to_read, measure_guide
from difficulty_metric.features.sets import FEATURE_SETS, text_batches
from difficulty_metric.inputs.checks.excerpts import fullest_reference
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.languages import Pair
from difficulty_metric.storage import cached, digest, load_cached

_in_memory: WeakKeyDictionary[TestSet, dict[str, Array]] = WeakKeyDictionary()
_started: dict[str, Callable[[], list[dict[str, Aspects]]]] = {}


def predict(calibration: Calibration, head: str, testset: TestSet) -> Aspects:
    """One head's prediction. With several references it is the mean over those not blank.

    Measuring costs far more than predicting, so all heads that read the same texts are applied,
    and cached, together.
    """
    with_reference = calibration.heads[head].reads_reference
    key = _key(calibration, with_reference, testset)
    tables = _in_memory.setdefault(testset, {})
    if key not in tables:
        work = partial(_predict_or_infer, calibration, with_reference, testset)
        tables[key] = cached("predictions", key, work)
    table = tables[key][head]
    return {aspect: table[aspect] for aspect in table.dtype.names or ()}


def start_predicting(
    calibration: Calibration, testsets: Iterable[TestSet], kept_cores: int = 0
) -> None:
    """Begin in forks what `predict` will most likely be asked for, where that is short work.

    A caller that has as much other work keeps a core for it.
    """
    if FEATURE_SETS[calibration.features].needs_model or forks.usable_cores() == 1:
        return
    reads_references = any(head.reads_reference for head in calibration.heads.values())
    jobs = [
        (calibration, reads_references and bool(t.references), t) for t in testsets if t.has_text
    ]
    missing = {_key(*job): job for job in jobs if load_cached("predictions", _key(*job)) is None}
    if not parallel.suits_forks(*(_seconds(*job) for job in missing.values())):
        return
    tasks = [(key, task) for key, job in missing.items() for task in _tasks(*job)]
    fork_count = forks.usable_cores() - kept_cores
    all_batches = cache(forks.in_shares(_predict_batch, [t for _, t in tasks], fork_count))

    def batches_of(key: str) -> list[dict[str, Aspects]]:
        return [batch for (own, _), batch in zip(tasks, all_batches(), strict=True) if own == key]

    _started.update({key: partial(batches_of, key) for key in missing})


def _key(calibration: Calibration, with_reference: bool, testset: TestSet) -> str:
    return digest(calibration.hash, str(with_reference), str(testset.pair), testset.key)


def _seconds(calibration: Calibration, with_reference: bool, testset: TestSet) -> float:
    """Roughly how long predicting takes on one core."""
    texts = 2 * len(testset.references) if with_reference else 1
    characters = int(lengths(testset.source).sum()) * texts
    return characters * FEATURE_SETS[calibration.features].seconds_a_character


def _predict_or_infer(calibration: Calibration, with_reference: bool, testset: TestSet) -> Array:
    """As `_predict_all`, but a slow feature set reads only a sample of a long test set."""
    if not FEATURE_SETS[calibration.features].reads_a_sample:
        return _predict_all(calibration, with_reference, testset)
    reference = fullest_reference(testset) if with_reference else None
    lines = lines_to_read(testset.source, reference)
    if len(lines) == len(testset):
        return _predict_all(calibration, with_reference, testset)
    guide = forks.meanwhile(partial(measure_guide, testset.source, reference))
    table = _predict_all(calibration, with_reference, testset.part(testset.name, lines))
    values = table.view("f8").reshape(len(lines), -1)
    weights = lengths(reference or testset.source) + 1.0
    return for_all_lines(values, lines, guide(), weights).view(table.dtype).ravel()


def _predict_all(calibration: Calibration, with_reference: bool, testset: TestSet) -> Array:
    """A structured array with a row for each segment: `table[head][aspect]` is a column."""
    if started := _started.pop(_key(calibration, with_reference, testset), None):
        batches = started()
    else:
        tasks = _tasks(calibration, with_reference, testset)
        seconds = _seconds(calibration, with_reference, testset)
        is_threaded = FEATURE_SETS[calibration.features].threaded
        batches = list(parallel.run(_predict_batch, tasks, seconds, testset.name, is_threaded))

    columns = [(head, [(name, "f8") for name in aspects]) for head, aspects in batches[0].items()]
    table = np.empty(len(testset), columns)
    shares = testset.reference_shares() if with_reference else 1.0
    for head, aspects in batches[0].items():
        for aspect in aspects:
            values = np.concatenate([batch[head][aspect] for batch in batches])
            table[head][aspect] = (shares * values.reshape(-1, len(testset))).sum(axis=0)
    return table


def _tasks(
    calibration: Calibration, with_reference: bool, testset: TestSet
) -> list[tuple[Any, ...]]:
    """The arguments of `_predict_batch`, for each batch of each reference in turn."""
    heads = {n: h for n, h in calibration.heads.items() if h.reads_reference == with_reference}
    references: Sequence[Text | None] = testset.references if with_reference else [None]
    return [
        (calibration.features, heads, testset.pair, *texts)
        for reference in references
        for texts in text_batches(testset.source, reference)
    ]


def _predict_batch(
    feature_set: str, heads: dict[str, Head], pair: Pair, source: Text, reference: Text | None
) -> dict[str, Aspects]:
    features = FEATURE_SETS[feature_set].measure(source, reference)
    return {name: head.predict(features, pair) for name, head in heads.items()}
