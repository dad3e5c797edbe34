"""Read a source with its references and outputs, so that their segments line up."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from difficulty_metric.inputs.files import display_name, split_field
from difficulty_metric.inputs.left_out import find_left_out
from difficulty_metric.inputs.matching import lined_up
from difficulty_metric.inputs.reading import read_verbatim
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.scored_text import ready_to_score
from difficulty_metric.inputs.sides import Lines, Side, TextFiles, Wanted
from difficulty_metric.inputs.stated_languages import Languages, no_pair
from difficulty_metric.inputs.units import Role
from difficulty_metric.languages import UNKNOWN_PAIR, Pair
from difficulty_metric.storage import StrPath


@dataclass
class Texts:
    """Texts of the same length. A segment that one of them cannot give is left out of all."""

    source: list[str]
    references: list[list[str]]
    outputs: list[list[str]]
    labels: list[list[str]]
    languages: Languages
    ids: list[str] | None
    documents: list[str] | None
    notes: list[str]
    lines: Sequence[int]
    """The place of each segment, from 0, among the `total` that the source has to translate."""
    total: int
    names: list[str]
    """What messages call the source and the references."""
    output_names: list[str]

    def kept(self, scores: Sequence[float | None]) -> list[float | None]:
        """Of scores for all `total` segments, those of the segments that are kept."""
        return [scores[line] for line in self.lines]

    @property
    def pair(self) -> str:
        """As it was given or as the files state it, such as 'en-de'."""
        if self.languages.pair is None:
            raise no_pair()
        return str(self.languages)

    def testset(self, name: str) -> TestSet:
        """The source and references, with all that the files tell of them."""
        return TestSet(
            name,
            self.source,
            self.references,
            self.documents,
            self.names[1:],
            self.languages.pair or UNKNOWN_PAIR,
            self.names[0],
            ids=self.ids,
            notes=self.notes,
        )


def read_texts(
    source: StrPath | Lines,
    references: Sequence[StrPath | Lines] = (),
    outputs: Sequence[StrPath | Lines] = (),
    *,
    pair: str | Pair | None = None,
    documents: StrPath | None = None,
    labels: Sequence[StrPath] = (),
    encoding: str = "utf-8",
    files: TextFiles | None = None,
) -> Texts:
    """Each is a file or FILE:FIELD, and one file can give several of them.

    `documents` replaces the document ids that the files have. `labels` are further files with a
    line for each segment. Calls that share `files` read each file once, in its encoding.
    """
    files = files or TextFiles(encoding)
    languages = Languages.given(pair)
    wanted: list[Wanted] = [(source, Role.SOURCE)]
    wanted += [(path, Role.REFERENCE) for path in _as_list(references)]
    wanted += [(path, Role.OUTPUT) for path in _as_list(outputs)]
    wanted += [(_labels(path, files.encoding), None) for path in [*labels, documents] if path]
    sides = files.sides(wanted, languages)
    _complete(languages, sides)

    if sides[0].file and not sides[0].open_rows():
        raise sides[0].file.nothing_to_translate()
    notes = _file_notes(sides)
    sides = [lined_up(sides[0], side) for side in sides]
    left_out = find_left_out(sides)
    lines = left_out.kept()
    sides = [side.at(lines) for side in sides]
    notes += [*left_out.notes, *_empty_output_notes(sides)]
    sides, markup_notes = ready_to_score(sides)

    def texts_of(role: Role | None) -> list[list[str]]:
        return [side.segments() for side in sides if side.role is role]

    return Texts(
        source=sides[0].segments(),
        references=texts_of(Role.REFERENCE),
        outputs=texts_of(Role.OUTPUT),
        labels=texts_of(None)[: len(labels)],
        languages=languages,
        ids=_ids(sides),
        documents=sides[-1].segments() if documents else _documents(sides),
        notes=notes + markup_notes,
        output_names=[side.name for side in sides if side.role is Role.OUTPUT],
        lines=lines,
        total=left_out.total,
        names=[side.name for side in _of_testset(sides)],
    )


def _as_list(paths: Sequence[StrPath | Lines]) -> Sequence[StrPath | Lines]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


def _labels(path: StrPath, encoding: str) -> StrPath | Lines:
    """Without a field, the whole line is the label, whatever columns it has."""
    _, field = split_field(path)
    return path if field else Lines(display_name(path), read_verbatim(path, encoding))


def _complete(languages: Languages, sides: Sequence[Side]) -> None:
    """A language that no text in use states can come from the other side of its file.

    That side contradicts nothing, since one file's source may go with another's translations.
    """
    for file in (side.file for side in sides if side.file):
        languages.source = languages.source or file.source_language
        languages.target = languages.target or file.target_language(languages.source)


def _file_notes(sides: Sequence[Side]) -> list[str]:
    notes = []
    if (source := sides[0].file) is not None:
        notes += source.skipped_notes(sum(not u.translate and u.has_text for u in sides[0].units))
    for side in sides:
        if side.file and side.field and side.field.note:
            notes.append(f"{side.file.name} {side.field.note}")
    return notes


def _empty_output_notes(sides: Sequence[Side]) -> list[str]:
    """In an export, an empty cell may as well be a segment that the engine never got."""
    notes = []
    for side in sides:
        if side.file and side.role is Role.OUTPUT:
            pairs = zip(sides[0].texts, side.texts, strict=True)
            if count := sum(bool(source) and not output for source, output in pairs):
                notes.append(f"Empty segments of {side.name} count as omissions: {count:,}.")
    return notes


def _of_testset(sides: Sequence[Side]) -> list[Side]:
    return [side for side in sides if side.role in (Role.SOURCE, Role.REFERENCE)]


def _ids(sides: Sequence[Side]) -> list[str] | None:
    """From the source, or else from a reference."""
    units = next((side.units for side in _of_testset(sides) if side.units), ())
    return [unit.label for unit in units] or None


def _documents(sides: Sequence[Side]) -> list[str] | None:
    """From the source, or else from a reference. One document alone groups nothing."""
    for side in _of_testset(sides):
        documents = [unit.document for unit in side.units]
        if len(set(documents) - {None}) > 1:
            return _filled_down(documents)
    return None


def _filled_down(documents: list[str | None]) -> list[str]:
    """A sheet often names a document only in its first row."""
    names = [""]
    for document in documents:
        names.append(document or names[-1])
    return names[1:]
