"""A unit of XLIFF 2, with its matches."""

from typing import TYPE_CHECKING

from difficulty_metric.inputs.inline import InlineReader, inline_text
from difficulty_metric.inputs.xliff.segment import XliffSegment, is_translatable
from difficulty_metric.inputs.xliff.suggestions import Suggestion, add_suggestion, suggestion_of
from difficulty_metric.inputs.xml_stream import name_of

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


def segments_of(unit: "Element") -> list[XliffSegment]:
    """The unit's segments, or all of them as one if its MT is for the unit as a whole."""
    segments = _segments(unit)
    matches = [suggestion_of(match) for match in unit.iter("{*}match")]
    of_whole_unit = []
    for suggestion in filter(None, matches):
        span = suggestion.element.get("ref", "").rpartition("#")[2].split("=")[-1]
        spans = (own for own in _spans(unit) if own.get("id") == span)
        if (element := next(spans, None)) is None:
            of_whole_unit.append(suggestion)
        elif (segment := _segment_covered_by(element, segments)) is not None:
            _add(segment, suggestion)

    separate = list(segments.values())
    if len(separate) > 1 and any(suggestion.is_mt for suggestion in of_whole_unit):
        separate = [_joined(separate)]
    if len(separate) == 1:
        separate[0].id = unit.get("id")
        for suggestion in of_whole_unit:
            _add(separate[0], suggestion)
    return separate


def _segments(unit: "Element") -> dict["Element", XliffSegment]:
    reader = InlineReader(is_translatable(unit))
    segments: dict[Element, XliffSegment] = {}
    for part in unit.iterchildren("{*}segment", "{*}ignorable"):
        source = next(part.iterchildren("{*}source"), None)
        if source is None:
            continue
        texts = {"source": reader.text(source)}
        if name_of(part) == "segment":
            texts["target"] = inline_text(next(part.iterchildren("{*}target"), None))
            own_id = f"{unit.get('id')}/{part.get('id') or len(segments) + 1}"
            segment = segments[part] = XliffSegment(own_id, texts, reader.protected)
            segment.is_locked = not reader.has_open_text or part.get("translate") == "no"
            segment.is_draft = part.get("state") == "initial"
    return segments


def _spans(unit: "Element") -> list["Element"]:
    """All that a match can point to."""
    segments = unit.iterchildren("{*}segment")
    return [span for own in segments for span in own.iter("{*}segment", "{*}mrk", "{*}sm", "{*}pc")]


def _segment_covered_by(
    span: "Element", segments: dict["Element", XliffSegment]
) -> XliffSegment | None:
    """None if the span is only a few words of its segment."""
    if span in segments:
        return segments[span]
    segment = segments.get(next(span.iterancestors("{*}segment")))
    if segment is None or name_of(span) == "sm":
        return segment
    return segment if _letters(inline_text(span)) == _letters(segment.texts["source"]) else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _add(segment: XliffSegment, suggestion: Suggestion) -> None:
    add_suggestion(segment.texts, suggestion, inline_text(suggestion.target))


def _joined(segments: list[XliffSegment]) -> XliffSegment:
    sides = ("source", "target")
    return XliffSegment(
        None,
        {side: " ".join(own.texts[side] for own in segments).strip() for side in sides},
        [span for own in segments for span in own.protected],
        is_locked=all(own.is_locked for own in segments),
        is_draft=all(own.is_draft for own in segments),
    )
