"""Find each of a source's segments in another side: by its id, or else by its place."""

from collections.abc import Hashable, Sequence

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.markup import without_markup
from difficulty_metric.inputs.segments import different_lengths
from difficulty_metric.inputs.sides import Side
from difficulty_metric.inputs.units import Field

_LEAST_LIKENESS = 60
"""Of 100. A source that was corrected between two exports keeps more of its letters."""


def lined_up(source: Side, other: Side) -> Side:
    """The other side with a row for each of the source's open rows."""
    if source.file and other.file is source.file:
        return other.at(source.open_rows())
    matched = other.at(_by_id(source, other) or _by_place(source, other))
    if own_source := _own_source(source, other):
        copies = [unit.texts.get(own_source.key) for unit in matched.units]
        _check_same_source(source, other, copies)
    return matched


def _by_id(source: Side, other: Side) -> list[int] | None:
    """None where the two files do not use the same ids."""
    for with_documents in (False, True):
        ours, theirs = _rows_by_id(source, with_documents), _rows_by_id(other, with_documents)
        if ours and theirs:
            break
    else:
        return None
    wanted = [key for key, row in ours.items() if source.units[row].translate]
    missing = [key for key in wanted if key not in theirs]
    extra = [key for key, row in theirs.items() if key not in ours and other.units[row].translate]
    if not (missing or extra):
        return [theirs[key] for key in wanted]
    counts = len(wanted), len(other.open_rows())
    can_tell_by_place = _only_counts(source) or _only_counts(other) or _own_source(source, other)
    if len(missing) == len(wanted) or (can_tell_by_place and counts[0] == counts[1]):
        return None
    unit = source.units[ours[missing[0]]] if missing else other.units[theirs[extra[0]]]
    segment = f"{unit.id} of {unit.document}" if with_documents else unit.id
    raise InputError(
        f"{other.name} has {counts[1]} segments and {source.name} has {counts[0]}, and only "
        f"{source.name if missing else other.name} has the segment {segment}. "
        "They must be exports of the same job."
    )


def _rows_by_id(side: Side, with_documents: bool) -> dict[Hashable, int]:
    """Empty unless every segment has an id of its own."""
    rows: dict[Hashable, int] = {}
    for row, unit in enumerate(side.units):
        key = (unit.document, unit.id) if with_documents else unit.id
        if unit.id is not None and key not in rows:
            rows[key] = row
        elif unit.translate or (unit.id is not None and unit.has_text):
            return {}
    return rows


def _only_counts(side: Side) -> bool:
    """Whether the ids just number the segments, and so say no more than their places do."""
    ids = [side.units[row].id for row in side.open_rows()]
    return any(ids == [str(n + start) for n in range(len(ids))] for start in (0, 1))


def _by_place(source: Side, other: Side) -> Sequence[int]:
    """Either file may or may not hold the segments that the other skips."""
    ours = source.open_rows()
    for theirs in (other.open_rows(), range(len(other.texts))):
        if len(theirs) == len(ours):
            return theirs
        if len(theirs) == len(source.texts):
            return [theirs[row] for row in ours]
    their_texts = other.at(other.open_rows()).segments()
    if source.file and other.file:
        raise InputError(
            f"{other.name} has {len(their_texts)} segments but {source.name} has {len(ours)}. "
            "They must hold the same segments."
        )
    raise different_lengths(other.name, their_texts, source.name, source.at(ours).segments())


def _own_source(source: Side, other: Side) -> Field | None:
    """The other file's copy of the source, if it has one as it was written."""
    if not other.file or not (own := other.file.source) or own == other.field:
        return None
    languages = {own.language, source.field and source.field.language} - {None}
    return own if len(languages) < 2 and not other.file.contents.is_preprocessed else None


def _check_same_source(source: Side, other: Side, theirs: Sequence[str | None]) -> None:
    from rapidfuzz.fuzz import ratio

    ours = [source.texts[row] or "" for row in source.open_rows()]
    known = set(ours)
    for number, (one, its_copy) in enumerate(zip(ours, theirs, strict=True), 1):
        if one == its_copy or not its_copy or (letters := _letters(one)) == _letters(its_copy):
            continue
        if its_copy in known or ratio(letters, _letters(its_copy)) < _LEAST_LIKENESS:
            raise InputError(
                f"{other.name} does not translate {source.name}: segment {number} has the source "
                f"{without_markup(its_copy)[:60]!r}, not {without_markup(one)[:60]!r}. "
                "Give files of the same job, in the same order or with the same ids."
            )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, without_markup(text))).casefold()
