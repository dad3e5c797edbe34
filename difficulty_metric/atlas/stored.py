"""An atlas's records as JSON. docs/formats.md specifies the keys."""

import json
from typing import Any

from difficulty_metric.atlas.entries import (
    Basis,
    Entry,
    FrozenBoard,
    FrozenRun,
    FrozenSystem,
    Measurement,
    Page,
    PanelScore,
    Tilt,
)
from difficulty_metric.atlas.fingerprint import Fingerprint
from difficulty_metric.calibration.stored import to_content
from difficulty_metric.scoring.scales import SCALES, Scale

Content = dict[str, Any]


def to_json(value: Any, digits: int | None = None) -> str:
    """Records, dictionaries and lists of them, with numbers in full or to so many digits."""
    content = to_content(value)
    rounded = _rounded(content, digits) if digits else content
    return json.dumps(rounded, separators=(",", ":"), allow_nan=False)


def _rounded(content: Any, digits: int) -> Any:
    if isinstance(content, dict):
        return {key: _rounded(value, digits) for key, value in content.items()}
    if isinstance(content, list):
        return [_rounded(value, digits) for value in content]
    return float(f"{content:.{digits}g}") if isinstance(content, float) else content


def to_scale(content: Content) -> Scale:
    return SCALES[content.pop("kind")](**content)


def to_page(content: Content) -> Page:
    content["standard"] = _entry(content["standard"])
    content["others"] = list(map(_entry, content["others"]))
    content["panel"] = {
        system: {metric: PanelScore(**score) for metric, score in scores.items()}
        for system, scores in content["panel"].items()
    }
    content["frozen"] = {metric: _board(board) for metric, board in content["frozen"].items()}
    return Page(**content)


def _entry(content: Content) -> Entry:
    for side in ("source", "reference"):
        content[side] = content[side] and Fingerprint(**content[side])
    for kind in ("measurements", "frozen"):
        content[kind] = {metric: _measurement(own) for metric, own in content[kind].items()}
    return Entry(**content)


def _measurement(content: Content) -> Measurement:
    content["tilt"] = Tilt(**content["tilt"])
    content["basis"] = Basis(content["basis"])
    return Measurement(**content)


def _board(content: Content) -> FrozenBoard:
    content["scale"] = to_scale(content["scale"])
    content["runs"] = {
        system: {testset: FrozenRun(**run) for testset, run in runs.items()}
        for system, runs in content["runs"].items()
    }
    content["systems"] = {name: FrozenSystem(**own) for name, own in content["systems"].items()}
    return FrozenBoard(**content)
