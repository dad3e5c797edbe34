"""How far a batch's text lies from all that came before it."""

import numpy as np

from difficulty_metric.arrays import Array

MATCHES = 4
"""A document is compared with the mean of this many earlier ones. One alone is mostly noise, and
many more would reach into other domains."""
CHANCE_MULTIPLE = 2.0
"""Of the squared gap that sampling alone gives on average. Like batches seldom show more."""
NEW_DOMAIN_GAP = 0.05
"""The squared gap, beyond chance, at which text is wholly new. Most of WMT22's domains lie further
than this from the other three."""
NEW_MIXTURE_SHARE = 0.06
"""The novelty of known kinds of text in a new mixture, such as one domain alone. What the earlier
documents taught of a kind is shrunk, so a batch of nothing else lies further out."""
FEWEST_FOR_SCATTER = 3
"""Effective documents. Fewer show too little of their own scatter, so the earlier ones' is used."""
MOST_COMPARED = 1500
"""Documents on each side. A kind of text shows long before that, and the cost is the product."""


def novelty(earlier: Array, earlier_weights: Array, new: Array, shares: Array) -> float:
    """From 0, if earlier documents are like the new ones, to 1. Rows are documents' measures.

    Each new document has a gap to its nearest earlier ones. For text of a known kind these point
    every way, and for a new kind they point one way. With shares u, gaps g, their mean m, and n
    earlier documents:

        chance = sum((u^2 + u / n) |g - m|^2) / (1 - sum(u^2))
        novelty = (|m|^2 - CHANCE_MULTIPLE * chance) / NEW_DOMAIN_GAP

    The same formula, with gaps to the mean of all earlier documents, shows a new mixture.
    """
    usual = np.average(earlier, axis=0, weights=earlier_weights)
    earlier = earlier[:: len(earlier) // MOST_COMPARED + 1]
    step = len(new) // MOST_COMPARED + 1
    new = new[::step]
    shares = shares[::step] / shares[::step].sum()

    concentration = shares @ shares
    if 1 / concentration >= FEWEST_FOR_SCATTER:
        of_kind = _beyond_chance(_gaps(new, earlier), shares, len(earlier))
        of_mixture = _beyond_chance(new - usual, shares, len(earlier))
        return max(of_kind, NEW_MIXTURE_SHARE * of_mixture)
    if len(earlier) == 1:
        return 0.0
    own_gaps = _gaps(earlier, earlier, skipped=1)
    chance = concentration * (own_gaps**2).sum(axis=1).mean()
    return _on_unit_scale(shares @ _gaps(new, earlier), chance)


def _beyond_chance(gaps: Array, shares: Array, earlier_count: int) -> float:
    mean_gap = shares @ gaps
    scatter = ((gaps - mean_gap) ** 2).sum(axis=1) / (1 - shares @ shares)
    return _on_unit_scale(mean_gap, chance=(shares**2 + shares / earlier_count) @ scatter)


def _on_unit_scale(mean_gap: Array, chance: float) -> float:
    excess = mean_gap @ mean_gap - CHANCE_MULTIPLE * chance
    return float(np.clip(excess / NEW_DOMAIN_GAP, 0, 1))


def _gaps(rows: Array, earlier: Array, skipped: int = 0) -> Array:
    """Each row less the mean of its nearest earlier ones, after skipping the very nearest."""
    # The row's own squared length is left out, as it changes no order.
    distances = (earlier**2).sum(axis=1) - 2 * rows @ earlier.T
    last = min(skipped + MATCHES, len(earlier))
    nearest = np.argpartition(distances, range(last), axis=1)[:, skipped:last]
    gaps: Array = rows - earlier[nearest].mean(axis=1)
    return gaps
