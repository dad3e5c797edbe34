"""The translation-difficulty study: how source features go with segments' mean scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from difficulty_metric import __version__
from difficulty_metric.arrays import Array
from difficulty_metric.correlation import pearson
from difficulty_metric.errors import InputError
from difficulty_metric.features.linguistic import PAPER, measure
from difficulty_metric.features.pipelines import VERSION, pipeline_name
from difficulty_metric.inputs.checks.excerpts import excerpt
from difficulty_metric.inputs.checks.marks import check_no_marks
from difficulty_metric.inputs.checks.stated_pair import check_source_language
from difficulty_metric.inputs.editions import is_human
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.segments import as_segments, check_same_length, pick
from difficulty_metric.languages import Pair, parse_language, parse_pair
from difficulty_metric.report.study import Correlation, Study
from difficulty_metric.scoring.signature import format_fields

SegmentScores = Sequence[float | None]

_DIFFICULTY = ("length", "polysemy", "structural_complexity")
"""The features that the study reads as difficulty. Polysemy per word is high in plain text too."""
ORIGIN_PREFIX = "origlang_"


def correlate(
    source: Sequence[str],
    scores: Mapping[str, SegmentScores] | SegmentScores,
    pair: str | Pair,
    *,
    name: str = "own",
    documents: Sequence[str] | None = None,
    original_languages: Sequence[str] | None = None,
    original_only: bool = False,
    single_sentences: bool = True,
    higher_is_better: bool = True,
) -> Study:
    """Correlate each source feature with the mean over systems of a segment's scores.

    `scores` has each system's segment scores, with None where unscored; a bare list is taken as
    the means. `original_only` needs `original_languages`: the one each segment was written in.
    """
    pair = parse_pair(pair)
    pipeline_name(pair.source)
    testset, label = TestSet(name, source, documents=documents), f"{name} {pair}"
    check_no_marks(excerpt(testset.source), "the source")
    check_source_language(excerpt(testset.source), "the source", pair.source)
    table, notes = _score_table(testset, scores, label)
    lines = np.flatnonzero(np.isfinite(table).sum(axis=0) >= min(len(table), 2))
    wanted = np.ones(len(testset), dtype=bool)
    if original_only:
        wanted = _is_original(original_languages, testset, pair.source)
    features, kept = _features(testset, lines, pair.source, wanted, single_sentences)
    if len(kept) < len(testset):
        notes.append(
            f"{label}: of {len(testset):,} segments, {len(lines):,} are scored"
            + " for more than one system" * (len(table) > 1)
            + f", and {len(kept):,} of those are kept"
            + " as single sentences" * single_sentences
            + " in their original language" * original_only
            + "."
        )
    means = np.nanmean(table[:, kept], axis=0)
    ids = testset.documents and pick(testset.documents, kept.tolist())
    rows = [
        _correlation(name, str(pair), feature, values, means, ids, higher_is_better)
        for feature, values in features.items()
    ]
    notes += _findings(label, rows, pair)
    return Study(rows, notes, study_signature(original_only, single_sentences))


def study_signature(original_only: bool, single_sentences: bool) -> str:
    """What two studies must share to be compared."""
    settings = {
        "spacy": VERSION,
        "original-only": str(original_only).lower(),
        "single-sentences": str(single_sentences).lower(),
        "version": __version__,
    }
    return f"correlate|{format_fields(settings)}"


def _correlation(
    edition: str,
    pair: str,
    feature: str,
    values: Array,
    means: Array,
    documents: Sequence[str] | None,
    higher_is_better: bool,
) -> Correlation:
    r, low, high, p = pearson(values, means, documents)
    flagged = False
    if feature in _DIFFICULTY and low is not None and high is not None and p is not None:
        flagged = p < 0.05 and (low > 0 if higher_is_better else high < 0)
    summary = (*_mean_and_sd(means), *_mean_and_sd(values))
    return Correlation(edition, pair, feature, len(means), *summary, r, low, high, p, flagged)


def _mean_and_sd(values: Array) -> tuple[float | None, float | None]:
    mean = float(values.mean()) if len(values) else None
    return mean, float(values.std(ddof=1)) if len(values) > 1 else None


def _score_table(testset: TestSet, scores: Any, label: str) -> tuple[Array, list[str]]:
    """Scores by machine system and segment, NaN where unscored."""
    named = {str(k): v for k, v in scores.items()} if hasattr(scores, "keys") else {}
    if not isinstance(scores, Mapping) and np.ndim(next(iter(named.values()), 0)) == 0:
        named = {"the scores": scores}
    if not named:
        raise InputError(f"{label} has no scores. Give each system's segment scores.")
    systems = [system for system in named if not is_human(system)] or list(named)
    runs = [Run(system, testset, metric="score", scores=named[system]) for system in systems]
    table, notes = np.array([run.scores for run in runs], dtype=float), []
    if np.nanmax(abs(table)) > 1e100:
        raise InputError(f"{label}: a score is past the limit of 1e100.")
    if humans := sorted(set(named) - set(systems)):
        notes.append(f"{label}: left out as human translations, by name: {', '.join(humans)}.")
    if len(table) == 1:
        notes.append(f"{label}: with one system's scores, r may be particular to that system.")
    return table, notes


def _features(
    testset: TestSet, lines: Array, language: str, wanted: Array, single_sentences: bool
) -> tuple[dict[str, Array], Array]:
    """The features of the wanted segments among `lines`, and which those are.

    All of `lines` are parsed, so that one cache entry serves every filter.
    """
    names = [name for name in PAPER if language == "en" or not name.startswith("polysemy")]
    if not len(lines):
        return dict.fromkeys(names, np.zeros(0)), lines
    features = measure(pick(testset.source, lines.tolist()), language, tags=False)
    keep = wanted[lines] & (features["sentences"] <= (1 if single_sentences else np.inf))
    return {name: features[name][keep] for name in names}, lines[keep]


def _is_original(languages: Sequence[str] | None, testset: TestSet, language: str) -> Array:
    if languages is None:
        raise InputError(
            "To keep original text only, give each segment's original language: "
            "--original-languages FILE, or original_languages in Python."
        )
    codes = as_segments(languages, "original_languages")
    check_same_length({"the source": testset, "original_languages": codes})
    parsed = {code: parse_language(code.strip().removeprefix(ORIGIN_PREFIX)) for code in set(codes)}
    return np.array([parsed[code] == language for code in codes])


def _findings(label: str, rows: list[Correlation], pair: Pair) -> list[str]:
    notes = [] if pair.source == "en" else ["Polysemy is measured for English sources only."]
    if flagged := [f"{row.feature}, r = {row.r:.2f}" for row in rows if row.flagged]:
        notes.append(
            f"{label}: harder text scored significantly better ({'; '.join(flagged)}). "
            "That is a sign of translationese in the source, or of unreliable annotation."
        )
    if missing := [row.feature for row in rows if row.r is None]:
        notes.append(
            f"{label}: no r for {', '.join(missing)}. "
            "It takes three segments that differ in the feature and in score."
        )
    return notes
