"""The segments that are left out of every text of a test set, and the notes that say so."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.sides import Side
from difficulty_metric.inputs.units import Absence, Role

Matched = tuple[Side, Sequence[int]]
"""A side, and its row for each of the source's open rows."""


@dataclass
class LeftOut:
    """`lines` count the source's open rows, from 0."""

    total: int
    lines: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def add(self, lines: set[int], cause: str) -> None:
        if not (new := lines - self.lines):
            return
        self.lines |= new
        if len(self.lines) == self.total:
            raise InputError(f"No segment is left to score without those that {cause}.")
        self.notes.append(f"Segments that {cause} are left out: {len(new):,} of {self.total:,}.")


def find_left_out(matched: Sequence[Matched]) -> LeftOut:
    """The first side is the source."""
    left_out = LeftOut(len(matched[0][1]))
    structured = [(side, rows) for side, rows in matched if side.file]
    for side, rows in structured:
        left_out.add(_locked(side, rows), f"{side.name} marks not to translate")
        is_suggestion = side.field is not None and side.field.absence is Absence.NOT_ASKED
        if side.role is Role.SOURCE or is_suggestion:
            left_out.add(_absent(side, rows), f"have no {_field_of(side)}")

    references = [(side, rows) for side, rows in matched if side.role is Role.REFERENCE]
    if references and all(side.file for side, _ in references):
        in_none = set.intersection(*(_absent(side, rows) for side, rows in references))
        left_out.add(in_none, f"have no {_field_of(references[0][0])}")
    for side, rows in references:
        _add_untouched(side, rows, left_out)
    return left_out


def _field_of(side: Side) -> str:
    assert side.field and side.file
    return f"{side.field.name} in {side.file.name}"


def _locked(side: Side, rows: Sequence[int]) -> set[int]:
    units = map(side.units.__getitem__, rows)
    return {line for line, unit in enumerate(units) if not unit.translate and unit.has_text}


def _absent(side: Side, rows: Sequence[int]) -> set[int]:
    return {line for line, row in enumerate(rows) if side.texts[row] is None}


def _add_untouched(side: Side, rows: Sequence[int], left_out: LeftOut) -> None:
    """MT that nobody has looked at yet would score 100 against itself."""
    if not side.field or side.field.name != "target":
        return
    units = map(side.units.__getitem__, rows)
    untouched = {line for line, unit in enumerate(units) if unit.is_untouched}
    if len(untouched | left_out.lines) < left_out.total:
        left_out.add(untouched, f"still hold unconfirmed MT in {side.name}")
    else:
        left_out.notes.append(
            f"Every target of {side.name} is unconfirmed MT, so it is no reference for that engine."
        )
