"""The names that mt-metrics-eval has for a leaderboard's references and pair."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from difficulty_metric.inputs.editions import SOURCE_ALONE
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.scoring.scored import ScoredRuns

USUAL_REFERENCE = "refA"
"""For a reference whose file does not tell its name."""

_ANY_NAME = re.compile(r"\.(\w+)\.(?:txt|jsonl)$")
_REFERENCE_NAME = re.compile(r"\.((?:ref|postedit)\w*)\.(?:txt|jsonl)$")
_REGION_OR_SCRIPT = re.compile(r"_\w+")


def reference_label(scored: ScoredRuns) -> str:
    """What a score file's name ends in: the references' names between dots, or 'src' for none."""
    for references in _stated_by_score_files(scored):
        return ".".join(references) or SOURCE_ALONE
    if not scored.definition.reads_reference:
        return SOURCE_ALONE
    if not scored.testsets_with_text:
        return USUAL_REFERENCE
    testset = scored.testsets_with_text[0]
    if not testset.references:
        return SOURCE_ALONE
    names = [_name_of(Path(path)) for path in testset.reference_names]
    return ".".join(sorted(set(names))) if all(names) else USUAL_REFERENCE


def pair_code(board: Leaderboard) -> str:
    """The pair as its folder, the user or else its test sets spell it, such as en-de_DE.

    Where none of them has one spelling, it is the languages alone.
    """
    basis = board.export_basis
    of_folders = {part.selection.data.code for part in basis.parts.values() if part}
    of_user = _varieties(board.pair, basis.written_pairs)
    of_testsets = _varieties(board.pair, basis.testset_pairs)
    for codes in (of_folders, of_user, of_testsets):
        if len(codes) == 1:
            return codes.pop()
    return board.pair


def _varieties(pair: str, spellings: Iterable[str]) -> set[str]:
    """The spellings that add a region or a script to this pair."""
    return {
        written
        for written in map(str, spellings)
        if written != pair and _REGION_OR_SCRIPT.sub("", written) == pair
    }


def _stated_by_score_files(scored: ScoredRuns) -> Iterator[tuple[str, ...]]:
    for own in scored.runs:
        part = own.run.testset.edition_part
        file = part.selection.score_files.get(own.run.metric or "") if part else None
        if file and file.references is not None:
            yield file.references


def _name_of(path: Path) -> str:
    """A reference's name; empty if its file does not tell."""
    pattern = _ANY_NAME if path.parent.name == "references" else _REFERENCE_NAME
    match = pattern.search(path.name)
    return match[1] if match else ""
