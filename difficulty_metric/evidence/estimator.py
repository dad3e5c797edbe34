"""The estimator: a test set's effect as predicted from its source and reference."""

from dataclasses import replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import Fit
from difficulty_metric.calibration.heads import TOTAL, summed
from difficulty_metric.calibration.texts import NOVEL_SPREAD, OWN_DISTANCE
from difficulty_metric.evidence.levels import Baseline, mean_level, standard_baseline
from difficulty_metric.evidence.prediction import predict
from difficulty_metric.evidence.source import Context, Evidence, EvidenceSource, Provenance
from difficulty_metric.evidence.text_kinds import kinds_of_text, place_of
from difficulty_metric.evidence.unpaired import with_unpaired
from difficulty_metric.features.languages import READABLE
from difficulty_metric.inputs.checks.alignment import alignment_notes, unpaired_lines
from difficulty_metric.inputs.runs import TestSet

LARGEST_EFFECT = 2.6
"""In standard deviations of real test sets' effects: for BLEU, a factor of 1.8. A head that
compares source and reference reads any mismatch as difficulty, so it is held to this. Few
of the panel's test sets, and of WMT's domains, lie further out."""

NOTED_TRUST = 0.8
"""A note says so where less than this share of a shift is used. WMT's domains seldom get one."""

_PROVENANCE = Provenance("estimator", "estimator")


class Estimator(EvidenceSource):
    """effect = trust * slope * (weighted mean prediction - the baseline's level) + its offset."""

    def __init__(self, context: Context, fit: Fit, baseline: Baseline) -> None:
        self.fit = fit
        self.head = context.calibration.heads[fit.head]
        self.knows_standard = baseline.is_standard
        self._baseline = baseline
        self._context = context
        self._kinds = kinds_of_text(context.calibration, context.scored.testsets)
        self._effect_sd = context.calibrated.noise.effect_sd
        limit = fit.slope * self.head.largest_gaps[TOTAL]
        if self.head.reads_reference:
            limit = min(limit, LARGEST_EFFECT * self._effect_sd)
        self.bounds = baseline.offset - limit, baseline.offset + limit
        """An effect is held to what real test sets show, and to the largest that was fitted."""

    def evidence(self, testset: TestSet, lines: Array) -> Evidence:
        """Lines whose source and reference are not a pair take no part in the prediction."""
        is_paired = np.isin(lines, unpaired_lines(testset), invert=True)
        if is_paired.all() or not is_paired.any():
            return self._predicted(testset, lines)
        evidence = self._predicted(testset, lines[is_paired])
        evidence = replace(evidence, notes=[*evidence.notes, *alignment_notes(testset)])
        return with_unpaired(evidence, self._context, testset, lines, is_paired)

    def _predicted(self, testset: TestSet, lines: Array) -> Evidence:
        """The effect is bounded by what real test sets show. What lies beyond adds error."""
        calibration, metric = self._context.calibration, self._context.scored.metric
        place = place_of(calibration, testset, self._context.calibrated.unscored_texts)
        slope = self.fit.slope * place.trust
        baseline = self._baseline
        weights = metric.weights(testset)[lines]
        shares = weights / weights.sum()
        gaps = {
            aspect: values[lines] - baseline.level[aspect]
            for aspect, values in predict(calibration, self.fit.head, testset).items()
        }
        mean_gaps = {aspect: float(shares @ values) for aspect, values in gaps.items()}
        unbounded = slope * sum(mean_gaps.values()) + baseline.offset
        effect = float(np.clip(unbounded, *self.bounds))
        excess = max(slope * self._excess(mean_gaps), abs(unbounded - effect))
        segment_effects = slope * summed(gaps) + baseline.offset
        outside_note = (
            f"The text of {testset.name} lies outside the range that the calibration was "
            "fitted on. Its shift is bounded, and its intervals are wider."
        )
        notes = [outside_note] if excess else []
        if place.trust < NOTED_TRUST:
            notes.append(
                f"The text of {testset.name} is unlike any that {metric.name} was calibrated "
                "on, so its shift is smaller and its intervals are wider. An anchor would "
                "narrow them."
            )
        predicted = effect - baseline.offset
        error = self.fit.error_at(place.distance, predicted)
        distrust = (1 - place.trust) * (NOVEL_SPREAD * self._effect_sd) ** 2
        variance = error**2 + distrust + excess**2
        shared_errors = {_PROVENANCE.kind: baseline.error} if baseline.error else {}
        if kind := self._kinds.get(testset):
            # What a head gets wrong of an unusual kind of text, it gets wrong of all such text.
            own_variance = self.fit.error_at(min(place.distance, OWN_DISTANCE), predicted) ** 2
            shared_errors[kind] = float(np.sqrt(variance - own_variance))
            variance = own_variance
        return Evidence(
            effect,
            error=float(np.sqrt(variance)),
            provenance=_PROVENANCE,
            influences=shares * (segment_effects - shares @ segment_effects),
            segment_effects=segment_effects,
            aspects={aspect: slope * gap for aspect, gap in mean_gaps.items()},
            notes=notes,
            shared_errors=shared_errors,
        )

    def _excess(self, gaps: dict[str, float]) -> float:
        """How far any aspect lies beyond the fitted test sets; 0 within them."""
        return max(0.0, *(abs(gap) - self.head.largest_gaps[name] for name, gap in gaps.items()))


