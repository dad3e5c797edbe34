"""Open a calibration file: versioned JSON with a checksum."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from difficulty_metric import __version__
from difficulty_metric.calibration.calibration import Calibration, Fit, MetricCalibration, ProbeFit
from difficulty_metric.calibration.heads import LinearHead
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.calibration.stored import FORMAT, checksum, from_content
from difficulty_metric.calibration.texts import FittedTexts
from difficulty_metric.errors import InputError
from difficulty_metric.features.sets import FEATURE_SETS
from difficulty_metric.scoring.scales import SCALES
from difficulty_metric.storage import DATA, StrPath

BUNDLED = DATA / "calibrations"
_MAX_BYTES = 50_000_000


def load_calibration(estimator: StrPath | Calibration) -> Calibration:
    """The bundled 'surface', 'linguistic' or 'neural' calibration, or a file from `fit`."""
    if isinstance(estimator, Calibration):
        return estimator
    return _bundled(estimator) if estimator in FEATURE_SETS else _read(Path(estimator))


@cache
def _bundled(name: str) -> Calibration:
    """Tests verify these files' checksums, which takes as long as reading them."""
    return _read(BUNDLED / f"{name}.json", verify=False)


def _read(path: Path, verify: bool = True) -> Calibration:
    version: Any = "unknown"
    try:
        with path.open("rb") as file:
            content = json.loads(file.read(_MAX_BYTES))
        version = content.pop("format")
        if version > FORMAT:
            raise InputError(
                f"{path} has calibration format {version}, and difficulty-metric {__version__} "
                f"reads up to format {FORMAT}. Upgrade difficulty-metric."
            )
        stated_checksum = content.pop("checksum")
        is_changed = verify and stated_checksum != checksum(content)
        if is_changed or content["features"] not in FEATURE_SETS:
            raise KeyError("checksum")
        calibration = _build(content)
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot read the calibration {path}: {error.strerror}. "
            f"An estimator is one of {', '.join(FEATURE_SETS)}, or a file from fit."
        ) from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged or is not a calibration (format {version}; this release reads "
            f"up to format {FORMAT}). Restore it, or run fit again."
        ) from error
    calibration.hash = stated_checksum
    return calibration


def _build(content: dict[str, Any]) -> Calibration:
    heads = {name: from_content(LinearHead, head) for name, head in content["heads"].items()}
    metrics = {name: _build_metric(metric) for name, metric in content["metrics"].items()}
    texts = from_content(FittedTexts, content["texts"]) if "texts" in content else None
    return from_content(Calibration, content, heads=heads, metrics=metrics, texts=texts)


def _build_metric(content: dict[str, Any]) -> MetricCalibration:
    return from_content(
        MetricCalibration,
        content,
        scale=from_content(SCALES[content["scale"]["kind"]], content["scale"]),
        noise=from_content(Noise, content["noise"]),
        fits=[from_content(Fit, fit) for fit in content["fits"]],
        probes={model: from_content(ProbeFit, fit) for model, fit in content["probes"].items()},
    )
