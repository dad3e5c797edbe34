"""What a source of evidence is given, and what it gives."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.atlas import Atlas
from difficulty_metric.atlas.entries import Tilt
from difficulty_metric.calibration.calibration import Calibration, MetricCalibration
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.scoring.scored import ScoredRuns


@dataclass(frozen=True)
class Provenance:
    """Where a piece of evidence came from."""

    kind: str
    """Its word in a signature, such as 'anchors'."""
    description: str
    """Its words in a table, such as '3 anchors'."""
    name: str = ""
    """Which one it is, such as a probe's model, if the signature must say so."""


@dataclass(frozen=True)
class Measured:
    """What systems' runs show of a test set besides its effect."""

    name: str
    """The test set's, in the atlas."""
    is_whole: bool = True
    """Whether these segments are all of that test set."""
    holds_sampling: bool = True
    """Whether the effect holds the sampling noise that systems share on these segments."""
    is_frozen: bool = False
    """Whether it is a frozen board's. No anchor moves the effect of a whole one."""
    interaction_share: float = 1.0
    """How much of the calibration's interaction a system has here, besides `interactions`."""
    interactions: Mapping[str, float] = field(default_factory=dict)
    """As loadings, like `Evidence.shared_errors`."""
    tilt: Tilt = field(default_factory=Tilt)
    panel_level: float | None = None
    """Those systems' median value on the standard test set."""


@dataclass(frozen=True)
class Evidence:
    """The effect of some segments on scores, on the metric's scale. Positive is easier."""

    effect: float
    error: float
    """Its standard deviation, sampling apart."""
    provenance: Provenance
    influences: Array | None = None
    """Each segment's share of its sampling error, if it was measured on these segments."""
    segment_effects: Array | None = None
    """Each segment's own effect, if it has one."""
    aspects: dict[str, float] = field(default_factory=dict)
    """What the effect is put down to."""
    notes: Sequence[str] = ()
    shared_errors: Mapping[str, float] = field(default_factory=dict)
    """Errors besides `error` that it shares with other test sets' evidence, as its loading on each.
    Equal names are one error, such as that of the standard test set's own place."""
    measured: Measured | None = None
    """Set if systems' runs gave the effect. It then replaces any prediction."""


class EvidenceSource(ABC):
    """Something that tells a test set's effect without looking at the systems being judged."""

    is_relative: bool = False
    """Whether it tells only how test sets differ, as an anchor does. Otherwise its effects are
    against the standard test set."""
    reads_text: bool = True
    """Whether it needs a test set's text, and so is not asked of one that is only a name."""
    knows_standard: bool = True
    """False if it has no standard test set for the pair, and uses these test sets' mean."""

    @abstractmethod
    def evidence(self, testset: TestSet, lines: Array) -> Evidence | None:
        """On these lines of a test set, counted from 0; None if it knows nothing of them."""


@dataclass
class Context:
    """What sources of evidence are made from."""

    scored: ScoredRuns
    calibration: Calibration
    calibrated: MetricCalibration
    """The metric's scale, noise and fits: the calibration's, or cautious ones if it has none."""
    alone: bool
    """Whether this is one run to put on the standard scale, with no others to compare it with."""
    probe_runs: Sequence[Run] = ()
    notes: list[str] = field(default_factory=list)
    """Where to tell the user why a source can say little or nothing."""
    has_calibration: bool = True
    explains: bool = True
    """Whether segments' effects and aspects are wanted even of a test set that is measured."""
    atlas: Atlas | None = None
    standard: TestSet | None = None
    """The standard test set, if it is a real one. It has text only if some run is on it."""