def find_estimators(context: Context) -> list[Estimator]:
    """The estimator, if the metric has a fit with a slope that these test sets allow."""
    fit = _best_fit(context)
    if context.has_calibration:
        context.notes += _notes(context, fit)
    return [Estimator(context, fit, _baseline(context, fit))] if fit else []


def _best_fit(context: Context) -> Fit | None:
    fits = _usable_fits(context)
    is_one_testset = context.alone
    if context.calibration.standard:
        is_one_testset = len(context.scored.testsets) == 1
    if is_one_testset:
        # One test set needs a standard one, so a fit that has it goes before a better fit.
        placed = [fit for fit in fits if standard_baseline(context, fit)]
        fits = placed if placed or context.calibration.standard else fits
    return next((fit for fit in fits if fit.slope), None)


def _usable_fits(context: Context) -> list[Fit]:
    """Those whose heads have the texts that they read, in languages that they can read."""
    unreadable = _unreadable(context)
    if context.scored.pair.source in unreadable:
        return []
    can_read_references = context.scored.have_references and not unreadable
    heads = context.calibration.heads
    fits = context.calibrated.fits
    return [fit for fit in fits if can_read_references or not heads[fit.head].reads_reference]


def _unreadable(context: Context) -> list[str]:
    """The pair's languages that the features misread. One's own fit has shown what it can read."""
    pair = context.scored.pair
    if not context.calibration.standard:
        return []
    return [own for own, code in zip(pair, pair.in_flores, strict=True) if code not in READABLE]


def _baseline(context: Context, fit: Fit) -> Baseline:
    """The standard test set, or else the mean of these, tied to FLORES by their sources."""
    if standard := standard_baseline(context, fit):
        return standard
    level = mean_level(context, fit)
    if not context.calibration.standard:
        return Baseline(level, is_standard=False)
    for other in _usable_fits(context):
        if other.slope and (standard := standard_baseline(context, other)):
            by_source = Estimator(context, other, standard)
            pieces = [by_source.evidence(t, np.arange(len(t))) for t in context.scored.testsets]
            offset = np.mean([piece.effect for piece in pieces])
            # The test sets may be of one kind, so their mean is taken to err as much as one.
            own_error = np.mean([piece.error for piece in pieces])
            return Baseline(level, float(offset), float(np.hypot(own_error, standard.error)))
    return Baseline(level, 0.0, float(np.sqrt(2) * context.calibrated.noise.effect_sd))


def _notes(context: Context, fit: Fit | None) -> list[str]:
    scored = context.scored
    name = scored.metric.name
    if not any(other.slope for other in context.calibrated.fits):
        return [_no_help_note("this estimator", name)]
    if unreadable := _unreadable(context):
        outcome = f"{name}'s shifts rest on the source alone"
        if not fit:
            outcome = f"its shift for {name} is zero, and the interval allows for that"
        return [f"The estimator cannot read '{unreadable[0]}', so {outcome}."]
    if not fit:
        note = _no_help_note("the source alone", name)
        if scored.have_references:
            note = (
                f"The calibration has no {_missing(context)} for {scored.pair}. {note} A "
                "leaderboard can still compare two test sets, with their references."
            )
        return [note]
    heads = context.calibration.heads
    if heads[fit.head].reads_reference:
        return []
    prefers_reference = any(heads[other.head].reads_reference for other in context.calibrated.fits)
    if not scored.have_references and (scored.metric.needs_reference or prefers_reference):
        return [f"Without every reference, {name}'s shifts rest on the source alone."]
    if context.calibration.standard and prefers_reference:
        return [
            f"The calibration has no {_missing(context)} for {scored.pair}, so {name}'s shift "
            "rests on the source alone. A leaderboard of two test sets uses their references too."
        ]
    return []


def _missing(context: Context) -> str:
    return "measure of FLORES's reference" if context.calibration.standard else "standard test set"


def _no_help_note(what: str, metric: str) -> str:
    return (
        f"On held-out test sets {what} did not help {metric}, so it adds no shift. The intervals "
        "still cover what a test set can do to a score."
    )
