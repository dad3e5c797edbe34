"""A calibration and its file: versioned JSON with a checksum. docs/formats.md specifies it."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from difficulty_metric import __version__
from difficulty_metric.errors import InputError
from difficulty_metric.features.families import FEATURE_FAMILIES
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.scales import Scale
from difficulty_metric.storage import DATA, StrPath, digest, write_whole

FORMAT = 1
BUNDLED = DATA / "calibrations"
_MAX_BYTES = 50_000_000


@dataclass
class Head:
    """A linear prediction of how well a segment is translated, in standard deviations."""

    reference: bool
    """Whether it needs the reference."""
    weights: dict[str, float | list[float]]
    unspaced: dict[str, float]
    """Added to the weights for a Chinese or Japanese target."""
    levels: dict[str, dict[str, float]]
    """The standard test set's prediction, split by aspect, for pairs and source languages."""
    reach: dict[str, float]
    """The furthest from its level that a fitted test set lay, by aspect and in 'total'."""

    def level(self, pair: Pair) -> dict[str, float] | None:
        """The pair's level, or else its source language's."""
        return self.levels.get(str(pair)) or self.levels.get(pair.source)


@dataclass
class Fit:
    """How a head predicts one metric: shift = -slope * (prediction - level), give or take error."""

    head: str
    slope: float
    error: float


@dataclass
class Noise:
    """What moves a score besides the system, as standard deviations on the metric's scale."""

    testset: float
    """Of a test set's effect, with no estimator."""
    interaction: float
    """Of one system's own liking for one test set."""
    segment: float
    """Of one segment's score."""
    common: float
    """The share of sampling variance that systems on the same segments have in common."""
    clustering: float
    """Sampling variance by document over that by segment."""
    typical: float
    """A middling raw score, negated if lower is better."""
    doubt: float = 1.0
    """What intervals multiply the interaction by, since it was measured on few language pairs."""


@dataclass
class ProbeFit:
    """A probe's score times `slope` follows the test set's effect, give or take `error`."""

    slope: float
    error: float


@dataclass
class MetricCalibration:
    """All that is known of one metric. `fits` are in order of preference."""

    scale: Scale
    noise: Noise
    fits: list[Fit]
    probes: dict[str, ProbeFit] = field(default_factory=dict)
    higher_is_better: bool = True
    """As it was when fitted."""


@dataclass
class Calibration:
    """An estimator: a feature family, its heads, and what they mean for each metric."""

    features: str
    fitted_on: list[str]
    heads: dict[str, Head]
    metrics: dict[str, MetricCalibration]
    percentiles: dict[str, list[float]]
    """Percentiles 0 to 100 of segments' difficulty, by source language and for 'all'."""
    triage: str
    """The head that `difficulty` uses."""

    @cached_property
    def hash(self) -> str:
        return _checksum(asdict(self))

    def signature(self, *fields: str) -> str:
        """The estimator, the calibration's hash, any further fields, and the version."""
        own = [f"estimator:{self.features}", f"calibration:{self.hash[:8]}"]
        return "|".join([*own, *fields, f"difficulty-metric:{__version__}"])

    def lower_is_better(self) -> list[str]:
        """The metrics that were fitted as lower is better."""
        return [name for name, metric in self.metrics.items() if not metric.higher_is_better]

    def save(self, path: StrPath) -> None:
        """Write the calibration file."""
        content = {"format": FORMAT, "checksum": self.hash, **asdict(self)}
        write_whole(path, _layout(content, depth=4) + "\n")


def _checksum(content: dict[str, Any]) -> str:
    return digest(json.dumps(content, sort_keys=True, allow_nan=False))


def _layout(value: Any, depth: int, indent: str = "\n") -> str:
    """JSON with a line for each weight, so that it can be read, and no deeper."""
    if not depth or not isinstance(value, dict) or not value:
        return json.dumps(value, separators=(",", ":"))
    inner = indent + " "
    items = (f"{inner}{json.dumps(k)}: {_layout(v, depth - 1, inner)}" for k, v in value.items())
    return "{" + ",".join(items) + indent + "}"


def load_calibration(estimator: "StrPath | Calibration") -> Calibration:
    """The bundled 'surface', 'linguistic' or 'neural' calibration, or a file from `fit`."""
    if isinstance(estimator, Calibration):
        return estimator
    return _bundled(estimator) if estimator in FEATURE_FAMILIES else _read(Path(estimator))


@cache
def _bundled(name: str) -> Calibration:
    return _read(BUNDLED / f"{name}.json")


def _read(path: Path) -> Calibration:
    version: Any = "unknown"
    try:
        with path.open("rb") as file:
            content = json.loads(file.read(_MAX_BYTES))
        version, checksum = content.pop("format"), content.pop("checksum", None)
        if version > FORMAT:
            raise InputError(
                f"{path} has calibration format {version}, and difficulty-metric {__version__} "
                f"reads up to format {FORMAT}. Upgrade difficulty-metric."
            )
        if checksum != _checksum(content) or content["features"] not in FEATURE_FAMILIES:
            raise KeyError("checksum")
        calibration = _build(content)
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot read the calibration {path}: {error.strerror}. "
            f"An estimator is one of {', '.join(FEATURE_FAMILIES)}, or a file from fit."
        ) from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged or is not a calibration (format {version}; this release reads "
            f"format {FORMAT}). Restore it, or run fit again."
        ) from error
    calibration.hash = checksum
    return calibration


def _build(content: dict[str, Any]) -> Calibration:
    heads = {name: Head(**head) for name, head in content["heads"].items()}
    metrics = {
        name: MetricCalibration(
            Scale(**metric["scale"]),
            Noise(**metric["noise"]),
            [Fit(**fit) for fit in metric["fits"]],
            {model: ProbeFit(**fit) for model, fit in metric["probes"].items()},
            metric["higher_is_better"],
        )
        for name, metric in content["metrics"].items()
    }
    content.update(heads=heads, metrics=metrics)
    return Calibration(**content)
