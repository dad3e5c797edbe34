"""Lay views, priors and observations out as the arrays that the equating takes."""

from collections.abc import Mapping, Sequence

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.calibration.calibration import MetricCalibration
from difficulty_metric.equating.design import Design, Sampling
from difficulty_metric.evidence.observations import Observation
from difficulty_metric.evidence.prior import Prior
from difficulty_metric.evidence.views import FEWEST_UNITS, View, Views, effective_count
from difficulty_metric.evidence.weakness import weakness


def lay_out(
    views: Views,
    priors: Sequence[Prior],
    observations: Sequence[Observation],
    runs: int,
    origin: Array,
    calibrated: MetricCalibration,
) -> Design:
    """The design in which the first `runs` observations are the runs to be ranked."""
    noise = calibrated.noise
    systems = numbered([observation.system for observation in observations])
    view_numbers = np.array([observation.view for observation in observations])
    values = np.array([observation.value for observation in observations])
    prior_effects = np.array([prior.effect for prior in priors])
    prior_errors = np.array([prior.error for prior in priors])

    first_rows = {observation.run: row for row, observation in enumerate(observations[:runs])}
    may_link = np.array([observation.may_link for observation in observations])
    is_broken = np.array([observation.is_broken for observation in observations])
    interaction_scale = interval_scale = _interaction_scales(observations, systems)
    if calibrated.scale.stretches_low_scores:
        is_sound_run = ~is_broken & (np.arange(len(observations)) < runs)
        is_linking_run = is_sound_run & may_link
        is_anchor = is_linking_run & (np.bincount(systems, is_linking_run) > 1)[systems]
        # Weights come from anchors alone, so that a system which links nothing moves no score.
        among_anchors = weakness(systems, view_numbers, values, is_anchor, noise.effect_sd)
        among_all = weakness(systems, view_numbers, values, is_sound_run, noise.effect_sd)
        interaction_scale = np.maximum(interaction_scale, among_anchors)
        interval_scale = np.maximum(interaction_scale, among_all)

    segment_counts = np.array([view.effective_segments for view in views])
    typical_variance = noise.segment_sd**2 / segment_counts
    has_influences = np.array([observation.influences is not None for observation in observations])
    has_influences &= segment_counts[view_numbers] >= FEWEST_UNITS
    assumed_variance = typical_variance[view_numbers] * interaction_scale[systems] ** 2

    # Without documents, sampling by segment misses what the segments of a document share. What
    # systems have in common of that goes to the effect, and the rest to the interaction.
    lacks_documents = np.array([view.documents is None for view in views])
    missed_variance = typical_variance * (noise.design_effect - 1) * lacks_documents
    shared = noise.shared_sampling

    measured = [prior.measured for prior in priors]
    is_measured = np.array([bool(record and record.holds_sampling) for record in measured])
    interaction_shares = np.array(
        [record.interaction_share if record else 1 for record in measured]
    )
    own_interactions = interaction_shares * noise.interaction_sd
    effect_sd = np.sqrt(prior_errors**2 + shared * missed_variance * ~is_measured)
    is_frozen = np.array([bool(m and m.is_frozen and m.is_whole) for m in measured])

    units = views.sampling_units()
    sampling = []
    for number, (view, prior) in enumerate(zip(views, priors, strict=True)):
        rows = np.flatnonzero(view_numbers == number).tolist()
        influences = [observations[r].influences if has_influences[r] else None for r in rows]
        sampling.append(_sampling(view, units, prior.influences, influences))

    return Design(
        runs=runs,
        system=systems,
        view=view_numbers,
        value=values - prior_effects[view_numbers],
        may_link=may_link,
        is_broken=is_broken,
        link_group=np.array([observation.link_group for observation in observations]),
        parent=np.array([first_rows.get(o.run, row) for row, o in enumerate(observations)]),
        assumed_variance=np.where(has_influences, 0, assumed_variance),
        drift_variance=np.array([observation.drift for observation in observations]) ** 2,
        interaction_scale=interaction_scale,
        interval_scale=interval_scale,
        testset=np.array([views.whole[view.testset] for view in views]),
        origin=origin,
        prior_effect=prior_effects,
        effect_sd=effect_sd,
        shared_effects=_as_columns([prior.shared_errors for prior in priors]),
        is_measured=is_measured,
        is_frozen=is_frozen,
        usual_effect_sd=np.where(list(map(bool, measured)), noise.effect_sd, effect_sd),
        interaction_sd=np.sqrt(own_interactions**2 + (1 - shared) * missed_variance),
        shared_interactions=_as_columns([m.interactions if m else {} for m in measured]),
        typical_variance=typical_variance,
        sampling=sampling,
        sampling_correlation=views.overlap(),
        effect_correlation=views.overlap(units),
        shared_sampling=shared,
        interaction_inflation=noise.interaction_inflation,
    )


def _as_columns(loadings: Sequence[Mapping[str, float]]) -> Array:
    """A row for each view, and a column for each error's name."""
    names = sorted({name for own in loadings for name in own})
    return np.array([[own.get(name, 0.0) for name in names] for own in loadings])


def _interaction_scales(observations: Sequence[Observation], systems: Array) -> Array:
    """For each system, the largest that its observations suggest, apart from broken ones."""
    suggested = np.array([observation.interaction_scale for observation in observations])
    is_sound = np.array([not observation.is_broken for observation in observations])
    of_all, of_sound = np.zeros((2, systems.max() + 1))
    np.maximum.at(of_all, systems, suggested)
    np.maximum.at(of_sound, systems, suggested * is_sound)
    return np.where(of_sound > 0, of_sound, of_all)


def _sampling(
    view: View, units: Array, prior_influences: Array, influences: Sequence[Array | None]
) -> Sampling:
    """Influences summed by unit. An observation without any moves with the prior alone."""
    own_units, unit_of_line = np.unique(units[view.segment_ids], return_inverse=True)
    unit_count = effective_count(np.bincount(unit_of_line, view.weights))
    freedom = max(unit_count, FEWEST_UNITS) - 1
    widening = np.sqrt(1 + 1 / freedom)  # Deviations from their own mean are too small by this.
    of_prior = np.bincount(unit_of_line, prior_influences)
    of_observations = np.tile(of_prior, (len(influences), 1))
    for row, by_line in enumerate(influences):
        if by_line is not None:
            of_observations[row] = np.bincount(unit_of_line, by_line)
    return Sampling(own_units, widening * of_observations, widening * of_prior, freedom)
