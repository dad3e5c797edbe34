"""What the atlas knows."""

from collections.abc import Sequence

import numpy as np

from difficulty_metric.atlas.atlas import Atlas, AtlasChoice, load_atlas
from difficulty_metric.atlas.entries import Entry, Page, deviation
from difficulty_metric.equating.student import Z95
from difficulty_metric.errors import InputError
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.report.testsets import KnownTestSet, KnownTestSets
from difficulty_metric.scoring.definitions import find_definition, same_metric
from difficulty_metric.scoring.scales import Scale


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
    pairs = loaded.pairs if pair is None else [parse_pair(pair)]
    frozen = [metric for own in pairs for metric in loaded.page(own).frozen]
    names = _metric_names(
        [metrics] if isinstance(metrics, str) else metrics, [*loaded.scales, *frozen]
    )
    result = KnownTestSets(loaded.standard, loaded.hash)
    for own in pairs:
        page = loaded.page(own)
        entries = page.entries if loaded.has_standard(own) else page.others
        for metric in names:
            known = [entry for entry in entries if metric in entry.measurements | entry.frozen]
            result.testsets += [_row(entry, own, metric, loaded) for entry in known]
    if not result.testsets:
        raise InputError(f"The atlas knows no test set for {pair}.")
    if pair is None:
        result.notes.append(
            f"{loaded.standard} is also known for every other pair of its languages."
        )
    return result


def _metric_names(wanted: Sequence[str] | None, at_hand: Sequence[str]) -> list[str]:
    at_hand = list(dict.fromkeys(at_hand))
    for name in wanted or ():
        if not any(same_metric(name, own) for own in at_hand):
            raise InputError(f"The atlas has no {name}. It has: {', '.join(at_hand)}.")
    return [own for own in at_hand if not wanted or any(same_metric(own, name) for name in wanted)]


def _middling(page: Page, metric: str, atlas: Atlas) -> tuple[Scale, int, float]:
    """A metric's scale and sign, and the median value of the panel or of a frozen board."""
    if board := page.frozen.get(metric):
        sign = 1 if board.higher_is_better else -1
        median = np.median([system.adjusted for system in board.systems.values()])
        return board.scale, sign, float(board.scale.link(sign * float(median)))
    sign = find_definition(metric).sign
    return atlas.scales[metric], sign, page.panel_levels.get(metric, atlas.usual_levels[metric])


def _row(entry: Entry, pair: Pair, metric: str, atlas: Atlas) -> KnownTestSet:
    """For a system that has a middling score on the standard test set."""
    measurement = (entry.measurements | entry.frozen)[metric]
    scale, sign, level = _middling(atlas.page(pair), metric, atlas)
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
