"""The estimator: a test set's effect as predicted from its source and reference."""

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import Fit
from difficulty_metric.calibration.heads import TOTAL, Aspects, Level, summed
from difficulty_metric.evidence.prediction import predict
from difficulty_metric.evidence.source import Context, Evidence, EvidenceSource, Provenance
from difficulty_metric.inputs.checks.alignment import alignment_notes
from difficulty_metric.inputs.runs import TestSet

SLOPE_ERROR = 0.25
"""A predicted effect is uncertain by this share of itself, besides the fit's own error, because
the best slope differs from one edition to the next."""

LARGEST_EFFECT = 2.6
"""In standard deviations of real test sets' effects: for BLEU, a factor of 1.66. A head that
compares source and reference reads any mismatch as difficulty, so it is held to this. Of the
panel's 196 test sets one lies further out, and of WMT's 257 domains it predicts two further out,
both in Maasai, which its vocabulary lacks."""

_PROVENANCE = Provenance("estimator", "estimator")


class Estimator(EvidenceSource):
    """effect = slope * (weighted mean prediction - the standard test set's level)."""

    def __init__(self, context: Context, fit: Fit) -> None:
        self.fit = fit
        self.head = context.calibration.heads[fit.head]
        self._calibration = context.calibration
        self._metric = context.scored.metric
        self._limit = fit.slope * self.head.largest_gaps[TOTAL]
        if self.head.reads_reference:
            self._limit = min(self._limit, LARGEST_EFFECT * context.calibrated.noise.effect_sd)
        standard = self.head.level(context.scored.pair)
        self.knows_standard = standard is not None
        self._level = standard or self._mean_level(context.scored.testsets)

    def evidence(self, testset: TestSet, lines: Array) -> Evidence:
        """The effect is bounded by what real test sets show. What lies beyond adds error."""
        slope = self.fit.slope
        weights = self._metric.weights(testset)[lines]
        shares = weights / weights.sum()
        gaps = {
            aspect: values[lines] - self._level[aspect]
            for aspect, values in self._predict(testset).items()
        }
        mean_gaps = {aspect: float(shares @ values) for aspect, values in gaps.items()}
        total_gap = sum(mean_gaps.values())
        effect = self.bounded(slope * total_gap)
        excess = max(slope * self._excess(mean_gaps), abs(slope * total_gap - effect))
        segment_effects = slope * summed(gaps)
        outside_note = (
            f"The text of {testset.name} lies outside the range that the calibration was "
            "fitted on. Its shift is bounded, and its intervals are wider."
        )
        notes = [outside_note] if excess else []
        if self.head.reads_reference:
            notes += alignment_notes(testset)
        return Evidence(
            effect,
            error=float(np.linalg.norm([self.fit.error, SLOPE_ERROR * effect, excess])),
            provenance=_PROVENANCE,
            influences=shares * (segment_effects - shares @ segment_effects),
            segment_effects=segment_effects,
            aspects={aspect: slope * gap for aspect, gap in mean_gaps.items()},
            notes=notes,
        )

    def bounded(self, effect: float) -> float:
        """An effect held to what real test sets show, and to the largest that was fitted."""
        return min(max(effect, -self._limit), self._limit)

    def _predict(self, testset: TestSet) -> Aspects:
        return predict(self._calibration, self.fit.head, testset)

    def _excess(self, gaps: dict[str, float]) -> float:
        """How far any aspect lies beyond the fitted test sets; 0 within them."""
        return max(0.0, *(abs(gap) - self.head.largest_gaps[name] for name, gap in gaps.items()))

    def _mean_level(self, testsets: list[TestSet]) -> Level:
        levels = []
        for testset in testsets:
            weights = self._metric.weights(testset)
            aspects = self._predict(testset)
            levels.append({name: np.average(aspects[name], weights=weights) for name in aspects})
        return {name: float(np.mean([level[name] for level in levels])) for name in levels[0]}


def find_estimators(context: Context) -> list[Estimator]:
    """The estimator, if the metric has a fit with a slope that these test sets allow."""
    fit = _best_fit(context)
    if context.has_calibration:
        context.notes += _notes(context, fit)
    return [Estimator(context, fit)] if fit else []


def _best_fit(context: Context) -> Fit | None:
    heads = context.calibration.heads
    fits = [
        fit
        for fit in context.calibrated.fits
        if context.scored.have_references or not heads[fit.head].reads_reference
    ]
    if context.alone:
        # One run needs a standard test set, so a fit that has one goes before a better fit.
        fits = [fit for fit in fits if heads[fit.head].level(context.scored.pair)] or fits
    return next((fit for fit in fits if fit.slope), None)


def _notes(context: Context, fit: Fit | None) -> list[str]:
    scored = context.scored
    name = scored.metric.name
    if fit:
        if scored.metric.needs_reference and not scored.have_references:
            return [f"Without every reference, {name}'s shifts rest on the source alone."]
        return []
    another_fit_helps = any(other.slope for other in context.calibrated.fits)
    note = (
        f"On held-out test sets {'the source alone' if another_fit_helps else 'this estimator'} "
        f"did not help {name}, so it adds no shift. The intervals still cover what a test set "
        "can do to a score."
    )
    if another_fit_helps and scored.have_references:
        note = (
            f"The calibration has no standard test set for {scored.pair}. {note} A leaderboard "
            "can still compare two test sets, with their references."
        )
    return [note]
