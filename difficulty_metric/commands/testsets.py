"""What the atlas knows."""

from collections.abc import Sequence

import numpy as np

from difficulty_metric.atlas.atlas import Atlas, AtlasChoice, load_atlas
from difficulty_metric.atlas.entries import Entry, deviation
from difficulty_metric.equating.student import Z95
from difficulty_metric.errors import InputError
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.report.testsets import KnownTestSet, KnownTestSets
from difficulty_metric.scoring.definition import Direction
from difficulty_metric.scoring.definitions import find_definition


def known_testsets(
    pair: str | None = None,
    metrics: str | Sequence[str] | None = None,
    *,
    atlas: AtlasChoice = "bundled",
) -> KnownTestSets:
    """The atlas's test sets of one pair or of all, with the shift of a middling system's score."""
    loaded = load_atlas(atlas)
    if loaded is None:
        raise InputError("There is nothing to list without an atlas. Leave out --atlas none.")
    names = _metric_names([metrics] if isinstance(metrics, str) else metrics, loaded)
    pairs = loaded.pairs if pair is None else [parse_pair(pair)]
    result = KnownTestSets(loaded.standard, loaded.hash)
    for own in pairs:
        page = loaded.page(own)
        entries = page.entries if loaded.has_standard(own) else page.others
        for metric in names:
            result.testsets += [
                _row(entry, own, metric, loaded)
                for entry in entries
                if metric in entry.measurements
            ]
    if not result.testsets:
        raise InputError(f"The atlas knows no test set for {pair}.")
    if pair is None:
        result.notes.append(
            f"{loaded.standard} is also known for every other pair of its languages."
        )
    return result


def _metric_names(wanted: Sequence[str] | None, atlas: Atlas) -> list[str]:
    names = {name: find_definition(name).name for name in wanted or atlas.scales}
    for given, name in names.items():
        if name not in atlas.scales:
            raise InputError(f"The atlas has no {given}. It has: {', '.join(atlas.scales)}.")
    return list(dict.fromkeys(names.values()))


def _row(entry: Entry, pair: Pair, metric: str, atlas: Atlas) -> KnownTestSet:
    """For a system that has the panel's median score on the standard test set."""
    measurement = entry.measurements[metric]
    scale = atlas.scales[metric]
    sign = -1 if find_definition(metric).direction is Direction.ERRORS else 1
    level = atlas.page(pair).panel_levels.get(metric, atlas.usual_levels[metric])
    on_standard = float(scale.unlink(level))
    effect = measurement.effect + measurement.tilt.at(level)
    raw = float(scale.moved(on_standard, effect))
    margin = Z95 * deviation(measurement.errors)
    ends = sign * (scale.moved(on_standard, np.array([-margin, margin])) - raw) + 0.0
    return KnownTestSet(
        name=entry.name,
        pair=str(pair),
        metric=metric,
        segments=entry.segments,
        shift=sign * (on_standard - raw) + 0.0,
        low=float(ends.min()),
        high=float(ends.max()),
        systems=measurement.systems,
        basis=str(measurement.basis),
    )
