"""A calibration: heads, and what their predictions mean for each metric."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from difficulty_metric import __version__
from difficulty_metric.calibration import stored
from difficulty_metric.calibration.heads import Head
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.calibration.texts import FittedTexts
from difficulty_metric.scoring.definitions import find_definition, same_metric
from difficulty_metric.scoring.scales import Scale
from difficulty_metric.scoring.signature import format_fields
from difficulty_metric.storage import StrPath, write_whole

FLORES = "flores200-devtest"
"""The standard test set of the bundled calibrations."""
QUALITY = "quality"
"""The head that neural metrics and human scores share, since each alone has little data."""
TRIAGE = "triage"
"""The head that is fitted to rank segments as human judges do."""


SLOPE_ERROR = 0.25
"""A predicted effect is uncertain by this share of itself, besides the fit's own error, because
the best slope differs from one edition to the next."""


def head_name(metric: str, reads_reference: bool) -> str:
    """The name of a metric's own head."""
    return f"{metric}+reference" if reads_reference else metric


@dataclass
class Fit:
    """How a head predicts a metric: effect = slope * (prediction - level), give or take error."""

    head: str
    slope: float
    error: float
    growth: float = field(default=0.0, metadata=stored.OPTIONAL)
    """Further error for each unit of a text's distance from the median fitted one."""
    standard_error: float = field(default=0.0, metadata=stored.OPTIONAL)
    """Of FLORES's own place in a pair without an offset, if other pairs measured that."""
    offsets: dict[str, list[float]] = field(default_factory=dict, metadata=stored.OPTIONAL)
    """By pair, where systems ran on FLORES and on other test sets: what to add to an effect for
    the head's misprediction of FLORES, and the error of that."""

    def error_at(self, distance: float, effect: float) -> float:
        """The error of a predicted effect, for a text at this distance."""
        return math.hypot(self.error, self.growth * distance, SLOPE_ERROR * effect)


@dataclass
class ProbeFit:
    """A probe's score times `slope` follows the test set's effect, give or take `error`."""

    slope: float
    error: float


@dataclass
class MetricCalibration:
    """What was measured of one metric. `fits` are in order of preference."""

    scale: Scale
    noise: Noise
    fits: list[Fit] = field(default_factory=list)
    probes: dict[str, ProbeFit] = field(default_factory=dict)
    higher_is_better: bool = True
    """As it was when fitted."""
    unscored_texts: list[int] = field(default_factory=list, metadata=stored.OPTIONAL)
    """The rows of `FittedTexts.gaps` from collections that have no scores in this metric."""


@dataclass
class Calibration:
    """A feature set, its heads, and what they mean for each metric."""

    features: str
    fitted_on: list[str] = field(default_factory=list)
    heads: dict[str, Head] = field(default_factory=dict)
    metrics: dict[str, MetricCalibration] = field(default_factory=dict)
    percentiles: dict[str, list[float]] = field(default_factory=dict)
    """Percentiles 0 to 100 of segments' difficulty, by source language and for 'all'."""
    triage: str = ""
    """The head that `difficulty` uses."""
    standard: str = field(default="", metadata=stored.OPTIONAL)
    """The standard test set's name in the atlas; empty if it is the mean of the fitted ones."""
    texts: FittedTexts | None = field(default=None, metadata=stored.OPTIONAL)
    """The kinds of text that it was fitted on, if FLORES is its standard."""
    error_growth: float = field(default=0.0, metadata=stored.OPTIONAL)
    """A segment's expected error is exp(this * its difficulty); 0 if that was not fitted."""

    @cached_property
    def hash(self) -> str:
        return stored.checksum(stored.to_content(self))

    def metric(self, name: str) -> MetricCalibration | None:
        """What was measured of a metric, under whichever of its names it was stored."""
        keys = [name] if name in self.metrics else [k for k in self.metrics if same_metric(k, name)]
        if not keys and (definition := find_definition(name)).named_settings:
            return self.metric(definition.calibrated_as)
        return self.metrics[keys[0]] if keys else None

    def lower_is_better(self) -> list[str]:
        """The metrics that were fitted as lower is better."""
        return [name for name, metric in self.metrics.items() if not metric.higher_is_better]

    def signature_fields(self, **further: str) -> dict[str, str]:
        """The estimator, the calibration's hash, any further fields, and the version."""
        own = {"estimator": self.features, "calibration": self.hash[:8]}
        return own | further | {"difficulty-metric": __version__}

    def signature(self, **further: str) -> str:
        return format_fields(self.signature_fields(**further))

    def save(self, path: StrPath) -> None:
        """Write the calibration file. docs/formats.md specifies it."""
        content = {"format": stored.FORMAT, "checksum": self.hash, **stored.to_content(self)}
        write_whole(path, stored.readable_json(content) + "\n")
