"""A trans-unit of XLIFF 1.2, with what Trados, Phrase and memoQ add to it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from difficulty_metric.inputs.inline import InlineReader, inline_text
from difficulty_metric.inputs.units import Origin
from difficulty_metric.inputs.xliff.segment import XliffSegment, is_translatable
from difficulty_metric.inputs.xliff.suggestions import Suggestion, add_suggestion, suggestion_of
from difficulty_metric.inputs.xml_stream import name_of

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_PHRASE = "{http://www.memsource.com/mxlf/2.0}"
_MEMOQ = "{MQXliff}"
_LOCKED = ("true", "locked", "yes", "1")
_DRAFT_STATES = ("new", "needs-translation")
_MEMOQ_DRAFTS = ("NotStarted", "PreTranslated", "MachineTranslated")
_ORIGINS = {
    **dict.fromkeys(("mt", "nmt", "amt", "leveraged-mt", "mt-suggestion"), Origin.ENGINE),
    **dict.fromkeys(
        ("tm", "document-match", "leveraged-tm", "exact-match", "fuzzy-match"), Origin.MEMORY
    ),
}


def segments_of(unit: "Element") -> Iterator[XliffSegment]:
    """The unit's sentences if every side marks them, and else the unit as a whole."""
    children: dict[str, Element] = {}
    suggestions = []
    for child in unit.iterchildren("{*}*"):
        name = name_of(child)
        children.setdefault(name, child)
        if name in ("alt-trans", "insertedmatch") and (suggestion := suggestion_of(child)):
            suggestions.append(suggestion)
    if "source" not in children:
        return
    target = children.get("target")
    sources = _sentences(children.get("seg-source"))
    whole_texts = [target, *(s.target for s in suggestions if s.is_mt and not s.element.get("mid"))]
    if not sources or (len(sources) > 1 and not all(map(_is_divided, whole_texts))):
        sources = {"": children["source"]}
    in_trados = {own.get("id"): own for own in children.get("seg-defs", ())}
    targets = _sentences(target) if len(sources) > 1 else dict.fromkeys(sources, target)

    for mid, source in sources.items():
        segment = _segment(unit, source, targets.get(mid), target)
        for suggestion in suggestions:
            part = _part_for(mid, suggestion) if len(sources) > 1 else suggestion.target
            if part is not None:
                add_suggestion(segment.texts, suggestion, inline_text(part))
        if len(sources) > 1:
            segment.id = f"{segment.id}/{mid}"
        if (definition := in_trados.get(mid.replace("_x0020_", " "))) is not None:
            _add_trados(segment, definition)
        yield segment


def _sentences(element: "Element | None") -> dict[str, "Element | None"]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


def _is_divided(element: "Element | None") -> bool:
    return bool(_sentences(element)) or not inline_text(element)


def _part_for(mid: str, suggestion: Suggestion) -> "Element | None":
    if suggestion.element.get("mid") == mid:
        return suggestion.target
    return _sentences(suggestion.target).get(mid)


def _segment(
    unit: "Element", source: "Element | None", target: "Element | None", whole: "Element | None"
) -> XliffSegment:
    """`whole` is the unit's target, which has the state of all its sentences."""
    reader = InlineReader()
    texts = {"source": "" if source is None else reader.text(source), "target": inline_text(target)}
    segment = XliffSegment(unit.get("id"), texts, reader.protected)
    lock = unit.get(f"{_PHRASE}locked") or unit.get(f"{_MEMOQ}locked")
    segment.is_locked = lock in _LOCKED or not is_translatable(unit)
    segment.is_draft = (
        (whole is not None and whole.get("state") in _DRAFT_STATES)
        or unit.get(f"{_PHRASE}confirmed") == "0"
        or unit.get(f"{_MEMOQ}status") in _MEMOQ_DRAFTS
    )
    qualifier = "" if whole is None else whole.get("state-qualifier", "")
    segment.origin = _ORIGINS.get(unit.get(f"{_PHRASE}trans-origin") or qualifier)
    return segment


def _add_trados(segment: XliffSegment, definition: "Element") -> None:
    """Trados has a record for each segment, under the number that its editor shows."""
    segment.id = definition.get("id")
    segment.is_locked |= definition.get("locked") in _LOCKED
    segment.is_draft = definition.get("conf") == "Draft"
    # Trados changes the origin at the first edit.
    segment.origin = _ORIGINS.get(definition.get("origin", ""))
    segment.target_is_mt = segment.origin is Origin.ENGINE
