"""A frozen board as a source of evidence: its test sets' effects, which nothing moves."""

from dataclasses import replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.entries import FrozenBoard, Measurement
from difficulty_metric.atlas.recognition import recognise
from difficulty_metric.errors import InputError
from difficulty_metric.evidence.known import part_spread
from difficulty_metric.evidence.source import (
    Context,
    Evidence,
    EvidenceSource,
    Measured,
    Provenance,
)
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.scoring.definitions import same_metric
from difficulty_metric.scoring.selection import is_same_setting


def frozen_metric(context: Context) -> str | None:
    """The name that this metric was frozen under, if it was. Refuses other settings."""
    scored = context.scored
    boards = context.atlas.page(scored.pair).frozen if context.atlas else {}
    name = scored.metric.name
    names = [name] if name in boards else [own for own in boards if same_metric(own, name)]
    if not names:
        return None
    if difference := _difference(boards[names[0]], context):
        raise InputError(
            f"{name} was frozen with {difference}, and these runs differ. Score them as the frozen "
            "board's were, or leave out --atlas."
        )
    return names[0]


def frozen_board(context: Context) -> FrozenBoard | None:
    name = frozen_metric(context)
    return context.atlas.page(context.scored.pair).frozen[name] if name and context.atlas else None


def _difference(board: FrozenBoard, context: Context) -> str | None:
    for key, value in board.settings.items():
        stated = context.scored.settings.get(key, value)
        if not is_same_setting(key, stated, value):
            return f"{key}:{value}"
    scale = context.calibrated.scale
    if (board.scale.kind, board.scale.knee) != (scale.kind, scale.knee):
        return f"a {board.scale.kind} scale"
    if board.higher_is_better != context.scored.metric.higher_is_better:
        return f"{'higher' if board.higher_is_better else 'lower'} as better"
    return None


class Frozen(EvidenceSource):
    reads_text = False

    def __init__(self, context: Context, metric: str, estimator: EvidenceSource | None) -> None:
        self._context = context
        self._metric = metric
        self._estimator = estimator

    def evidence(self, testset: TestSet, lines: Array) -> Evidence | None:
        assert self._context.atlas
        match = recognise(testset, self._context.atlas)
        if not (match and match.is_whole and self._metric in match.entry.frozen):
            return None
        whole = self._of_whole(match.entry.name, match.entry.frozen[self._metric])
        is_part = testset.has_text and len(lines) < len(testset)
        return self._of_part(whole, testset, lines) if is_part else whole

    def _of_whole(self, name: str, measurement: Measurement) -> Evidence:
        measured = Measured(
            name,
            is_frozen=True,
            holds_sampling=measurement.holds_sampling,
            interaction_share=measurement.interaction_share,
            interactions=measurement.interactions,
            tilt=measurement.tilt,
            panel_level=measurement.panel_level,
        )
        provenance = Provenance("atlas", f"atlas: {name} (frozen)")
        return Evidence(
            measurement.effect, 0.0, provenance, shared_errors=measurement.errors, measured=measured
        )

    def _of_part(self, whole: Evidence, testset: TestSet, lines: Array) -> Evidence:
        """The segments that one system was judged on, whose own effect is not frozen."""
        assert whole.measured
        spread = part_spread(len(lines) / len(testset))
        difference, error = 0.0, self._context.calibrated.noise.effect_sd
        if self._estimator:
            of_part = self._estimator.evidence(testset, lines)
            of_whole = self._estimator.evidence(testset, np.arange(len(testset)))
            if of_part and of_whole:
                difference, error = of_part.effect - of_whole.effect, of_part.error
        measured = replace(
            whole.measured,
            is_whole=False,
            holds_sampling=False,
            interaction_share=max(spread, whole.measured.interaction_share),
        )
        return replace(
            whole, effect=whole.effect + difference, error=spread * error, measured=measured
        )
