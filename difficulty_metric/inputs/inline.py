"""The text of an XLIFF or TMX element, with a sign in the place of each inline code."""

from typing import TYPE_CHECKING

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.markup import FORMATTING, PLACEHOLDER
from difficulty_metric.inputs.xml_stream import name_of

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_CODES = dict.fromkeys(("x", "ph", "ut", "cp"), PLACEHOLDER)
_CODES |= dict.fromkeys(("bpt", "ept", "it", "bx", "ex", "sc", "ec"), FORMATTING)
"""What these elements hold is the original file's code, not text."""
_MEMOQ_CHANGE = "{MQXliff}tctype"
_DEEPEST = 100


class InlineReader:
    """Reads elements in order, and follows which of their spans are marked not to translate."""

    def __init__(self, translate: bool = True) -> None:
        self.protected: list[str] = []
        """The spans of the last element that are not to be translated."""
        self.has_open_text = False
        """Whether the last element has any other text."""
        self._marks: dict[object, bool] = {None: translate}
        """The open marks, innermost last. One of XLIFF 2 can end in a later segment."""

    def text(self, element: "Element") -> str:
        self.protected, self.has_open_text = [], False
        return self._content(element, 0).strip(" \t\r\n")

    def _content(self, element: "Element", depth: int) -> str:
        if depth > _DEEPEST:
            raise InputError(f"Line {element.sourceline}: past the limit of {_DEEPEST} tags deep.")
        parts = [self._span(element.text)]
        for child in element:
            parts.append(self._child(child, depth + 1))
            parts.append(self._span(child.tail))
        return "".join(parts)

    def _span(self, text: str | None) -> str:
        if not text or text.isspace():
            return text or ""
        if next(reversed(self._marks.values())):
            self.has_open_text = True
        else:
            self.protected.append(text.strip())
        return text

    def _child(self, element: "Element", depth: int) -> str:
        if not isinstance(element.tag, str):
            raise InputError(f"Line {element.sourceline}: entities are never expanded.")
        name = name_of(element)
        if name in _CODES:
            return _CODES[name]
        if name == "em":
            self._marks.pop(element.get("startRef", ""), None)
        if element.get("mtype") == "x-sdl-deleted" or element.get(_MEMOQ_CHANGE) == "del":
            return ""
        translate = "no" if element.get("mtype") == "protected" else element.get("translate")
        mark = element.get("id", "") if name == "sm" else element
        if translate:
            self._marks[mark] = translate != "no"
        content = self._content(element, depth)
        self._marks.pop(element, None)
        return FORMATTING + content if name in ("g", "pc", "hi") else content


def inline_text(element: "Element | None") -> str:
    """The text of an element, which may be missing."""
    if element is None:
        return ""
    if not len(element):
        return (element.text or "").strip(" \t\r\n")
    return InlineReader().text(element)
