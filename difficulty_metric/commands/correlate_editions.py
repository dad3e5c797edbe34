"""The translation-difficulty study on whole editions of a shared task."""

import os
from collections.abc import Sequence
from dataclasses import replace

from difficulty_metric.commands.correlate import ORIGIN_PREFIX, correlate, study_signature
from difficulty_metric.errors import InputError
from difficulty_metric.features.pipelines import PIPELINES, pipeline_name
from difficulty_metric.inputs.edition_facts import outlier_systems
from difficulty_metric.inputs.editions import EditionPair, find_pair, read_edition
from difficulty_metric.report.study import Study
from difficulty_metric.storage import StrPath


def correlate_editions(
    editions: Sequence[StrPath],
    scores: str,
    *,
    pairs: Sequence[str] = (),
    original_only: bool = False,
    single_sentences: bool = True,
    keep_outliers: bool = False,
    encoding: str = "utf-8",
) -> Study:
    """`correlate` for each pair of some mt-metrics-eval folders; `scores` is such as 'wmt-raw'.

    The systems that mt-metrics-eval lists as outliers are left out, unless `keep_outliers` is set.
    """
    folders = [editions] if isinstance(editions, str | os.PathLike) else editions
    usable, notes = _usable(folders, [pairs] if isinstance(pairs, str) else pairs, scores, encoding)
    inputs = [(pair, pair.scores(scores), _origins(pair)) for pair in usable]
    rows = []
    for pair, values, origins in inputs:
        notes += pair.notes()
        listed = [] if keep_outliers else outlier_systems(pair.edition, pair.code)
        if outliers := [system for system in values if system in listed]:
            notes.append(
                f"{pair.edition} {pair.code}: left out as mt-metrics-eval's outliers: "
                f"{', '.join(outliers)}. --keep-outliers keeps them."
            )
        if original_only and not origins:
            notes.append(
                f"{pair.edition} does not mark original languages ({ORIGIN_PREFIX}XX as the "
                "domain), so --original-only leaves nothing out of it."
            )
        study = correlate(
            pair.source,
            {system: own for system, own in values.items() if system not in outliers},
            pair.pair,
            name=pair.edition,
            documents=pair.documents(),
            original_languages=origins,
            original_only=original_only and bool(origins),
            single_sentences=single_sentences,
        )
        rows += [replace(row, pair=pair.code) for row in study.rows]
        notes += study.notes
    signature = f"{study_signature(original_only, single_sentences)}|scores:{scores}"
    if keep_outliers:
        signature += "|outliers:kept"
    return Study(rows, list(dict.fromkeys(notes)), signature)


def _origins(pair: EditionPair) -> list[str] | None:
    domains = pair.domains()
    if not all(domain.startswith(ORIGIN_PREFIX) for domain in domains):
        return None
    by_line = {line: domain for domain, lines in domains.items() for line in lines}
    return [by_line[line] for line in range(len(by_line))]


def _usable(
    folders: Sequence[StrPath], pairs: Sequence[str], scores: str, encoding: str
) -> tuple[list[EditionPair], list[str]]:
    """The pairs that have these scores and a source pipeline, and a note on the others."""
    chosen = [pair for folder in folders for pair in read_edition(folder, encoding)]
    if pairs:
        chosen = [find_pair(folder, pair, encoding) for folder in folders for pair in pairs]
    chosen = list({(pair.folder.resolve(), pair.code): pair for pair in chosen}.values())
    scored = [pair for pair in chosen if scores in pair.score_paths]
    if not scored:
        names = sorted({name for pair in chosen for name in pair.score_paths})
        raise InputError(
            f"No pair has the scores {scores}. There is: {', '.join(names) or 'none'}."
        )
    usable = [pair for pair in scored if pairs or pair.pair.source in PIPELINES]
    for pair in usable or scored:
        pipeline_name(pair.pair.source)
    left_out = {
        f"they have no {scores} scores": [pair for pair in chosen if pair not in scored],
        "their source language has no parser": [pair for pair in scored if pair not in usable],
    }
    return usable, [
        f"Left out, since {reason}: {', '.join(f'{p.edition} {p.code}' for p in left)}."
        for reason, left in left_out.items()
        if left
    ]
