"""A view's prior: what is expected of it before any anchor is looked at."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.evidence.source import Evidence, EvidenceSource
from difficulty_metric.evidence.views import View


@dataclass(frozen=True)
class Prior:
    """The fields of `Evidence`, over all the pieces that it rests on."""

    effect: float
    error: float
    influences: Array
    segment_effects: Array
    aspects: dict[str, float]
    pieces: Sequence[Evidence]


def find_prior(view: View, sources: Sequence[EvidenceSource], noise: Noise) -> Prior:
    """The mean of the evidence against the standard test set, by precision; without any, 0.

    Sources are taken to err independently: error = (sum of 1 / error^2)^(-1/2).
    """
    answers = [s.evidence(view.testset, view.lines) for s in sources if not s.is_relative]
    pieces = [piece for piece in answers if piece]
    influences = np.zeros(len(view.lines))
    segment_effects = np.zeros(len(view.lines))
    if not pieces:
        return Prior(0.0, noise.effect_sd, influences, segment_effects, {}, [])

    precisions = np.array([max(piece.error, 1e-100) ** -2 for piece in pieces])
    effect = 0.0
    aspects: dict[str, float] = {}
    for piece, share in zip(pieces, (precisions / precisions.sum()).tolist(), strict=True):
        effect += share * piece.effect
        if piece.influences is not None:
            influences += share * piece.influences
        own_effects = piece.effect if piece.segment_effects is None else piece.segment_effects
        segment_effects += share * own_effects
        for aspect, part in piece.aspects.items():
            aspects[aspect] = aspects.get(aspect, 0.0) + share * part
    error = float(precisions.sum() ** -0.5)
    return Prior(effect, error, influences, segment_effects, aspects, pieces)
