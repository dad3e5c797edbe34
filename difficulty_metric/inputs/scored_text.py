"""What is scored of a test set's texts: all of plain text, and an export without its markup."""

from collections.abc import Sequence
from dataclasses import replace

from difficulty_metric.inputs.markup import without_markup, without_spans
from difficulty_metric.inputs.sides import Side
from difficulty_metric.inputs.units import Role

_LINES_LOOKED_AT = 200
_MARKUP_THROUGHOUT = 0.1


def ready_to_score(sides: list[Side]) -> tuple[list[Side], list[str]]:
    """The sides, which are lined up, and any note on their markup.

    What one file has as markup goes from all, or an output in plain text would lose for the tags
    that it copied.
    """
    if not any(side.role and side.file and side.file.contents.has_markup for side in sides):
        references = [side for side in sides if side.role is Role.REFERENCE]
        return sides, _plain_text_notes(references[0]) if references else []
    protected = {
        line: unit.protected
        for side in sides
        for line, unit in enumerate(side.units)
        if unit.protected
    }
    plain = [_without_markup(side, protected) if side.role else side for side in sides]
    if all(one.segments() == other.segments() for one, other in zip(plain, sides, strict=True)):
        return plain, []
    return plain, ["Inline tags and placeholders are taken out of every text."]


def _without_markup(side: Side, protected: dict[int, Sequence[str]]) -> Side:
    texts = side.segments()
    for line, spans in protected.items():
        if not (side.units and side.units[line].protected):
            texts[line] = without_spans(texts[line], spans)
    return replace(side, texts=list(map(without_markup, texts)))


def _plain_text_notes(reference: Side) -> list[str]:
    seen = reference.texts[:: len(reference.texts) // _LINES_LOOKED_AT + 1]
    with_markup = sum(without_markup(line) != line for line in seen if line)
    if with_markup < _MARKUP_THROUGHOUT * len(seen):
        return []
    return [
        f"{reference.name} is full of tags or placeholders. Here they count as text, as in "
        "sacreBLEU, and lift the scores. They are taken out of XLIFF, TMX, XLSX and tables."
    ]
