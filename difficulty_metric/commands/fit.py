"""Fit a calibration on editions of a shared task, or on a team's own runs."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from difficulty_metric.commands.read_runs import read_runs
from difficulty_metric.errors import InputError
from difficulty_metric.features.sets import FEATURE_SETS
from difficulty_metric.inputs.checks.testsets import in_one_pair, one_testset_a_name
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.editions import EditionPair, read_edition
from difficulty_metric.inputs.runs import Run, reading_notes, testsets_of
from difficulty_metric.languages import parse_pair
from difficulty_metric.report.fit import FitResult
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.lookup import default_metrics
from difficulty_metric.storage import StrPath
from difficulty_metric.training.collection import is_collection, read_collection
from difficulty_metric.training.corpus import corpus_of_runs
from difficulty_metric.training.data import TrainingData
from difficulty_metric.training.fitting import fit_calibration
from difficulty_metric.training.labels import read_labels
from difficulty_metric.training.measuring import (
    measure_collection,
    measure_corpus,
    measure_editions,
)
from difficulty_metric.training.probes import with_probe
from difficulty_metric.training.standard import measure_standard, readable_texts


def fit(
    data: StrPath | Sequence[StrPath] | Sequence[Run],
    pair: str | None = None,
    metrics: str | Sequence[str] | None = None,
    *,
    estimator: str = "surface",
    flores: StrPath | None = None,
    labels: StrPath | None = None,
    probe: str | None = None,
    lower_is_better: Collection[str] = (),
    higher_is_better: Collection[str] = (),
    encoding: str = "utf-8",
) -> FitResult:
    """Fit on mt-metrics-eval folders, collections, runs tables or runs.

    Runs need a `pair` unless they state it; for folders it picks one. `metrics` defaults to all
    that the data has. `probe` is a translation model whose slope and error are fitted too. `flores`
    is a folder of FLORES-200 devtest, to make that the standard test set. `labels` is a folder of a
    model's scores of the editions' segments, for ranking segments. Save with
    `result.calibration.save`.
    """
    if estimator not in FEATURE_SETS:
        raise InputError(f"fit makes one of the estimators {', '.join(FEATURE_SETS)}.")
    items = [data] if isinstance(data, str | os.PathLike) else list(data)
    names = [metrics] if isinstance(metrics, str) else metrics
    paths = list(dict.fromkeys(Path(item) for item in items if not isinstance(item, Run)))

    files = [path for path in paths if not path.is_dir()]
    tables = [(path.name, read_runs(path, pair, encoding=encoding)) for path in files]
    if given_runs := [item for item in items if isinstance(item, Run)]:
        tables.append(("runs", given_runs))
    directions = Directions(lower_is_better, higher_is_better)
    corpora = []
    for name, runs in tables:
        runs = in_one_pair(one_testset_a_name(runs), pair)
        check_texts(testsets_of(runs))
        FEATURE_SETS[estimator].check(runs[0].testset.pair.source)
        corpora.append(corpus_of_runs(name, runs, names or default_metrics(runs), directions))

    flores_texts = None if flores is None else readable_texts(Path(flores))
    folders = list(dict.fromkeys(path.resolve() for path in paths if path.is_dir()))
    training = _measure_folders(folders, pair, names, estimator, encoding, labels)
    for corpus in corpora:
        training.extend(measure_corpus(corpus, estimator))
    standard = None
    if flores_texts:
        standard = measure_standard(flores_texts, estimator, training.pairs)

    result = fit_calibration(training, estimator, standard=standard)
    result.notes += reading_notes(run for _, runs in tables for run in runs)
    if missing := [name for name in names or () if not result.calibration.metric(name)]:
        result.notes.append(f"The data has no segment scores for {', '.join(missing)}.")
    if probe:
        result.calibration = with_probe(result.calibration, probe, training.groups)
    return result


def _measure_folders(
    folders: Sequence[Path],
    pair: str | None,
    metrics: Sequence[str] | None,
    features: str,
    encoding: str,
    labels: StrPath | None,
) -> TrainingData:
    def is_wanted(data: EditionPair) -> bool:
        return pair is None or data.pair == parse_pair(pair)

    collections = {folder: read_collection(folder) for folder in folders if is_collection(folder)}
    editions = [folder for folder in folders if folder not in collections]
    pairs = [data for folder in editions for data in read_edition(folder, encoding)]
    training = measure_editions(list(filter(is_wanted, pairs)), metrics, features)
    if labels is not None:
        training.labels = read_labels(Path(labels), pairs, training.testsets)
    for folder, collection in collections.items():
        wanted = [public for public in collection if is_wanted(public.data)]
        training.extend(measure_collection(folder.name, wanted, metrics, features))
    return training
