"""Tie a user's own test set to the standard one, through a system whose score there is known."""

from collections.abc import Iterator, Sequence

from difficulty_metric.atlas.entries import PanelScore
from difficulty_metric.atlas.panel import ATLAS_PREFIX, panel_name
from difficulty_metric.evidence.known import atlas_metric, has_other_settings
from difficulty_metric.evidence.observations import Observation
from difficulty_metric.evidence.source import Context, Provenance


def panel_score(system: str, context: Context) -> PanelScore | None:
    """A panel system's value on the standard test set, or else None and a note."""
    scored = context.scored
    scores = context.atlas.page(scored.pair).panel.get(system, {}) if context.atlas else {}
    score = scores.get(atlas_metric(context) or "")
    if score is None or has_other_settings(context):
        context.notes.append(
            f"The atlas has no {scored.metric.name} of {system} for {scored.pair} that would hold "
            "for your run of it. So it links test sets only to each other, and not to the scale."
        )
        return None
    return score


def observe_panel(
    of_runs: Sequence[Observation], standard: int, context: Context
) -> Iterator[Observation]:
    """For each system named as one of the panel's, its value on the standard test set's view.

    A system that the user ran there needs none.
    """
    ran_on_standard = {run.system for run in of_runs if run.view == standard}
    for system, run in {run.system: run for run in of_runs}.items():
        name = panel_name(system) if isinstance(system, str) else None
        if name and system not in ran_on_standard and (score := panel_score(name, context)):
            yield Observation(
                run.system,
                standard,
                score.value,
                influences=None,
                interaction_scale=1.0,
                drift=score.error,
                provenance=Provenance("tie", f"{ATLAS_PREFIX}{name}", name),
            )
