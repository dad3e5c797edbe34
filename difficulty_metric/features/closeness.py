"""What LaBSE would make of each subword in context, as a small network estimates it from the table.

The table's cosines are high for names and cognates, and low for pronouns and inflected verbs even
where those are translated word for word. The network has learnt such differences from LaBSE.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from difficulty_metric.arrays import Array, positions
from difficulty_metric.features.alignment import Links
from difficulty_metric.features.subwords import DIGIT, HAN, PUNCTUATION, UPPER, Subwords
from difficulty_metric.storage import DATA

NETWORK = DATA / "closeness.npz"
"""Calibrations depend on it, so another network needs other names for its features."""
_COSINE_BENDS = (75, 82, 87, 91)
_ROWS_AT_ONCE = 1024
"""So many stay in the processor's cache."""


@dataclass
class Network:
    """outputs = max(inputs @ first + first_bias, 0) @ second + second_bias.

    They are a subword's cosine in context, and the chances that its link is mutual and in step.
    """

    first: Array
    first_bias: Array
    second: Array
    second_bias: Array

    def hidden(self, *blocks: Array) -> Array:
        """From the inputs' columns in blocks, since joining those takes longer than the rest."""
        weights = np.split(self.first, np.cumsum([block.shape[1] for block in blocks]))
        activations = np.empty((len(blocks[0]), len(self.first_bias)), np.float32)
        for start in range(0, len(activations), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            products = (block[rows] @ own for block, own in zip(blocks, weights, strict=False))
            activations[rows] = sum(products, self.first_bias)
        return np.maximum(activations, 0, out=activations)

    def outputs(self, hidden: Array) -> Array:
        estimates: Array = hidden @ self.second + self.second_bias
        return estimates


@cache
def _network() -> Network:
    with np.load(NETWORK) as arrays:
        return Network(**arrays)


def closeness(
    source: Subwords, reference: Subwords, forward: Links, backward: Links
) -> dict[str, Array]:
    """Measures of the estimates from both sides. `pattern` is the network's mean hidden layer."""
    features: dict[str, Array] = {}
    for name, text, other, links, back in (
        ("source", source, reference, forward, backward),
        ("reference", reference, source, backward, forward),
    ):
        hidden = _network().hidden(*network_inputs(text, other, links, back))
        measures = _measures(text, *_network().outputs(hidden).clip(0, 1).T)
        measures["pattern"] = text.pool(hidden)
        features |= {f"{name}_{key}": value for key, value in measures.items()}
    return features


def network_inputs(text: Subwords, other: Subwords, links: Links, back: Links) -> list[Array]:
    """A row for each subword: itself, its partner, its neighbours' links and its segment's."""

    def partners(values: Array) -> Array:
        """The partner's value; 0 for a subword whose segment is empty on the other side."""
        of_partners: Array = np.append(values, 0)[links.partner]
        return of_partners

    later = positions(text.sizes) > 0
    earlier = np.roll(later, -1)
    partner_vectors = other.padded_vectors.take(links.partner + 1, axis=0)
    plain_cosine = np.einsum("ij,ij->i", text.vectors, partner_vectors)
    mutual = partners(back.partner) == np.arange(len(later))
    step = np.where(later, links.partner - np.roll(links.partner, 1), -1)
    of_link = [links.cosine, plain_cosine, mutual, step == 1, text.continued]
    of_segment = [
        text.log_size,
        (other.log_size - text.log_size).clip(-1, 1),
        text.mean(links.cosine),
        text.mean(plain_cosine),
        text.mean(mutual),
        text.mean(text.rarity),
        other.mean(back.cosine),
    ]
    columns = [
        *of_link,
        *(np.roll(values, 1) * later for values in of_link),
        *(np.roll(values, -1) * earlier for values in of_link),
        *(values[text.segments] for values in of_segment),
        *(text.kinds == kind for kind in (UPPER, DIGIT, HAN)),
        *(later, earlier, step == 0, text.kinds >= PUNCTUATION),
        *(text.rarity, np.log(text.widths), partners(other.ranks) == text.ranks),
        *map(partners, [back.cosine, other.rarity, np.log(other.widths), other.continued]),
        partners(other.kinds >= PUNCTUATION),
        np.abs(text.places - partners(other.places)),
    ]
    return [np.array(columns, np.float32).T, text.vectors, partner_vectors]


def _measures(text: Subwords, cosine: Array, mutual: Array, in_step: Array) -> dict[str, Array]:
    later = positions(text.sizes) > 0
    by_character = {
        "cosine": cosine,
        **{f"cosine_over_{k}": np.maximum(cosine - k / 100, 0) for k in _COSINE_BENDS},
        "mutual": mutual,
        "mutual_rare": mutual * text.rarity,
        "in_step": in_step,
    }
    by_count = {
        "cosine_count": cosine,
        "mutual_count": mutual,
        "in_step_count": in_step,
        "in_step_pairs": in_step * np.roll(in_step, 1) * later,
    }
    measures = {name: text.mean(values) for name, values in by_character.items()}
    return measures | {name: text.rate(values) for name, values in by_count.items()}
