"""Training data as arrays: each segment's features, and how well working systems did on it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.features.feature import Features
from difficulty_metric.features.profile import Profile, profile_of
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.definition import Definition, Kind


@dataclass(eq=False)
class MeasuredTestSet:
    """A test set and its features."""

    edition: str
    testset: TestSet
    features: Features
    has_reference_features: bool
    documents: Array
    weights: Array
    """What each segment counts for in the test set's level."""
    standard_size: float
    """Its weight in the language pair's standard test set; 0 for an extra reference or the like."""
    synthetic: bool

    @cached_property
    def profile(self) -> Profile:
        return profile_of(self.testset.source)


@dataclass(eq=False)
class Response:
    """One metric on one test set, on the metric's scale, with the systems' own levels taken out."""

    measured: MeasuredTestSet
    effect: float
    """The test set's, against the others that share its systems."""
    values: Array
    """Each segment's; their mean under `weights` is `effect`."""
    weights: Array
    residuals: Array
    """Each system's score, less its own effect and the test set's."""
    sampling_variances: Array
    """Each system's, by document."""
    shared_sampling: float
    """The share of that which systems have in common; NaN for one system."""
    segment_variance: float
    """The systems' median variance of a segment's score."""
    typical_score: float
    has_segments: bool = True
    """False if there are only corpus scores. Then all `values` are the effect, and what is said
    of sampling and segments is NaN."""

    @property
    def segment_sd(self) -> float:
        """The standard deviation of `values`."""
        return float(np.sqrt(self.weights @ (self.values - self.effect) ** 2))


@dataclass(eq=False)
class LinkedGroup:
    """One metric on test sets that shared systems link, so that their effects can be compared."""

    definition: Definition
    responses: list[Response]
    residual_freedom: int
    higher_is_better: bool
    corpus: str
    """The edition, runs table or collection that it is from."""

    @property
    def is_public(self) -> bool:
        """Whether it has only corpus scores, of test sets of which samples were measured."""
        return not self.responses[0].has_segments

    @property
    def metric(self) -> str:
        return self.definition.name

    @property
    def by_length(self) -> bool:
        """Whether the metric weights segments by their length."""
        return self.definition.kind is Kind.OVERLAP

    @property
    def real_responses(self) -> list[Response]:
        return [response for response in self.responses if not response.measured.synthetic]


@dataclass(frozen=True)
class Prediction:
    effect: float
    """With a slope of 1, against FLORES or, without that, against an arbitrary level."""
    distance: float = 0.0
    """Of its text from the median fitted one."""
    trust: float = 1.0
    """What the effect was multiplied by."""


@dataclass
class TrainingData:
    testsets: list[MeasuredTestSet] = field(default_factory=list)
    groups: list[LinkedGroup] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was assumed of the scores, or done to them."""
    labels: list[LinkedGroup] = field(default_factory=list)
    """Scores that only the head which ranks segments learns from."""

    @property
    def pairs(self) -> set[Pair]:
        return {measured.testset.pair for measured in self.testsets}

    @property
    def judged(self) -> list[LinkedGroup]:
        """The groups of human scores of segments."""
        return [g for g in self.groups if g.definition.kind is Kind.HUMAN and not g.is_public]

    def extend(self, other: "TrainingData") -> None:
        self.testsets += other.testsets
        self.groups += other.groups
        self.notes += other.notes
        self.labels += other.labels
