"""How literal a reference is: how well, and in what order, its subwords match the source's."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from difficulty_metric.arrays import Array, positions, unit
from difficulty_metric.features.subwords import DIGIT, PUNCTUATION, UPPER, Subwords

BLEND_WITHIN_WORD = 0.8
"""A subword means little without the rest of its word, so it takes most of its neighbour."""
BLEND_ACROSS_WORDS = 0.35
"""Enough of the next word to tell two places of a repeated word apart."""
_WINDOW = 400
_TIE = 1e-5
"""A repeated phrase gives equal cosines, which each processor would round its own way."""


@dataclass
class Links:
    """For each subword of one side, its most similar subword on the other, and their cosine."""

    partner: Array
    cosine: Array


def align(
    source: Subwords, source_vectors: Array, reference: Subwords, reference_vectors: Array
) -> tuple[Links, Links]:
    """Links from each side. Very long segments are matched window by window, in linear time."""
    forward, backward = (
        Links(np.full(len(vectors), -1), np.zeros(len(vectors)))
        for vectors in (source_vectors, reference_vectors)
    )
    a = b = 0
    for m, n in zip(source.sizes.tolist(), reference.sizes.tolist(), strict=True):
        windows = min(-(-max(m, n) // _WINDOW), m, n)
        for k in range(windows):
            rows = slice(a + m * k // windows, a + m * (k + 1) // windows)
            columns = slice(b + n * k // windows, b + n * (k + 1) // windows)
            cosines = source_vectors[rows] @ reference_vectors[columns].T
            _link(forward, rows, cosines, columns.start)
            _link(backward, columns, cosines.T, rows.start)
        a, b = a + m, b + n
    return forward, backward


def _link(links: Links, rows: slice, cosines: Array, first_partner: int) -> None:
    """Link each row to the first of its best columns."""
    best = cosines.max(axis=1)
    is_best = cosines >= (best - _TIE)[:, None]
    links.partner[rows] = is_best.argmax(axis=1) + first_partner
    links.cosine[rows] = best


def in_context(text: Subwords) -> Array:
    """Unit vectors that blend each subword with its neighbours, most within a word."""
    if not len(text.ranks):
        return text.vectors
    own_weights = np.sqrt(np.minimum(text.widths, 6))
    shares = np.where(text.continued, BLEND_WITHIN_WORD, BLEND_ACROSS_WORDS)
    with_previous = shares * (positions(text.sizes) > 0)
    of_previous = with_previous * np.roll(own_weights, 1)
    of_next = np.roll(with_previous * own_weights, -1)
    weights = np.column_stack([of_previous, own_weights, of_next]).astype(np.float32)
    neighbourhoods = sliding_window_view(text.padded_vectors, 3, axis=0)
    blended = np.einsum("ijk,ik->ij", neighbourhoods, weights)
    return unit(blended, out=blended)


def literalness(
    source: Subwords,
    source_vectors: Array,
    reference: Subwords,
    reference_vectors: Array,
    forward: Links,
    backward: Links,
) -> dict[str, Array]:
    """Measures of the alignment from both sides. `unmatched` is the mean vector of what is left."""
    features: dict[str, Array] = {}
    for name, text, other, links, back in (
        ("source", source, reference, forward, backward),
        ("reference", reference, source, backward, forward),
    ):
        measures = _measures(text, other, links, back)
        measures["unmatched"] = text.pool(text.vectors, 1 - links.cosine)
        features |= {f"{name}_{key}": value for key, value in measures.items()}
    whole = unit(source.pool(source_vectors)) * unit(reference.pool(reference_vectors))
    return features | {"whole_cosine": whole.sum(axis=1)}


def _measures(text: Subwords, other: Subwords, links: Links, back: Links) -> dict[str, Array]:
    def partners(values: Array) -> Array:
        """The partner's value; -1 for a subword whose segment is empty on the other side."""
        of_partners: Array = np.append(values, -1)[links.partner]
        return of_partners

    def before(values: Array) -> Array:
        """The previous subword's value; 0 at the start of a segment."""
        previous: Array = np.roll(values, 1) * later
        return previous

    cosine, later, word = links.cosine, positions(text.sizes) > 0, text.kinds < PUNCTUATION
    mutual = partners(back.partner) == np.arange(len(cosine))
    copied = partners(other.ranks) == text.ranks
    step = np.where(later, links.partner - before(links.partner), 9)
    moved = np.abs(text.places - partners(other.places)).clip(0, 1)
    rarer = mutual * (text.rarity - partners(other.rarity))
    # The chance that a system gets a subword, and then runs of 2 to 4, as BLEU counts them.
    run1 = np.clip((cosine - 0.25) / 0.55, 0, 1) * (0.6 + 0.4 * mutual)
    onward = run1 * np.where((step >= 0) & (step <= 2), 1, 0.4)
    run2 = onward * before(run1)
    run3 = onward * before(run2)
    in_step = mutual & before(mutual) & (step == 1)
    by_character = {
        "cosine": cosine,
        **{f"cosine_over_{k}": np.maximum(cosine - k / 100, 0) for k in (35, 50, 65, 75, 85)},
        "cosine_pairs": cosine * before(cosine),
        "cosine_in_step": cosine * ((step == 0) | (step == 1)),
        "cosine_rare": cosine * text.rarity,
        "cosine_continued": cosine * text.continued,
        "cosine_capital": cosine * (text.kinds == UPPER),
        "mutual": mutual,
        "mutual_cosine": mutual * cosine,
        "mutual_rare": mutual * text.rarity,
        "mutual_moved": mutual * moved,
        "next": step == 1,
        "same": step == 0,
        "near": np.abs(step) <= 3,
        "moved": moved,
        "moved_far": moved > 0.25,
        "copied": copied & word,
        "number_changed": ~copied & (text.kinds == DIGIT),
        "rarer": rarer,
        "rarity_gap": np.abs(rarer),
    }
    by_count = {
        "run1": run1,
        "run2": run2,
        "run3": run3,
        "run4": onward * before(run3),
        "mutual_count": mutual,
        "mutual_run2": in_step,
        "mutual_run4": in_step & before(in_step) & before(before(in_step)),
        "copied_count": copied & word,
        "copied_run2": copied & before(copied) & (step == 1),
        "mark_kept": copied & ~word,
        "mark_changed": ~copied & ~word,
        "poor": cosine < 0.4,
    }
    measures = {name: text.mean(values) for name, values in by_character.items()}
    measures |= {name: text.rate(values) for name, values in by_count.items()}
    for name in ("cosine", "mutual", "run1"):
        measures[f"{name}_squared"] = measures[name] ** 2
    for name in ("cosine", "run1", "run4"):
        measures[f"{name}_by_length"] = measures[name] * text.log_size
    return measures
