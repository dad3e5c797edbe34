"""The audit's statistic: how much more of one system's wording a reference has than of any rival's.

A good system agrees with a reference about as often as its best rival does, however easy the text.
A post-editor keeps wording that no other engine chose.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.student import Z95, t95
from difficulty_metric.posteditese.passages import PassageCounts

SAME_ENGINE = 0.75
"""Systems that share this much of their passages are one engine. Different ones seldom pass 0.7."""
LIMIT_ALONE = 0.4
"""The share of a system's passages that under 1% of the references of WMT and FLORES pass."""
LIMIT_AMONG_RIVALS = 0.04
"""The lead over good rivals that independent references clearly pass in about 2% of audits."""
LIMIT_POWER = 10
"""How fast the limit falls from the one to the other. It holds two systems to that 2% as well."""
UNCHANGED_FLOOR = 0.01
"""The share of long segments that an independent translation may have unchanged in any case."""
UNCHANGED_SLOPE = 0.5
"""That share rises by this much of the squared share of passages kept, as it does on easy text."""

_FEWEST_DEGREES = 4


@dataclass(frozen=True)
class Lead:
    """One system against one reference."""

    kept: float
    """The share of its passages that the reference has."""
    rival: str | None
    """The system of another engine with the highest such share."""
    rival_kept: float
    next_kept: float
    """The highest share of a third engine. Either is 0 where there is no such engine."""
    margin: float
    """Half of the lead's 95% interval."""
    unchanged: float
    """The share of segments that the reference has unchanged from this engine and from no other."""
    unchanged_low: float

    @property
    def value(self) -> float:
        return self.kept - self.rival_kept

    @property
    def low(self) -> float:
        return max(self.value - self.margin, -1.0)

    @property
    def high(self) -> float:
        return min(self.value + self.margin, 1.0)

    @property
    def limit(self) -> float:
        """The lead that an independent translation seldom passes.

        Weak or broken rivals are easy to lead, so they leave the limit near that of a system alone.
        """
        weakness = ((1 - self.rival_kept) * (1 - self.next_kept)) ** LIMIT_POWER
        return LIMIT_AMONG_RIVALS + (LIMIT_ALONE - LIMIT_AMONG_RIVALS) * weakness

    @property
    def unchanged_limit(self) -> float:
        return UNCHANGED_FLOOR + UNCHANGED_SLOPE * self.kept**2

    @property
    def is_clearly_ahead(self) -> bool:
        return self.low > self.limit

    @property
    def is_often_unchanged(self) -> bool:
        """This shows a post-edit that left some segments alone and rewrote the rest."""
        return self.unchanged_low > self.unchanged_limit


def find_leads(counts: PassageCounts, systems: Sequence[str]) -> dict[str, Lead]:
    """Each system's lead over its best rival, the closest first. Segments are the sampling units.

    A system's share is u = sum(k) / sum(n), for k of n passages kept in each segment. A segment's
    influence on it is e = (k - u n) / sum(n), and there are m = sum(n)² / sum(n²) effective ones.
    The margin against the rival r is t(m - 1) * sqrt(sum((e - e_r)²) + (1 / 2m)²). The last term is
    half a segment's weight, which keeps a few segments that happen to agree from looking certain.
    """
    totals = np.maximum(counts.total.sum(axis=1), 1)
    shares = counts.kept.sum(axis=1) / totals
    influences = (counts.kept - shares[:, None] * counts.total) / totals[:, None]
    effective = totals**2 / np.maximum((counts.total**2).sum(axis=1), 1)

    engines = find_engines(counts.shared)
    is_rival = engines[:, None] != engines
    has_rival = is_rival.any(axis=1)
    rivals = np.where(is_rival, shares, -1).argmax(axis=1)
    rival_shares = shares[rivals] * has_rival
    next_shares = (shares * (is_rival & is_rival[rivals])).max(axis=1)
    lead_influences = influences - influences[rivals] * has_rival[:, None]
    errors = np.sqrt((lead_influences**2).sum(axis=1) + (0.5 / effective) ** 2)
    margins = t95(np.maximum(effective - 1, _FEWEST_DEGREES)) * errors

    is_from_rival = is_rival @ counts.is_unchanged
    unchanged = (counts.is_unchanged & ~is_from_rival).mean(axis=1)
    return {
        systems[row]: Lead(
            kept=float(shares[row]),
            rival=systems[rivals[row]] if has_rival[row] else None,
            rival_kept=float(rival_shares[row]),
            next_kept=float(next_shares[row]),
            margin=float(margins[row]),
            unchanged=float(unchanged[row]),
            unchanged_low=wilson_low(float(unchanged[row]), counts.segments),
        )
        for row in np.argsort(-shares, kind="stable")
    }


def find_engines(shared: Array) -> Array:
    """Number systems alike if a chain joins them in which 2 |A & B| / (|A| + |B|) > SAME_ENGINE."""
    sizes = np.diag(shared)
    are_alike = 2 * shared > SAME_ENGINE * (sizes[:, None] + sizes)
    engines = np.arange(len(shared))
    for first, second in np.argwhere(np.triu(are_alike, 1)):
        lower, higher = sorted(engines[[first, second]])
        engines[engines == higher] = lower
    return engines


def wilson_low(share: float, count: int) -> float:
    """The low end of Wilson's interval: (p + c/2 - sqrt(c p (1 - p) + c²/4)) / (1 + c), c = z²/n.

    >>> round(wilson_low(0.1, 100), 3)
    0.055
    """
    c = Z95**2 / count
    return float((share + c / 2 - np.sqrt(c * share * (1 - share) + c**2 / 4)) / (1 + c))
