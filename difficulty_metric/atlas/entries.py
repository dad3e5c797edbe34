"""What the atlas holds. Effects and errors are on each metric's scale, and positive is easier."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from difficulty_metric.atlas.fingerprint import Fingerprint
from difficulty_metric.atlas.names import plain_name
from difficulty_metric.scoring.scales import Scale

Loadings = dict[str, float]
"""An error as a sum of named, independent errors of variance 1, each times its loading. Two test
sets' errors are correlated through the names that they share."""


def deviation(loadings: Mapping[str, float]) -> float:
    """The standard deviation of the whole error.

    >>> deviation({"a": 3, "b": -4})
    5.0
    """
    return float(np.linalg.norm(list(loadings.values())))


class Basis(StrEnum):
    """What ties a test set to the standard one."""

    MEASURED = "measured"
    """The panel's scores in this metric."""
    BORROWED = "borrowed"
    """Its scores in other metrics."""
    ESTIMATED = "estimated"
    """Only the estimator, as the panel did not run on it."""
    FROZEN = "frozen"
    """A leaderboard of one's own."""


@dataclass(frozen=True)
class Tilt:
    """How a test set's effect changes with a system's level: some are hard only for weak systems.

    A level is a value less the test set's effect. It counts only from `lowest` to `highest`.
    """

    slope: float = 0.0
    centre: float = 0.0
    lowest: float = 0.0
    highest: float = 0.0

    def at(self, level: float) -> float:
        """What a system of this level gains, beyond the test set's effect.

        >>> Tilt(slope=0.5, centre=2, lowest=0, highest=3).at(10)
        0.5
        """
        return self.slope * (min(max(level, self.lowest), self.highest) - self.centre)

    def stretch(self, level: float) -> float:
        """What a small change of level is multiplied by, once the gain is taken off."""
        return 1 - self.slope if self.lowest < level < self.highest else 1.0


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """One test set under one metric, against the standard test set."""

    effect: float = 0.0
    errors: Loadings = field(default_factory=dict)
    """Of the effect."""
    interactions: Loadings
    """Of one system with this test set."""
    interaction_share: float = 0.0
    """How much of the calibration's interaction comes on top of those."""
    holds_sampling: bool = True
    """Whether runs on these very segments gave the effect."""
    panel_level: float | None = None
    """For a frozen one, the level of the systems whose interactions those are."""
    tilt: Tilt = Tilt()
    basis: Basis = Basis.MEASURED
    systems: int = 0
    """How many systems' results it rests on."""
    prediction: float | None = None
    """The effect that the estimator gave it, from which a part's is reckoned."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One test set: a source with one reference."""

    name: str
    other_names: list[str] = field(default_factory=list)
    segments: int
    source: Fingerprint | None = None
    reference: Fingerprint | None = None
    key: str | None = None
    """For a frozen board's own test set, the hash of exactly its texts."""
    measurements: dict[str, Measurement] = field(default_factory=dict)
    """By metric."""
    frozen: dict[str, Measurement] = field(default_factory=dict)
    """By metric, those that are held fixed."""

    def is_called(self, name: str) -> bool:
        return plain_name(name) in map(plain_name, [self.name, *self.other_names])


@dataclass(frozen=True)
class PanelScore:
    """A panel system's value on the standard test set."""

    value: float
    error: float
    """How far a user's run of that system may lie from it."""


@dataclass(frozen=True, kw_only=True)
class FrozenRun:
    raw: float
    adjusted: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class FrozenSystem:
    testsets: list[str]
    adjusted: float
    low: float
    high: float
    rank: int


@dataclass(frozen=True, kw_only=True)
class FrozenBoard:
    """One pair's ranking under one metric, as it was published."""

    settings: dict[str, str]
    scale: Scale
    higher_is_better: bool
    scale_name: str | None
    """As in its signature."""
    origin: list[str]
    """The entries whose mean its scores were put on."""
    runs: dict[str, dict[str, FrozenRun]]
    """By system and entry."""
    systems: dict[str, FrozenSystem]


@dataclass(frozen=True)
class FrozenOverall:
    """The overall ranking under one metric, as it was published."""

    pairs: list[str]
    ranks: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Page:
    """All that is known of one language pair."""

    standard: Entry
    """The standard test set, whose fingerprints are kept by language."""
    others: list[Entry] = field(default_factory=list)
    panel: dict[str, dict[str, PanelScore]] = field(default_factory=dict)
    """By system and metric."""
    settings: dict[str, dict[str, str]] = field(default_factory=dict)
    """By metric, the settings that it was measured with."""
    panel_levels: dict[str, float] = field(default_factory=dict)
    """By metric, the panel's median value on the standard test set."""
    frozen: dict[str, FrozenBoard] = field(default_factory=dict)
    """By metric."""

    @property
    def entries(self) -> list[Entry]:
        return [self.standard, *self.others]

    def named(self, name: str) -> Entry | None:
        return self._by_name.get(plain_name(name))

    @cached_property
    def _by_name(self) -> dict[str, Entry]:
        return {
            plain_name(name): entry
            for entry in reversed(self.entries)
            for name in [entry.name, *entry.other_names]
        }
