"""The translations that XLIFF offers beside its target, and which of them are MT."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from difficulty_metric.inputs.inline import inline_text
from difficulty_metric.inputs.markup import without_markup
from difficulty_metric.inputs.units import Absence, Field, Role, Unit, keys_of
from difficulty_metric.inputs.xml_stream import name_of

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MT = "mt"
_UNLABELLED = "suggestion"
_MACHINE = re.compile(
    r"(?<![a-z])(?:[ans]?mt|llm|amazon|bing)(?![a-z])|machine|google|deepl|microsoft|modernmt"
    r"|systran|weaver|etranslation|openai|gpt"
)
_MEMORY = re.compile(r"(?<![a-z])(?:tmx?|tb|ice?|idm|am)(?![a-z])|memory|fuzzy|exact|glossary")
_NO_PROPOSAL = ("previous-version", "reference", "rejected")


class Suggestion(NamedTuple):
    """An alt-trans of XLIFF 1.2, a match of XLIFF 2, or what memoQ inserted."""

    element: "Element"
    target: "Element"
    origin: str
    is_mt: bool | None
    """None where the file does not say."""


def suggestion_of(element: "Element") -> Suggestion | None:
    """None if the element has no target."""
    target = next(element.iterchildren("{*}target"), None)
    if target is None:
        return None
    tool = element.get("tool-id") or element.get("tool") or ""
    origin = element.get("origin") or element.get("source") or tool
    is_mt = _is_mt(element.get("type") or target.get("state-qualifier") or "")
    if is_mt is None:
        is_mt = _is_mt(f"{origin} {tool}")
    if name_of(element) == "insertedmatch":
        is_mt = origin.startswith("MT /")
    if element.get("alttranstype") in _NO_PROPOSAL and not is_mt:
        is_mt = False
    return Suggestion(element, target, origin or "unnamed", is_mt)


@lru_cache(maxsize=1024)
def _is_mt(label: str) -> bool | None:
    if _MEMORY.search(label.lower()):
        return False
    return True if _MACHINE.search(label.lower()) else None


def add_suggestion(texts: dict[str, str], suggestion: Suggestion, text: str) -> None:
    """Put it among a segment's texts. The first of each origin stays, as tools sort them."""
    # Phrase writes an empty one for each segment that the engine never got.
    if not text and (not suggestion.is_mt or suggestion.origin == "machine-trans"):
        return
    texts.setdefault(f"{MT if suggestion.is_mt else 'alt'}.{suggestion.origin}", text)
    if suggestion.is_mt:
        texts.setdefault(MT, text)
    elif suggestion.is_mt is None and not _looks_like_a_match(suggestion, texts["source"]):
        texts.setdefault(_UNLABELLED, text)


def _looks_like_a_match(suggestion: Suggestion, source: str) -> bool:
    """A translation memory's match has another source than the segment, or claims to be exact."""
    if suggestion.element.get("match-quality", "").startswith(("100", "101", "102")):
        return True
    own_source = inline_text(suggestion.element.find("{*}source"))
    return bool(own_source) and without_markup(own_source) not in without_markup(source)


def suggestion_fields(units: Sequence[Unit], language: str | None) -> list[Field]:
    """`mt` where there is one engine's text for a segment, and a field for each origin."""
    keys = keys_of(units)
    engines = [key for key in keys if key.startswith(f"{MT}.")]
    has_rivals = len(engines) > 1 and any(len(unit.texts.keys() & engines) > 1 for unit in units)
    mt = Field(MT, [Role.OUTPUT], language, Absence.NOT_ASKED)
    fields = []
    if engines and not has_rivals:
        fields.append(mt)
    if not engines and _UNLABELLED in keys:
        note = "does not say where its suggestions come from. They are taken to be MT."
        fields.append(replace(mt, stored_as=_UNLABELLED, note=note))
    for key in keys:
        if "." in key:
            is_rival = has_rivals and key in engines
            fields.append(replace(mt, name=key, needs_naming=not is_rival))
    return fields
