"""A segment of either version of XLIFF."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from difficulty_metric.inputs.markup import without_markup, without_spans
from difficulty_metric.inputs.units import Origin, Unit
from difficulty_metric.inputs.xliff.suggestions import MT

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


@dataclass(slots=True)
class XliffSegment:
    """What a version's reader finds, before it is a unit."""

    id: str | None
    texts: dict[str, str]
    protected: list[str]
    """The spans of the source that are marked not to translate."""
    is_locked: bool = False
    is_draft: bool = False
    """Whether it is marked as not yet confirmed."""
    origin: Origin | None = None
    target_is_mt: bool = False
    """Whether the tool says that the target is as the engine gave it."""

    def as_unit(self, number: int, document: str | None) -> Unit:
        texts = self.texts
        if self.protected and not self.is_locked:
            texts = {key: without_spans(text, self.protected) for key, text in texts.items()}
        target = texts.get("target")
        if not target:
            texts.pop("target", None)
        translate = not self.is_locked and bool(without_markup(texts["source"]).strip())
        is_untouched = self.is_draft and (self.target_is_mt or target == texts.get(MT))
        return Unit(
            texts,
            number,
            self.id,
            document,
            translate,
            is_draft=self.is_draft,
            is_untouched=is_untouched,
            origin=self.origin,
            protected=self.protected or (),
        )


def is_translatable(element: "Element") -> bool:
    """What the unit says, or else the nearest group or file that says anything."""
    outer: Element | None = element
    while outer is not None:
        if translate := outer.get("translate"):
            return translate.lower() not in ("no", "false")
        outer = outer.getparent()
    return True
