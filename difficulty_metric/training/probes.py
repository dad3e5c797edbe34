"""Fit how a probe's scores follow test sets' effects."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.calibration.calibration import Calibration, ProbeFit
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.errors import InputError
from difficulty_metric.evidence.model_translator import ModelTranslator
from difficulty_metric.evidence.probe import unfitted_probe
from difficulty_metric.evidence.prompts import UnsupportedPair
from difficulty_metric.evidence.translating import run_probe
from difficulty_metric.evidence.translators import Translator
from difficulty_metric.scoring.scored import score_runs
from difficulty_metric.training.data import LinkedGroup
from difficulty_metric.training.rounding import rounded


def with_probe(calibration: Calibration, model: str, groups: Sequence[LinkedGroup]) -> Calibration:
    """The calibration with a fit of the probe, for the metrics that are computed here."""
    probe = ModelTranslator(model)
    # A public test set's effect is the whole's, and only a sample of it would be translated.
    of_segments = [group for group in groups if not group.is_public]
    fitted = {}
    for name, calibrated in calibration.metrics.items():
        own = [group for group in of_segments if group.metric == name and group.definition.make]
        observed = [pairs for group in own if (pairs := _observe(probe, group)) is not None]
        if observed:
            fit = fit_probe(observed, calibrated.noise)
            probes = calibrated.probes | {model: ProbeFit(rounded(fit.slope), rounded(fit.error))}
            fitted[name] = replace(calibrated, probes=probes)
    if not fitted:
        raise InputError(f"The data has no two linked test sets in a pair that {model} translates.")
    return replace(calibration, metrics=calibration.metrics | fitted)


def fit_probe(groups: Sequence[Array], noise: Noise) -> ProbeFit:
    """Regress the probe's values on the test sets' effects: value = effect / slope + noise.

    Each group has a row of (effect, the probe's value) for each of its test sets. The fit is shrunk
    towards `unfitted_probe`, as if that rested on one more test set. A probe is never taken to be
    more reliable than a working system.
    """
    effects, values = np.concatenate([rows - rows.mean(axis=0) for rows in groups]).T
    freedom = sum(len(rows) - 1 for rows in groups)
    assumed = unfitted_probe(noise)
    one_testset = noise.effect_sd**2
    slope = (effects @ effects + one_testset) / (effects @ values + one_testset / assumed.slope)
    squares = ((slope * values - effects) ** 2).sum() + assumed.error**2
    error = float(np.sqrt(squares / (freedom + 1)))
    return ProbeFit(float(slope), max(error, noise.interaction_sd))


def _observe(probe: Translator, group: LinkedGroup) -> Array | None:
    """Rows for `fit_probe`; None if the group has no two test sets that the probe translates."""
    responses = [response for response in group.responses if response.measured.standard_size]
    if len(responses) < 2:
        return None
    try:
        runs = [run_probe(probe, response.measured.testset) for response in responses]
    except UnsupportedPair:
        return None
    scored = score_runs(runs, group.metric)
    signed = scored.metric.sign * np.array([run.raw for run in scored.runs])
    effects = [response.effect for response in responses]
    return np.column_stack([effects, group.definition.scale.link(signed)])
