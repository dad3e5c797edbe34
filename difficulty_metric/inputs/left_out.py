"""The segments that are left out of every text of a test set, and the notes that say so."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.sides import Side
from difficulty_metric.inputs.units import Absence, Origin, Role, Unit


@dataclass
class LeftOut:
    """`lines` count the source's open rows, from 0."""

    total: int
    lines: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def kept(self) -> Sequence[int]:
        every = range(self.total)
        return [line for line in every if line not in self.lines] if self.lines else every

    def add(self, lines: set[int], cause: str) -> None:
        if not (new := lines - self.lines):
            return
        self.lines |= new
        if len(self.lines) == self.total:
            raise InputError(f"No segment is left to score without those that {cause}.")
        self.notes.append(f"Segments that {cause} are left out: {len(new):,} of {self.total:,}.")


def find_left_out(sides: Sequence[Side]) -> LeftOut:
    """The sides are lined up."""
    left_out = LeftOut(len(sides[0].texts))
    for side in sides:
        if not side.field:
            continue
        locked = _lines_where(side, lambda unit: not unit.translate and unit.has_text)
        left_out.add(locked, f"{side.name} marks not to translate")
        if side.role is Role.SOURCE or side.field.absence is Absence.NOT_ASKED:
            left_out.add(_absent(side), f"have no {_field_of(side)}")

    references = [side for side in sides if side.role is Role.REFERENCE]
    if references and all(side.field for side in references):
        in_none = set.intersection(*map(_absent, references))
        left_out.add(in_none, f"have no {_field_of(references[0])}")

    for side in sides:
        if side.field and side.field.name == "target" and side.role is Role.REFERENCE:
            copies = _lines_where(side, _is_unconfirmed_copy)
            left_out.add(copies, f"still hold a copy of the source in {side.name}")
            _add_untouched(side, left_out)
        if side.field and side.field.name == "target" and side.role is Role.OUTPUT:
            _add_from_memory(side, left_out)
    return left_out


def _field_of(side: Side) -> str:
    return f"{side.field.name} in {side.file.name}" if side.field and side.file else side.name


def _lines_where(side: Side, condition: Callable[[Unit], bool]) -> set[int]:
    return {line for line, unit in enumerate(side.units) if condition(unit)}


def _absent(side: Side) -> set[int]:
    return {line for line, text in enumerate(side.texts) if text is None}


def _is_unconfirmed_copy(unit: Unit) -> bool:
    """Tools fill a new target with the source."""
    is_copy = unit.texts.get("target") == unit.texts.get("source")
    return is_copy and unit.is_draft and not unit.is_untouched


def _add_untouched(reference: Side, left_out: LeftOut) -> None:
    """MT that nobody has looked at yet would score 100 against itself.

    Where nothing at all is confirmed, a draft may as well be MT that was read and found good.
    """
    untouched = _lines_where(reference, lambda unit: unit.is_untouched) - left_out.lines
    confirmed = _lines_where(reference, lambda unit: not unit.is_draft) - left_out.lines
    if confirmed:
        left_out.add(untouched, f"still hold unconfirmed MT in {reference.name}")
    elif untouched:
        left_out.notes.append(
            f"No segment of {reference.name} is confirmed, and {len(untouched):,} are unchanged "
            "MT. They count as references, and lift the scores if nobody has read them."
        )


def _add_from_memory(output: Side, left_out: LeftOut) -> None:
    """A job is often filled from a memory first, and those segments are not the engine's."""
    if any(unit.origin is Origin.ENGINE for unit in output.units):
        from_memory = _lines_where(output, lambda unit: unit.origin is Origin.MEMORY)
        left_out.add(from_memory, f"a translation memory filled in {output.name}")
