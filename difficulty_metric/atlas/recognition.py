"""Tell which of the atlas's test sets a user's test set is, or is a part of."""

from dataclasses import dataclass, replace
from itertools import product
from weakref import WeakKeyDictionary

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.atlas import Atlas
from difficulty_metric.atlas.entries import Entry
from difficulty_metric.atlas.fingerprint import segment_hashes
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import Pair

SAME_SHARE = 0.98
"""A test set with this share of a known one's segments is that one. Dropping even its hardest
fiftieth moves a score by less than the atlas's own error."""
LONGEST_KNOWN = 50_000
"""Segments. No public test set is longer, so a longer one is not even hashed."""


@dataclass(frozen=True)
class Match:
    entry: Entry
    share: float = 1.0
    """How much of the entry the test set has; exactly 1 if it is the same."""

    @property
    def is_whole(self) -> bool:
        return self.share == 1


_remembered: WeakKeyDictionary[TestSet, dict[tuple[str, Pair, str], Match | None]]
_remembered = WeakKeyDictionary()


def recognise(testset: TestSet, atlas: Atlas) -> Match | None:
    """By its texts or, if it has none, by its name."""
    matches = _remembered.setdefault(testset, {})
    key = atlas.hash, testset.pair, testset.name
    if key not in matches:
        matches[key] = _by_text(testset, atlas) if testset.has_text else _by_name(testset, atlas)
    return matches[key]


def _by_name(testset: TestSet, atlas: Atlas) -> Match | None:
    entry = atlas.page(testset.pair).named(testset.name)
    return Match(entry) if entry else None


def _by_text(testset: TestSet, atlas: Atlas) -> Match | None:
    for entry in atlas.page(testset.pair).others:
        if entry.key and entry.key == testset.key:
            return Match(entry)
    # Every other known test set has one reference, and a second one changes any score.
    if len(testset.references) > 1 or len(testset) > LONGEST_KNOWN:
        return None
    source = segment_hashes(testset.source)
    matches = [
        Match(entry, entry.source.share(source))
        for entry in _candidates(testset.pair, atlas)
        if entry.source and entry.source.contains(source)
    ]
    if matches and testset.references:
        reference = segment_hashes(testset.references[0])
        matches = [m for m in matches if _has_reference(m.entry, reference, testset.name)]
    if not matches:
        return None
    closest = max(match.share for match in matches)
    matches = [match for match in matches if match.share >= SAME_SHARE * closest]
    matches = [match for match in matches if match.entry.is_called(testset.name)] or matches
    # Without a reference, only its name tells which of one source's test sets it is.
    if not testset.references and len({match.entry.name for match in matches}) > 1:
        return None
    best = max(matches, key=lambda match: match.share)
    return Match(best.entry) if best.share >= SAME_SHARE else best


def _has_reference(entry: Entry, hashes: Array, name: str) -> bool:
    """Where the atlas never saw the reference, the test set's name must vouch for it."""
    return entry.reference.contains(hashes) if entry.reference else entry.is_called(name)


def _candidates(pair: Pair, atlas: Atlas) -> list[Entry]:
    """The pair's entries, with the standard test set in each script of its languages."""
    page = atlas.page(pair)
    standards = [
        replace(page.standard, source=source, reference=reference)
        for source, reference in product(*map(atlas.standard_texts, pair.in_flores))
    ]
    return standards + page.others
