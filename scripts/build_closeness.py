"""Rebuild the network that estimates LaBSE's links in context from the subword table's.

    python scripts/build_closeness.py DATA FLORES

It needs the 'neural' extra. It learns from texts alone, and sees no score. The benchmarks and WMT's
editions from 2017 on are kept from it, so that figures on them are held out.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from difficulty_metric.arrays import Array, positions
from difficulty_metric.features import neural
from difficulty_metric.features.alignment import Links, align, in_context
from difficulty_metric.features.closeness import NETWORK, Network, network_inputs
from difficulty_metric.features.subwords import Subwords, split
from difficulty_metric.inputs.editions import read_edition
from difficulty_metric.inputs.segments import Text, pick
from difficulty_metric.training.sampling import spread
from difficulty_metric.training.standard import readable_texts

YEARS = range(10, 17)
LINES = 250
"""Of each text, evenly spread."""
SHORT_LINES = 120
"""And its shortest whole sentences, since news has few, and the table misreads them most."""
FEWEST_WORDS = 4
HIDDEN = 64
EPOCHS = 6
BATCH = 512
LEARNING_RATE = 0.005
VECTOR_DAMPING = 3
"""The two vectors' many columns start smaller, so that the few plain ones are learnt first."""
_VECTOR_COLUMNS = 128


def parallel_texts(data: Path, flores: Path) -> Iterator[tuple[Text, Text]]:
    texts = readable_texts(flores)
    for language in sorted(texts.keys() - {"en"}):
        yield spread(texts["en"], LINES), spread(texts[language], LINES)
    for year in YEARS:
        for pair in read_edition(data / "panel" / f"wmt{year}"):
            if not pair.reference_paths:
                continue
            source, (reference,) = pair.source, pair.testset().references
            yield spread(source, LINES), spread(reference, LINES)
            if pair.pair.source == "en":
                short = shortest_sentences(source)
                # A system's output shows what a literal translation of them looks like.
                for target in [reference, *list(pair.outputs().values())[-1:]]:
                    yield pick(source, short), pick(target, short)


def shortest_sentences(text: Text) -> list[int]:
    lines = [
        n for n, s in enumerate(text) if len(s.split()) >= FEWEST_WORDS and not s[-1].isalnum()
    ]
    return sorted(lines, key=lambda line: len(text[line]))[:SHORT_LINES]


def examples(source: Subwords, target: Subwords) -> Iterator[tuple[Array, Array]]:
    """The network's inputs and LaBSE's answers, for each side."""
    static = align(source, in_context(source), target, in_context(target))
    taught = align(source, neural.in_context(source), target, neural.in_context(target))
    yield np.hstack(network_inputs(source, target, *static)), answers(source, *taught)
    yield np.hstack(network_inputs(target, source, *static[::-1])), answers(target, *taught[::-1])


def answers(text: Subwords, links: Links, back: Links) -> Array:
    mutual = back.partner[links.partner] == np.arange(len(links.partner))
    follows = (links.partner - np.roll(links.partner, 1) == 1) & (positions(text.sizes) > 0)
    return np.column_stack([links.cosine, mutual, mutual & np.roll(mutual, 1) & follows])


def train(inputs: Array, targets: Array) -> Network:
    """Least squares by Adam on standardised columns, with a rate that falls to 0."""
    random = np.random.default_rng(0)
    sample = inputs[::10].astype(np.float32)
    centre, spread_of = sample.mean(axis=0), sample.std(axis=0)
    spread_of[-_VECTOR_COLUMNS:] *= VECTOR_DAMPING
    scaled_targets = (targets - targets.mean(axis=0)) / targets.std(axis=0)
    shapes = [(inputs.shape[1], HIDDEN), HIDDEN, (HIDDEN, targets.shape[1]), targets.shape[1]]
    weights = [(random.normal(size=shape) / 10).astype(np.float32) for shape in shapes]
    network = Network(*weights)
    means, squares = ([np.zeros_like(array) for array in weights] for _ in range(2))
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    for number, rows in enumerate(batches):
        batch = (inputs[rows] - centre) / spread_of
        hidden = network.hidden(batch)
        errors = (network.outputs(hidden) - scaled_targets[rows]) / len(rows)
        blame = (errors @ network.second.T) * (hidden > 0)
        gradients = [batch.T @ blame, blame.sum(axis=0), hidden.T @ errors, errors.sum(axis=0)]
        rate = LEARNING_RATE * (1 - number / len(batches))
        for array, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= rate * mean / (np.sqrt(square) + 1e-6)
    return Network(
        first=network.first / spread_of[:, None],
        first_bias=network.first_bias - (centre / spread_of) @ network.first,
        second=network.second * targets.std(axis=0),
        second_bias=network.second_bias * targets.std(axis=0) + targets.mean(axis=0),
    )


def main(data: Path, flores: Path) -> None:
    inputs, targets = [], []
    for source, target in parallel_texts(data, flores):
        for rows, taught in examples(split(source), split(target)):
            inputs.append(rows.astype(np.float16))
            targets.append(taught.astype(np.float32))
    np.savez(NETWORK, **vars(train(np.concatenate(inputs), np.concatenate(targets))))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
