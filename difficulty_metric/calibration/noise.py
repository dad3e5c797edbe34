"""What moves a score besides the system."""

from dataclasses import dataclass, field

from difficulty_metric.calibration.stored import stored_as

CAUTIOUS_EFFECT = 0.5
"""A test set's deviation over a segment's, where it is not measured. The bundled metrics have 0.2
to 0.5."""
CAUTIOUS_INTERACTION = 0.3
"""The same for the interaction. The bundled metrics have 0.07 to 0.25."""
CAUTIOUS_SHARED_SAMPLING = 0.6
"""Between what automatic metrics have, 0.55 to 0.85, and human scores, 0.1 to 0.6."""
CAUTIOUS_DESIGN_EFFECT = 2.0
"""The middle of what the bundled metrics have."""


@dataclass
class Noise:
    """Standard deviations on the metric's scale, and how sampling noise is made up."""

    effect_sd: float = field(metadata=stored_as("testset"))
    """Of a test set's effect, with no estimator."""
    interaction_sd: float = field(metadata=stored_as("interaction"))
    """Of the interaction of one system with one test set."""
    segment_sd: float = field(metadata=stored_as("segment"))
    """Of one segment's score."""
    shared_sampling: float = field(metadata=stored_as("common"))
    """The share of sampling variance that systems on the same segments have in common."""
    design_effect: float = field(metadata=stored_as("clustering"))
    """Sampling variance by document over that by segment."""
    typical_score: float = field(metadata=stored_as("typical"))
    """A middling raw score, negated if lower is better."""
    interaction_inflation: float = field(default=1.0, metadata=stored_as("doubt"))
    """What intervals multiply the interaction by, since it was measured on few language pairs."""


def cautious_noise(segment_sd: float, typical_score: float) -> Noise:
    """The noise to assume of a metric when only its segments' deviation is known."""
    return Noise(
        effect_sd=CAUTIOUS_EFFECT * segment_sd,
        interaction_sd=CAUTIOUS_INTERACTION * segment_sd,
        segment_sd=segment_sd,
        shared_sampling=CAUTIOUS_SHARED_SAMPLING,
        design_effect=CAUTIOUS_DESIGN_EFFECT,
        typical_score=typical_score,
    )
