"""The atlas as a source of evidence: a known test set's effect, as the panel measured it."""

import math
from dataclasses import replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.entries import Basis, Measurement, Page, Tilt, deviation
from difficulty_metric.atlas.recognition import SAME_SHARE, Match, recognise
from difficulty_metric.evidence.source import (
    Context,
    Evidence,
    EvidenceSource,
    Measured,
    Provenance,
)
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.scoring.signature import is_same_value

OTHER_SETTINGS_ERROR = 0.25
"""With another tokenizer or casing than the panel's, an effect is uncertain by this share of
itself, and by one more interaction."""
LIKE_PART_SPREAD = 0.4
"""A part that the estimator finds as hard as the whole has this share of the usual spread. It is
most likely a plain excerpt, but it may be a domain that differs in other ways."""
UNLIKE_PART_GAP = 0.5
"""In deviations of test sets' effects. A part that seems to lie so far out has all of it."""

_HARMLESS_SETTINGS = {"nrefs", "eff", "smooth"}
_QUALIFIERS = {
    Basis.MEASURED: "",
    Basis.BORROWED: " (from other metrics)",
    Basis.ESTIMATED: " (estimated)",
}


class Known(EvidenceSource):
    """The standard test set has no effect under any metric. The others' are the atlas's."""

    reads_text = False

    def __init__(self, context: Context, estimator: EvidenceSource | None) -> None:
        self._context = context
        self._estimator = estimator
        self._metric = atlas_metric(context)

    def evidence(self, testset: TestSet, lines: Array) -> Evidence | None:
        atlas = self._context.atlas
        match = recognise(testset, atlas) if atlas else None
        if match is None:
            is_standard = testset is self._context.standard
            return _on_standard(testset.name) if is_standard else None
        if testset.has_text and len(lines) < SAME_SHARE * len(testset):
            match = Match(match.entry, match.share * len(lines) / len(testset))
        whole = self._of_whole(match, testset)
        if whole is None or match.is_whole:
            return whole
        return self._of_part(match, whole, testset, lines)

    def _measurement(self, match: Match) -> Measurement | None:
        return match.entry.measurements.get(self._metric or "")

    def _of_whole(self, match: Match, testset: TestSet) -> Evidence | None:
        name = match.entry.name
        is_standard = name == self._context.calibration.standard
        measurement = self._measurement(match)
        if measurement is None:
            return _on_standard(name) if is_standard else None
        if measurement.basis is Basis.ESTIMATED and not measurement.systems and testset.has_text:
            # All that the atlas has is what an estimator can tell from the text at hand.
            return None
        error = 0.0
        measured = Measured(
            name,
            interaction_share=0.0,
            interactions=measurement.interactions,
            tilt=measurement.tilt,
            panel_level=self._page.panel_levels.get(self._metric or ""),
        )
        if has_other_settings(self._context):
            # A system's level cannot then be held against the panel's.
            measured = replace(measured, tilt=Tilt(), panel_level=None)
            interaction = 0.0 if is_standard else deviation(measurement.interactions)
            error = float(np.hypot(OTHER_SETTINGS_ERROR * measurement.effect, interaction))
        return Evidence(
            measurement.effect,
            error,
            Provenance("atlas", f"atlas: {name}{_QUALIFIERS[measurement.basis]}"),
            shared_errors=measurement.errors,
            measured=measured,
        )

    def _of_part(self, match: Match, whole: Evidence, testset: TestSet, lines: Array) -> Evidence:
        """The whole's effect, plus the difference that the estimator sees between the two."""
        assert whole.measured
        spread = part_spread(match.share)
        part = replace(whole, provenance=Provenance("atlas", f"atlas: part of {match.entry.name}"))
        of_whole = self._prediction(match)
        of_part = self._estimator.evidence(testset, lines) if self._estimator else None
        if of_whole is None or of_part is None:
            # It is then one more prediction, beside the estimator's own.
            own_error = spread * self._context.calibrated.noise.effect_sd
            return replace(part, error=float(np.hypot(whole.error, own_error)), measured=None)
        difference = of_part.effect - of_whole
        gap = difference / self._context.calibrated.noise.effect_sd
        spread *= min(math.hypot(LIKE_PART_SPREAD, gap / UNLIKE_PART_GAP), 1.0)
        return replace(
            part,
            effect=whole.effect + difference,
            error=float(np.hypot(whole.error, spread * of_part.error)),
            influences=of_part.influences,
            measured=replace(
                whole.measured, is_whole=False, holds_sampling=False, interaction_share=spread
            ),
        )

    def _prediction(self, match: Match) -> float | None:
        """The estimator's effect for the whole, if the atlas has that of the one in use."""
        context = self._context
        measurement = self._measurement(match)
        is_same = context.atlas and context.atlas.calibration == context.calibration.hash
        if measurement and is_same and context.scored.have_references:
            return measurement.prediction
        return None

    @property
    def _page(self) -> Page:
        assert self._context.atlas
        return self._context.atlas.page(self._context.scored.pair)


def has_other_settings(context: Context) -> bool:
    """Whether the runs' tokenizer or casing differs from the panel's, or they average segments."""
    assert context.atlas
    scored = context.scored
    if scored.definition.tool and any(item.run.scores for item in scored.runs):
        return True
    measured_with = context.atlas.page(scored.pair).settings.get(atlas_metric(context) or "", {})
    compared = measured_with.keys() & scored.settings.keys() - _HARMLESS_SETTINGS
    return not all(is_same_value(measured_with[key], scored.settings[key]) for key in compared)


def part_spread(share: float) -> float:
    """How far a share f of a test set lies from the whole, over how far test sets lie apart.

    It is at most sqrt(2 (1 - f)), as it is if the part and the rest are unrelated.
    """
    return min(math.sqrt(2 * (1 - share)), 1.0)


def atlas_metric(context: Context) -> str | None:
    """The metric of the atlas whose effects hold for these runs, if it has one."""
    if context.atlas is None or not context.has_calibration:
        return None
    definition = context.scored.definition
    name = definition.variant(context.scored.settings) or definition.name
    theirs, ours = context.atlas.scales.get(name), context.calibrated.scale
    return name if theirs and (theirs.kind, theirs.knee) == (ours.kind, ours.knee) else None


def all_measured(context: Context) -> bool:
    """Whether the atlas has the effect of every test set, so that none needs an estimate."""
    known = Known(context, estimator=None)
    answers = [known.evidence(t, np.arange(len(t))) for t in context.scored.testsets_with_text]
    return all(answer and answer.measured for answer in answers)


def _on_standard(name: str) -> Evidence:
    return Evidence(0.0, 0.0, Provenance("atlas", f"atlas: {name}"), measured=Measured(name))
