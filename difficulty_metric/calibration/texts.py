"""The kinds of text that a calibration was fitted on, and how far a new one lies from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array, median
from difficulty_metric.features.profile import Profile

LARGEST_PROFILE_GAP = 2.0
"""In segment deviations. One column counts for no more, so that hashtags alone make no text new."""
FARTHEST = 0.8
"""The distance past which errors grow no more. Speech and chat lie about here."""
NEIGHBOURS = 3
"""A text is familiar if this many fitted ones are like it. One alone may be a freak."""
HALF_TRUST = 1.0
"""The novelty at which a shift is halved. Left out of the fit, Tatoeba has about this, and there
the prediction has little to do with the effect. Most of WMT's domains have 0.1 to 0.6."""
NOVEL_SPREAD = 1.5
"""The further error of a text that gets no trust, in deviations of a test set's effect. Tatoeba,
left out of the fit, lies that far from its prediction."""
ALIKE_GAP = 0.2
"""Two texts whose profiles lie closer than this are of one kind, as batches of one job are."""
OWN_DISTANCE = 0.4
"""Texts of one kind each have the error of a text at this distance, which covers two years of news.
The rest of their error belongs to the kind."""


@dataclass(frozen=True)
class Place:
    """Root mean squares over a profile's columns, in segment deviations, less sampling noise."""

    distance: float = 0.0
    """From the median fitted text."""
    novelty: float = 0.0
    """From the nearest fitted texts."""

    @property
    def trust(self) -> float:
        """The share of a predicted effect that is used: 1 / (1 + (novelty / HALF_TRUST)^4)."""
        return 1 / (1 + (self.novelty / HALF_TRUST) ** 4)


@dataclass
class FittedTexts:
    """A text's gaps are its profile less FLORES's in its language, over `scales`."""

    scales: list[float]
    """Each column's deviation between the segments of a test set."""
    origins: dict[str, list[float]]
    """FLORES's profile, by language."""
    gaps: list[list[float]]
    """Of each fitted source."""

    def gaps_of(self, profile: Profile, language: str) -> Array:
        """A language that FLORES lacks is measured from the median language."""
        origin = self.origins.get(language) or median(list(self.origins.values()))
        gaps: Array = (profile.means - origin) / self.scales
        return gaps

    def are_alike(self, one: Profile, other: Profile) -> bool:
        """Of two texts in one language."""
        squares = (one.means - other.means) ** 2 - one.sampling_variances - other.sampling_variances
        mean_square = (squares / np.square(self.scales)).clip(max=LARGEST_PROFILE_GAP**2).mean()
        return bool(mean_square < ALIKE_GAP**2)

    def place(
        self, profile: Profile, language: str, unscored: Sequence[int] = (), reach: float = 1.0
    ) -> Place:
        """The `unscored` fitted texts make none familiar, as they taught this metric nothing.

        `reach` is the feature set's, and divides the novelty.
        """
        if not self.gaps:
            return Place()
        fitted = np.array(self.gaps)
        others = np.vstack([median(fitted), fitted])
        squares = (self.gaps_of(profile, language) - others) ** 2
        squares -= profile.sampling_variances / np.square(self.scales)
        mean_squares = squares.clip(max=LARGEST_PROFILE_GAP**2).mean(axis=1)
        distance, *to_fitted = np.sqrt(mean_squares.clip(min=0)).tolist()
        nearest = np.sort(np.delete(to_fitted, list(unscored)))[:NEIGHBOURS]
        return Place(min(distance, FARTHEST), novelty=float(nearest[-1]) / reach)
