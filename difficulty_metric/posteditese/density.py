"""Lexical density: the share of content words."""

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.features.tags import UNIVERSAL, Tokens
from difficulty_metric.jackknife import ratio

_CONTENT = np.isin(UNIVERSAL, ["ADJ", "ADV", "NOUN", "PROPN", "VERB"])
_WORD = np.array(UNIVERSAL) != "PUNCT"


def lexical_density(tags: Tokens, groups: Array) -> Array:
    """Replicates of (ADJ + ADV + NOUN + PROPN + VERB) / all tags but PUNCT."""
    return ratio(tags.sums(_CONTENT[tags.numbers]), tags.sums(_WORD[tags.numbers]), groups)
