"""Words and universal part-of-speech tags, from the language's spaCy pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from difficulty_metric.arrays import Array, lengths, numbered, owners
from difficulty_metric.features.annotating import by_distinct_segment
from difficulty_metric.features.pipelines import VERSION, split_pieces
from difficulty_metric.features.tagger import tag_pieces
from difficulty_metric.storage import digest, load_cached, save_cached

UNIVERSAL = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
_NUMBERS = {tag: number for number, tag in enumerate(UNIVERSAL)}
_SECONDS_A_BYTE = 4e-6


@dataclass(frozen=True)
class Tokens:
    """A text as one flat array of token numbers, and how many tokens each segment has."""

    numbers: Array
    sizes: Array

    @classmethod
    def of_words(cls, rows: Sequence[Any]) -> "Tokens":
        """Words, numbered in order of first appearance."""
        return cls(numbered(list(chain.from_iterable(rows))), lengths(rows))

    @classmethod
    def of_tags(cls, rows: Sequence[Sequence[str]]) -> "Tokens":
        """Tags, numbered by their place in `UNIVERSAL`. Any other tag counts as X."""
        flat = (_NUMBERS.get(tag, _NUMBERS["X"]) for tag in chain.from_iterable(rows))
        return cls(np.fromiter(flat, dtype=np.int64), lengths(rows))

    def sums(self, values: Array) -> Array:
        """For each segment, the sum of a value per token."""
        return np.bincount(owners(self.sizes), values, len(self.sizes))


@dataclass(frozen=True)
class Tagged:
    """A text's words, as its pipeline divides them, and their tags."""

    words: Tokens
    tags: Tokens


def tag_texts(texts: Sequence[Sequence[str]], language: str) -> list[Tagged]:
    """Each text tagged. Texts are cached, and a segment that several share is tagged once."""
    keys = [digest(language, VERSION, text) for text in texts]
    tables = {key: load_cached("tags", key) for key in keys}
    missing = {key: text for key, text in zip(keys, texts, strict=True) if tables[key] is None}
    # Translations of one segment go side by side, where the tagger shares its work on them.
    by_line = chain.from_iterable(zip_longest(*missing.values(), fillvalue=""))
    tag = partial(_tag, language)
    tagged = by_distinct_segment(tag, by_line, language, _SECONDS_A_BYTE, "tagging")
    for key, text in missing.items():
        words = Tokens.of_words([tagged[segment][0].tolist() for segment in text])
        tags = np.frombuffer(b"".join(tagged[segment][1] for segment in text), dtype=np.uint8)
        tables[key] = table = np.array([owners(words.sizes), words.numbers, tags], dtype=np.int32)
        save_cached("tags", key, table)
    return [_unpacked(np.asarray(tables[k]), len(t)) for k, t in zip(keys, texts, strict=True)]


def _unpacked(table: Array, segments: int) -> Tagged:
    lines, words, tags = table.astype(np.int64)
    sizes = np.bincount(lines, minlength=segments)
    return Tagged(Tokens(words, sizes), Tokens(tags, sizes))


def _tag(language: str, segments: Sequence[str]) -> list[tuple[Array, bytes]]:
    """For each segment, spaCy's hash of each word and the number of each tag."""
    pieces = list(map(split_pieces, segments))
    piece_of_word, words = tag_pieces(list(chain.from_iterable(pieces)), language)

    from spacy.parts_of_speech import NAMES  # Only now, as loading a pipeline imports spaCy faster.

    ends = np.searchsorted(piece_of_word, np.cumsum(lengths(pieces)))
    numbers = {pos: _NUMBERS.get(name, _NUMBERS["X"]) for pos, name in NAMES.items()}
    return [
        (own[:, 0], bytes(numbers[pos] for pos in own[:, 1].tolist()))
        for own in np.split(words, ends[:-1])
    ]
