"""Fit a calibration on editions of a shared task, or on a team's own runs."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.errors import InputError
from difficulty_metric.estimators.calibration import Calibration, ProbeFit
from difficulty_metric.estimators.corpus import Group, edition_group, table_group
from difficulty_metric.estimators.fitting import FitResult, fit_calibration, rounded
from difficulty_metric.estimators.probes import fit_probe, run_probe
from difficulty_metric.estimators.samples import Sample, Text, measure_group
from difficulty_metric.estimators.translators import ModelTranslator, UnsupportedPair
from difficulty_metric.features.families import FEATURE_FAMILIES
from difficulty_metric.inputs.checks import check_one_language, check_testsets
from difficulty_metric.inputs.editions import EditionPair, read_edition
from difficulty_metric.inputs.runs import Run
from difficulty_metric.inputs.runs_table import read_runs
from difficulty_metric.languages import parse_pair
from difficulty_metric.scoring.families import family_name
from difficulty_metric.scoring.registry import OVERLAP, Directions, default_metrics
from difficulty_metric.storage import StrPath

Measured = tuple[list[Text], list[Sample]]


def fit(
    data: StrPath | Sequence[StrPath] | Sequence[Run],
    pair: str | None = None,
    metrics: str | Sequence[str] | None = None,
    *,
    estimator: str = "surface",
    probe: str | None = None,
    lower_is_better: Collection[str] = (),
    higher_is_better: Collection[str] = (),
    encoding: str = "utf-8",
) -> FitResult:
    """Fit on mt-metrics-eval folders, runs tables or runs. Save with `result.calibration.save`.

    Runs need their `pair`; for folders it picks one pair. `metrics` defaults to all that the data
    has. `probe` is a translation model whose slope and error are fitted too.
    """
    if estimator not in FEATURE_FAMILIES:
        raise InputError(f"fit makes one of the estimators {', '.join(FEATURE_FAMILIES)}.")
    items = [data] if isinstance(data, str | os.PathLike) else list(data)
    names = [metrics] if isinstance(metrics, str) else metrics
    paths = list(dict.fromkeys(Path(item) for item in items if not isinstance(item, Run)))
    folders = list(dict.fromkeys(path.resolve() for path in paths if path.is_dir()))
    tables: dict[str, list[Run]] = {str(path): [] for path in paths if not path.is_dir()}
    if runs := [item for item in items if isinstance(item, Run)]:
        tables["runs"] = runs
    groups = []
    for name, runs in tables.items():
        if pair is None:
            raise InputError(f"{name} is not a folder. For runs, name their language pair with -l.")
        runs = check_testsets(runs or read_runs(name, pair, encoding=encoding))
        check_one_language(list(dict.fromkeys(run.testset for run in runs)))
        FEATURE_FAMILIES[estimator].check(parse_pair(pair).source)
        directions = Directions(lower_is_better, higher_is_better)
        wanted = names or default_metrics(runs)
        groups.append(table_group(Path(name).name, runs, parse_pair(pair), wanted, directions))
    pairs = [found for folder in folders for found in read_edition(folder, encoding)]
    pairs = [found for found in pairs if pair is None or found.pair == parse_pair(pair)]
    texts, samples = measure(pairs, names, estimator)
    for more_texts, more_samples in (measure_group(group, estimator) for group in groups):
        texts, samples = texts + more_texts, samples + more_samples
    result = fit_calibration(texts, samples, estimator)
    if missing := [name for name in names or () if family_name(name) not in result.verdicts]:
        result.notes.append(f"The data has no segment scores for {', '.join(missing)}.")
    if probe:
        add_probe(result.calibration, probe, samples)
    return result


def measure(
    pairs: Sequence[EditionPair], metrics: Sequence[str] | None, estimator: str
) -> Measured:
    """The features and outcomes of editions' pairs, less those that the estimator cannot read."""
    family = FEATURE_FAMILIES[estimator]
    wanted = metrics and set(map(family_name, metrics))
    tasks = [
        (p, wanted, estimator) for p in pairs if family.source_language in (None, p.pair.source)
    ]
    done = list(parallel.run(_measure_pair, tasks, 3 * (len(tasks) - 1), "pairs", family.threaded))
    return [t for texts, _ in done for t in texts], [s for _, samples in done for s in samples]


def _measure_pair(data: EditionPair, metrics: set[str] | None, estimator: str) -> Measured:
    group: Group = edition_group(data, metrics, FEATURE_FAMILIES[estimator].training_segments)
    return measure_group(group, estimator)


def add_probe(calibration: Calibration, model: str, samples: Sequence[Sample]) -> None:
    """Fit the probe for BLEU, chrF and TER, on the samples in pairs that it translates."""
    probe, fitted = ModelTranslator(model), False
    for name in OVERLAP.keys() & calibration.metrics.keys():
        found = []
        for sample in samples:
            texts = [outcome.text for outcome in sample.outcomes]
            if sample.metric != name or sum(text.size > 0 for text in texts) < 2:
                continue
            metric, scores = OVERLAP[name].standard(texts[0].pair), [np.nan] * len(texts)
            try:
                for number, text in enumerate(texts):
                    if text.size:
                        output = run_probe(probe, text.testset, text.pair)
                        (table,) = metric.statistics(text.testset, [output])
                        scores[number] = metric.sign * metric.score(table.sum(axis=0))
            except UnsupportedPair:
                continue
            found.append((sample, scores))
        if found:
            entry, fitted = calibration.metrics[name], True
            estimate = fit_probe(name, entry.noise, found)
            entry.probes[model] = ProbeFit(rounded(estimate.slope), rounded(estimate.error))
    if not fitted:
        raise InputError(f"The data has no two linked test sets in a pair that {model} translates.")
    vars(calibration).pop("hash", None)
