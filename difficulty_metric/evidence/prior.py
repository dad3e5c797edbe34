"""A view's prior: what is expected of it before any anchor is looked at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.entries import Tilt
from difficulty_metric.evidence.source import Context, Evidence, EvidenceSource, Measured
from difficulty_metric.evidence.views import View

MEASURED_ASPECT = "measured"
"""What a measured effect has beyond the aspects of its prediction."""


@dataclass(frozen=True)
class Prior:
    """The fields of `Evidence`, over all the pieces that it rests on."""

    effect: float
    error: float
    influences: Array
    segment_effects: Array
    aspects: dict[str, float] = field(default_factory=dict)
    pieces: Sequence[Evidence] = ()
    shared_errors: Mapping[str, float] = field(default_factory=dict)
    measured: Measured | None = None

    @property
    def tilt(self) -> Tilt:
        return self.measured.tilt if self.measured else Tilt()


def find_prior(view: View, sources: Sequence[EvidenceSource], context: Context) -> Prior:
    """The mean of the measurements against the standard test set, or else of the predictions."""
    absolute = [s for s in sources if not s.is_relative]
    usable = [s for s in absolute if view.testset.has_text or not s.reads_text]
    pieces = [piece for s in usable if (piece := s.evidence(view.testset, view.lines))]
    predictions = [piece for piece in pieces if not piece.measured]
    predicted = _mean(predictions, view) if predictions else _without_evidence(view, context)
    measurements = [piece for piece in pieces if piece.measured]
    if not measurements:
        return predicted
    measurements = [p for p in measurements if p.measured and p.measured.is_frozen] or measurements

    # A prediction still tells how the segments differ, and why.
    measured = _mean(measurements, view)
    record = measurements[0].measured
    is_predicted = record is not None and record.is_frozen and not record.holds_sampling
    beyond = measured.effect - predicted.effect
    return replace(
        measured,
        segment_effects=predicted.segment_effects + beyond,
        aspects=predicted.aspects | {MEASURED_ASPECT: beyond} if predicted.aspects else {},
        measured=record,
        influences=predicted.influences if is_predicted else measured.influences,
    )


def _without_evidence(view: View, context: Context) -> Prior:
    """A real standard test set is one more of which nothing is known."""
    effect_sd = context.calibrated.noise.effect_sd
    shared_errors = {"standard": effect_sd} if context.standard is not None else {}
    zeros = np.zeros(len(view.lines))
    return Prior(0.0, effect_sd, zeros, zeros, shared_errors=shared_errors)


def _mean(pieces: Sequence[Evidence], view: View) -> Prior:
    """By precision. Sources are taken to err independently, apart from their shared errors."""
    variances = [p.error**2 + sum(x**2 for x in p.shared_errors.values()) for p in pieces]
    precisions = 1 / np.maximum(variances, 1e-200)
    shares = precisions / precisions.sum()
    influences = np.zeros(len(view.lines))
    segment_effects = np.zeros(len(view.lines))
    aspects: dict[str, float] = {}
    shared_errors: dict[str, float] = {}
    for piece, share in zip(pieces, shares.tolist(), strict=True):
        if piece.influences is not None:
            influences += share * piece.influences
        own_effects = piece.effect if piece.segment_effects is None else piece.segment_effects
        segment_effects += share * own_effects
        _add(aspects, piece.aspects, share)
        _add(shared_errors, piece.shared_errors, share)
    effect = float(shares @ [piece.effect for piece in pieces])
    error = float(np.linalg.norm(shares * [piece.error for piece in pieces]))
    return Prior(effect, error, influences, segment_effects, aspects, pieces, shared_errors)


def _add(totals: dict[str, float], parts: Mapping[str, float], share: float) -> None:
    for name, part in parts.items():
        totals[name] = totals.get(name, 0.0) + share * part
