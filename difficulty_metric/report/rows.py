"""The rows of a leaderboard. Their fields are its JSON keys."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from difficulty_metric.arrays import Array
from difficulty_metric.equating.multiplicity import SIGNIFICANCE

OVERALL = "overall"
"""In place of a pair, for a mean over pairs."""
_NAMES_SHOWN = 4


def listed(names: Sequence[str]) -> str:
    """Names for a sentence, and only the first few of many.

    >>> listed("ab"), listed("abcdef")
    ('a and b', 'a, b, c and 3 more')
    """
    shown = list(names)
    if len(shown) > _NAMES_SHOWN:
        shown[_NAMES_SHOWN - 1 :] = [f"{len(names) - _NAMES_SHOWN + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


@dataclass(frozen=True, kw_only=True)
class RunScore:
    """One system on one test set. `low` and `high` bound the adjusted score at 95%."""

    system: str
    testset: str
    metric: str
    pair: str
    raw: float
    adjusted: float
    low: float
    high: float
    shift: float
    evidence: str
    segments: int


@dataclass(frozen=True, kw_only=True)
class SystemScore:
    """One system over all its runs. The rank could be anywhere from `rank_low` to `rank_high`."""

    system: str
    metric: str
    pair: str
    raw: float
    """The mean of its runs' raw scores."""
    adjusted: float
    low: float
    high: float
    rank: int
    rank_low: int
    rank_high: int


@dataclass(frozen=True, kw_only=True)
class OverallScore:
    """One system's means over `pairs`, which are the same for every system under a metric."""

    system: str
    metric: str
    pairs: list[str]
    raw: float
    adjusted: float
    low: float
    high: float
    rank: int
    rank_low: int
    rank_high: int


@dataclass(frozen=True, kw_only=True)
class DirectComparison:
    """Raw a minus raw b, as a mean over the test sets that both ran on. Only sampling counts."""

    testsets: int
    difference: float
    low: float
    high: float
    p: float


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Adjusted a minus adjusted b, where a is ranked first.

    The interval, `p` and `tie` are for this comparison alone. `p_corrected` allows for all the
    comparisons of its ranking.
    """

    a: str
    b: str
    metric: str
    pair: str
    difference: float
    low: float
    high: float
    p: float
    p_corrected: float
    freedom: float
    tie: bool
    direct: DirectComparison | None = None
    next_system: str | None = None
    next_testset: str | None = None
    """In a tie, running `next_system` on this would narrow the interval most."""

    @property
    def is_clear(self) -> bool:
        """Whether rank ranges and marks tell the two apart."""
        return self.p_corrected < SIGNIFICANCE and not self.tie


@dataclass(frozen=True, kw_only=True)
class TestSetShift:
    """What adjusting adds to a middling system's score, and what each aspect of the text adds."""

    __test__ = False

    testset: str
    metric: str
    pair: str
    segments: int
    shift: float
    low: float
    high: float
    evidence: str
    anchors: list[str]
    """The systems that link it to other test sets."""
    atlas: str | None
    """Its name in the atlas, if it is known."""
    aspects: dict[str, float]
    segment_shifts: Array = field(repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Outlier:
    """A run that is broken or contradicts the other evidence, and so links no test sets."""

    system: str
    testset: str
    pair: str
    metric: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Change:
    """What is new since a board was frozen: a 'pair', 'system', 'testset', 'run' or 'rank'."""

    kind: str
    pair: str
    metric: str
    system: str | None = None
    testset: str | None = None
    old_rank: int | None = None
    new_rank: int | None = None
    message: str
