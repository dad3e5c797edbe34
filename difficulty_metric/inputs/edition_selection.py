"""Which references and score files of an edition's pair a leaderboard reads."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from difficulty_metric.inputs.edition_facts import standard_reference
from difficulty_metric.inputs.editions import SOURCE_ALONE, EditionPair, ScoreFile


@dataclass(frozen=True)
class Selection:
    """What is read of one pair, and the notes that say why."""

    data: EditionPair
    references: tuple[str, ...]
    score_files: dict[str, ScoreFile]
    """By the metric's name in the runs."""
    notes: list[str]


@dataclass(frozen=True)
class EditionPart:
    """The segments of a pair that make up one test set."""

    selection: Selection
    lines: list[int]
    domain: str | None
    """None for all of them."""


def select(
    data: EditionPair, reference: str | None, wants_scores: Callable[[str], bool]
) -> Selection:
    """The named references or else the standard one, and the wanted scores that suit them."""
    notes = []
    if not reference:
        reference = _default_reference(data)
        notes += _reference_notes(data, reference)
    references = data.references_named(reference) if reference else ()

    variants = defaultdict(list)
    for file in map(data.score_file, data.score_paths):
        variants[file.written].append(file)
    score_files: dict[str, ScoreFile] = {}
    unsuited = []
    for files in variants.values():
        suited = _suited(files, references)
        for names, file in suited.items():
            if name := next(filter(wants_scores, names), None):
                score_files[name] = file
        if not suited and any(map(wants_scores, _names(files[0]))):
            unsuited += [file.name for file in files]
    if unsuited:
        notes.append(
            f"Score files of {data.edition} that are for other references than {reference} are "
            f"left out: {', '.join(unsuited)}."
        )
    return Selection(data, references, score_files, notes)


def _default_reference(data: EditionPair) -> str | None:
    standard = standard_reference(data.edition, data.code)
    if standard in data.reference_paths:
        return standard
    return next(iter(data.reference_paths), None)


def _reference_notes(data: EditionPair, chosen: str | None) -> list[str]:
    standard = standard_reference(data.edition, data.code)
    others = [name for name in data.reference_paths if name != chosen]
    if not chosen or not (others or standard):
        return []
    note = f"The reference of {data.edition} is {chosen}, "
    if standard is None:
        note += "the first by name."
    elif standard == chosen:
        note += "which is mt-metrics-eval's standard one."
    else:
        note += f"since the folder lacks mt-metrics-eval's standard one, {standard}."
    if others:
        note += f" --reference chooses another: {', '.join(others)}."
    return [note]


def _suited(
    variants: list[ScoreFile], references: tuple[str, ...]
) -> dict[tuple[str, ...], ScoreFile]:
    """Those of one metric's files that suit the references, each under the names it may have.

    Beside a variant with references, the one of the source alone is another metric, METRIC-src.
    A pair without reference texts takes the first variant, whatever it was computed against.
    """
    with_references = [file for file in variants if file.references]
    matching = [file for file in with_references if references in (file.references, ())]
    suited = {_names(file): file for file in matching[:1]}
    for file in variants:
        if file.references == () and matching:
            suited[(f"{file.written}-{SOURCE_ALONE}",)] = file
        elif not file.references:
            suited.setdefault(_names(file), file)
    return suited


def _names(file: ScoreFile) -> tuple[str, ...]:
    return file.metric, file.written
