"""Rebuild the bundled subword table from LaBSE. It needs the 'neural' extra, and no WMT data."""

import numpy as np
from transformers import AutoTokenizer

from difficulty_metric.arrays import codepoints
from difficulty_metric.features import subwords
from difficulty_metric.features.encoder import ENCODER, encode

SPECIAL = 106
"""The vocabulary starts with this many marks that are not text."""
COMPONENTS = slice(8, 72)
"""The first principal components tell a subword's language, and the next ones its meaning."""
STEP = 0.335
"""The best width for 16 equal levels of a normal variable."""


def vectors(count):
    """Each subword encoded by itself, whitened, and packed at four bits a dimension."""
    starts = range(0, count, 20_000)
    states = np.concatenate(
        [
            np.concatenate(encode([(r,) for r in range(start, min(start + 20_000, count))]))
            for start in starts
        ]
    )
    sample = states[1000:300_000:6].astype(np.float32)
    variances, axes = np.linalg.eigh(np.cov(sample.T))
    whiten = (axes / np.sqrt(variances))[:, ::-1][:, COMPONENTS].astype(np.float32)
    reduced = np.concatenate(
        [(states[s : s + 20_000] - sample.mean(axis=0)) @ whiten for s in starts]
    )
    reduced /= np.sqrt((reduced**2).mean(axis=1, keepdims=True))
    levels = (np.floor(reduced / STEP).clip(-8, 7) + 8).astype(np.uint8)
    return levels[:, :32] << 4 | levels[:, 32:]


def index(vocabulary):
    """Sorted hashes and their ranks. Of two subwords with one hash, the commoner is kept."""
    hash_of_rank = {}
    for continued in (False, True):
        texts = {
            rank: token[2 * continued :]
            for token, rank in vocabulary.items()
            if rank >= SPECIAL
            and continued == (token.startswith("##") and len(token) > 2)
            and len(token) - 2 * continued <= subwords.LONGEST
        }
        codes, widths = codepoints(list(texts.values()))
        ends = np.cumsum(widths)
        hashes = subwords.prefix_hashes(codes, ends - widths, widths, continued)[ends - 1]
        hash_of_rank |= dict(zip(texts, hashes, strict=True))
    ranks = np.array(sorted(hash_of_rank), dtype=np.uint32)
    hashes, first = np.unique([hash_of_rank[rank] for rank in ranks], return_index=True)
    return hashes, ranks[first]


if __name__ == "__main__":
    vocabulary = AutoTokenizer.from_pretrained(ENCODER).get_vocab()
    tables = [*index(vocabulary), vectors(len(vocabulary))]
    for name, table in zip(("hashes", "ranks", "vectors"), tables, strict=True):
        np.save(subwords.FOLDER / f"{name}.npy", table)
