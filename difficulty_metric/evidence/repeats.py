"""Repeated segments: an engine that translates the same source anew has changed.

Some engines sample, or read the context, so a few changes can be usual. How many is learnt.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from difficulty_metric.inputs.segments import Text, normalized

CHANGE_PRIOR = (0.15, 3.0)
"""Changed and unchanged repeats that are assumed before any is seen. Most engines change none and
a few change many, and three changes out of three are just enough for an alarm."""
MOST_USUAL_REPEATS = 50
"""Earlier repeats count as at most this many, since the usual rate varies with the text."""
CHANGE_SIGNIFICANCE = 0.01
"""The chance below which the changes are more than usual. It is strict, as it adds to the false
alarms of the score."""
TELLING_BYTES = 30
"""Two engines often agree on a shorter segment, so it cannot show that the engine is the same."""
TWIN_SHARE = 0.9
"""An anchor that has given this share of the engine's own outputs is a frozen copy of it."""


class Changes(NamedTuple):
    """How many segments were translated again, and how many of them differently."""

    repeated: int = 0
    changed: int = 0

    def plus(self, other: "Changes") -> "Changes":
        return Changes(self.repeated + other.repeated, self.changed + other.changed)


@dataclass(frozen=True)
class Translations:
    """A batch's outputs by source, whatever white space and Unicode form they have."""

    outputs: Mapping[str, str] = field(default_factory=dict)
    within: Changes = field(default_factory=Changes)
    """Of the sources that the batch itself has more than once."""
    of_anchors: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


def translations_of(source: Text, output: Text, anchors: Mapping[str, Text]) -> Translations:
    """A source that occurs several times keeps its first output."""
    sources = list(map(normalized, source))
    outputs: dict[str, str] = {}
    is_changed = {}
    for segment, translation in zip(sources, map(normalized, output), strict=True):
        if segment in outputs:
            is_changed[segment] = translation != outputs[segment]
        elif segment:
            outputs[segment] = translation
    of_anchors = {
        name: dict(zip(reversed(sources), map(normalized, reversed(text)), strict=True))
        for name, text in anchors.items()
    }
    return Translations(outputs, Changes(len(is_changed), sum(is_changed.values())), of_anchors)


def compare(outputs: Mapping[str, str], known: Mapping[str, str]) -> Changes:
    """Of the sources that both have."""
    repeated = [source for source in outputs if source in known]
    return Changes(len(repeated), sum(outputs[source] != known[source] for source in repeated))


def telling(outputs: Mapping[str, str]) -> dict[str, str]:
    """Those whose sources are long enough to tell two engines apart."""
    return {
        source: output
        for source, output in outputs.items()
        if len(source.encode(errors="replace")) >= TELLING_BYTES
    }


def twin_outputs(new: Translations, earlier: Sequence[Translations]) -> Mapping[str, str]:
    """What a frozen copy of the engine made of the new batch, if one of its anchors is that."""
    for name, outputs in new.of_anchors.items():
        changes = Changes()
        for batch in earlier:
            changes = changes.plus(compare(telling(batch.outputs), batch.of_anchors.get(name, {})))
        if changes.repeated and changes.changed <= (1 - TWIN_SHARE) * changes.repeated:
            return outputs
    return {}


def are_unusual(changes: Changes, usual: Changes) -> bool:
    """Whether P(K >= changed) is small, for K beta-binomial with the usual counts and the prior.

    >>> are_unusual(Changes(5, 4), usual=Changes()), are_unusual(Changes(5, 4), Changes(40, 20))
    (True, False)
    """
    if not changes.changed:
        return False
    discount = MOST_USUAL_REPEATS / max(usual.repeated, MOST_USUAL_REPEATS)
    a = CHANGE_PRIOR[0] + discount * usual.changed
    b = CHANGE_PRIOR[1] + discount * (usual.repeated - usual.changed)
    n = changes.repeated
    chance = sum(
        math.exp(_log_beta(k + a, n - k + b) - _log_beta(a, b) - _log_beta(k + 1, n - k + 1))
        for k in range(changes.changed, n + 1)
    )
    return chance / (n + 1) < CHANGE_SIGNIFICANCE


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
