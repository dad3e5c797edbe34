"""The translation-difficulty study: how source features go with segments' mean scores."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from difficulty_metric import __version__
from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.features.linguistic import PAPER, measure
from difficulty_metric.features.pipelines import PIPELINES, VERSION, pipeline_name
from difficulty_metric.inputs.editions import EditionPair, find_pair, is_human, read_edition
from difficulty_metric.inputs.runs import Run, TestSet, pick
from difficulty_metric.inputs.text import as_segments, check_same_length
from difficulty_metric.languages import Pair, parse_language, parse_pair
from difficulty_metric.posteditese.jackknife import estimate, group_segments, ratio
from difficulty_metric.posteditese.result import shown_p
from difficulty_metric.results import Cell, Result, Table
from difficulty_metric.storage import StrPath

SegmentScores = Sequence[float | None]

_DIFFICULTY = ("length", "polysemy", "structural_complexity")
"""The features that the study reads as difficulty. Polysemy per word is high in plain text too."""
_ORIGIN = "origlang_"


@dataclass(frozen=True)
class Correlation:
    """One feature against the mean score of `n` segments, with the 95% interval of r."""

    edition: str
    pair: str
    feature: str
    n: int
    mean_score: float | None
    sd_score: float | None
    mean_feature: float | None
    sd_feature: float | None
    r: float | None
    low: float | None
    high: float | None
    p: float | None
    flagged: bool
    """Whether harder text scored significantly better."""


@dataclass
class Study(Result):
    """A row for each edition, pair and feature."""

    rows: list[Correlation]
    notes: list[str]
    signature: str

    def to_dict(self) -> dict[str, Any]:
        return {"signature": self.signature, "rows": list(self.records()), "notes": self.notes}

    def records(self) -> Iterator[dict[str, Any]]:
        return map(asdict, self.rows)

    def tables(self) -> list[Table]:
        summary: list[list[Cell]] = []
        for key, group in groupby(self.rows, lambda row: (row.edition, row.pair, row.n)):
            first, *_ = rows = list(group)
            summary.append([*key, "score", first.mean_score, first.sd_score])
            summary += [[*key, row.feature, row.mean_feature, row.sd_feature] for row in rows]
        correlations: list[list[Cell]] = [
            [c.edition, c.pair, c.feature, c.r, c.low, c.high, shown_p(c.p), c.flagged * "flagged"]
            for c in self.rows
        ]
        footer = ["p is not corrected for multiple comparisons.", self.signature]
        if any(row.flagged for row in self.rows):
            footer.insert(0, "Flagged: harder text scored significantly better.")
        return [
            Table("Summary statistics", ["Edition", "Pair", "n", "Of", "Mean", "SD"], summary),
            Table(
                "Pearson's r with the segment's mean score, with 95% intervals",
                ["Edition", "Pair", "Feature", "r", "Low", "High", "p", "Flag"],
                correlations,
                3,
                footer,
            ),
        ]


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
    signature = (
        f"correlate|spacy:{VERSION}|original-only:{original_only}"
        f"|single-sentences:{single_sentences}|version:{__version__}"
    )
    return Study(rows, notes + _findings(label, rows, pair), signature.lower())


def correlate_editions(
    editions: Sequence[StrPath],
    scores: str,
    *,
    pairs: Sequence[str] = (),
    original_only: bool = False,
    single_sentences: bool = True,
    encoding: str = "utf-8",
) -> Study:
    """`correlate` for each pair of some mt-metrics-eval folders; `scores` is such as 'wmt-raw'."""
    folders = [editions] if isinstance(editions, str | os.PathLike) else editions
    found, notes = _usable(folders, [pairs] if isinstance(pairs, str) else pairs, scores, encoding)
    inputs = [(pair, pair.scores(scores), _origins(pair)) for pair in found]
    rows, signature = [], ""
    for pair, values, origins in inputs:
        if original_only and not origins:
            notes.append(
                f"{pair.edition} does not mark original languages ({_ORIGIN}XX as the domain), "
                "so --original-only leaves nothing out of it."
            )
        study = correlate(
            pair.source,
            values,
            pair.pair,
            name=pair.edition,
            documents=pair.testset().documents,
            original_languages=origins,
            original_only=original_only and bool(origins),
            single_sentences=single_sentences,
        )
        rows += [replace(row, pair=pair.code) for row in study.rows]
        notes += study.notes
        signature = study.signature.replace("only:false", f"only:{original_only}".lower())
    return Study(rows, list(dict.fromkeys(notes)), f"{signature}|scores:{scores}")


def pearson(x: Array, y: Array, documents: Sequence[str] | None = None) -> list[float | None]:
    """r, the ends of its 95% interval, and p; None for what constant or few values cannot give.

    p is the usual one, from t = r sqrt((n - 2) / (1 - r²)), and takes segments as independent.
    The interval does not: it is a jackknife of atanh r over groups of documents or of segments.
    """
    from scipy.special import betainc

    if len(x) < 3 or not all(np.ptp(v) > 1e-12 * abs(v).max() for v in (x, y)):
        return [None] * 4
    x, y = ((v - v.mean()) / np.ptp(v) for v in (x, y))
    groups, ones = group_segments(len(x), documents), np.ones(len(x))
    mx, my, xx, yy, xy = (ratio(v, ones, groups) for v in (x, y, x * x, y * y, x * y))
    with np.errstate(divide="ignore", invalid="ignore"):
        replicates = np.clip((xy - mx * my) / np.sqrt((xx - mx**2) * (yy - my**2)), -1, 1)
        _, *ends, _ = estimate(np.arctanh(replicates))
    r = float(replicates[0])
    low, high = (None if end is None else float(np.tanh(end)) for end in ends)
    return [r, low, high, float(betainc((len(x) - 2) / 2, 0.5, 1 - r * r))]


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
    features = measure(pick(testset.source, lines.tolist()), language)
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
    parsed = {code: parse_language(code.strip().removeprefix(_ORIGIN)) for code in set(codes)}
    return np.array([parsed[code] == language for code in codes])


def _origins(pair: EditionPair) -> list[str] | None:
    domains = pair.domains()
    if not all(domain.startswith(_ORIGIN) for domain in domains):
        return None
    by_line = {line: domain for domain, lines in domains.items() for line in lines}
    return [by_line[line] for line in range(len(by_line))]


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


def _usable(
    folders: Sequence[StrPath], pairs: Sequence[str], scores: str, encoding: str
) -> tuple[list[EditionPair], list[str]]:
    """The pairs that have these scores and a source pipeline, and a note on the others."""
    found = [pair for folder in folders for pair in read_edition(folder, encoding)]
    if pairs:
        found = [find_pair(folder, pair, encoding) for folder in folders for pair in pairs]
    found = list({(pair.folder.resolve(), pair.code): pair for pair in found}.values())
    scored = [pair for pair in found if scores in pair.score_paths]
    if not scored:
        names = sorted({name for pair in found for name in pair.score_paths})
        raise InputError(
            f"No pair has the scores {scores}. There is: {', '.join(names) or 'none'}."
        )
    usable = [pair for pair in scored if pairs or pair.pair.source in PIPELINES]
    for pair in usable or scored:
        pipeline_name(pair.pair.source)
    left_out = {
        f"they have no {scores} scores": [pair for pair in found if pair not in scored],
        "their source language has no parser": [pair for pair in scored if pair not in usable],
    }
    return usable, [
        f"Left out, since {reason}: {', '.join(f'{p.edition} {p.code}' for p in left)}."
        for reason, left in left_out.items()
        if left
    ]
