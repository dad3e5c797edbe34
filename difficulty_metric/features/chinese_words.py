"""Cut Chinese into the words that spaCy's pkuseg model finds, for many texts at once.

pkuseg looks up about seventy features for each character, and most of them recur. Here each
distinct one is looked up once. The weights, the search and the joining of known words are its own.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from difficulty_metric.arrays import Array, lengths, numbered, sorted_distinct

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CHARACTER_FEATURES = {
    "c.{}": [0],
    "c-1.{}": [-1],
    "c-2.{}": [-2],
    "c1.{}": [1],
    "c2.{}": [2],
    "c-1c.{}.{}": [-1, 0],
    "c-2c-1.{}.{}": [-2, -1],
    "cc1.{}.{}": [0, 1],
}
"""The model's names for features, and where the characters in them stand from the one judged."""
_WORD_SIZES = range(2, 7)
_NO_WORD = "**noWord"
_GAP = ["\n", "\n"]
"""No feature has these, so none reaches from one stretch of text into the next."""


def chinese_docs(tokenizer: Any, pieces: Sequence[str]) -> list["Doc"]:
    """What spaCy's Chinese tokenizer makes of each piece."""
    from spacy.tokens import Doc
    from spacy.util import get_words_and_spaces

    stretches = list(dict.fromkeys(stretch for piece in pieces for stretch in piece.split()))
    words_of = dict(zip(stretches, _cut(stretches, tokenizer.pkuseg_seg), strict=True))
    docs = []
    for piece in pieces:
        words = [word for stretch in piece.split() for word in words_of[stretch]]
        docs.append(Doc(tokenizer.vocab, *get_words_and_spaces(words, piece)))
    return docs


def _cut(stretches: list[str], segmenter: Any) -> list[list[str]]:
    """The words of each stretch, which has no white space."""
    from spacy_pkuseg.inference import getLogYY, run_viterbi

    model = segmenter.model
    characters: list[str] = []
    for stretch in stretches:
        characters += [*segmenter.feature_extractor.normalize_text(stretch), *_GAP]
    if not characters:
        return []
    scores = _character_scores(characters, segmenter) + _word_scores(characters, segmenter)
    # Every character has feature 0.
    bias, transitions = getLogYY([[0]], model.n_tag, model.n_feature * model.n_tag, model.w, 1.0)
    by_stretch = np.split(scores + bias, np.cumsum(lengths(stretches) + len(_GAP))[:-1])
    starts_word = np.array(["B" in segmenter.idx_to_tag[tag] for tag in range(model.n_tag)])

    cut = []
    for stretch, own_scores in zip(stretches, by_stretch, strict=True):
        _, tags = run_viterbi(own_scores[: len(stretch)], transitions)
        breaks = np.flatnonzero(starts_word[tags[1:]]) + 1
        words = [stretch[start:end] for start, end in pairwise([0, *breaks.tolist(), None])]
        cut.append(segmenter.postprocesser(words))
    return cut


def _character_scores(characters: list[str], segmenter: Any) -> Array:
    """For each character and tag, what it and its neighbours add."""
    names = list(dict.fromkeys(characters))
    numbers = numbered(characters)
    scores = np.zeros((len(characters), segmenter.n_tag))
    for feature, offsets in _CHARACTER_FEATURES.items():
        neighbours = [np.roll(numbers, -offset) for offset in offsets]
        scores += _weights(feature, neighbours, names, segmenter)
    return scores


def _word_scores(characters: list[str], segmenter: Any) -> Array:
    """The same for the known words that start or end at it, alone and with the words beside."""
    names, starting = _words_starting(characters, segmenter.feature_extractor.unigram)
    ending = np.array([np.roll(starting[row], size - 1) for row, size in enumerate(_WORD_SIZES)])
    # Each word that ends before a character is paired with each that starts at it.
    meeting = [np.roll(ending, 1, axis=1)[:, None], starting[None, :]]

    scores: Array = _weights("w1.{}", [starting], names, segmenter).sum(axis=0)
    scores += _weights("w-1.{}", [ending], names, segmenter).sum(axis=0)
    scores += _weights("ww.l.{}*{}", meeting, names, segmenter).sum(axis=(0, 1))
    for_previous = _weights("ww.r.{}*{}", meeting, names, segmenter).sum(axis=(0, 1))
    scores += np.roll(for_previous, -1, axis=0)
    return scores


def _words_starting(characters: list[str], known: set[str]) -> tuple[list[str], Array]:
    """The known words that occur, and for each size and place the number of the one there."""
    text = "".join(characters)  # pkuseg spells a digit as "**Num", so places need offsets.
    offsets = [0, *np.cumsum(lengths(characters)).tolist()]
    numbers = {_NO_WORD: 0}
    starting = np.zeros((len(_WORD_SIZES), len(characters)), dtype=np.int64)
    for row, size in enumerate(_WORD_SIZES):
        for place, (start, end) in enumerate(zip(offsets, offsets[size:], strict=False)):
            if (word := text[start:end]) in known:
                starting[row, place] = numbers.setdefault(word, len(numbers))
    return list(numbers), starting


def _weights(feature: str, parts: list[Array], names: list[str], segmenter: Any) -> Array:
    """Each tag's weight for the feature, whose blanks are filled with the names so numbered."""
    shape = [len(names)] * len(parts)
    codes = np.ravel_multi_index(parts, shape)
    distinct = sorted_distinct(codes)
    fillings = np.array(names, dtype=object)[np.array(np.unravel_index(distinct, shape))]
    find = segmenter.feature_extractor.feature_to_idx.get
    rows = np.array([find(name, -1) for name in map(feature.format, *fillings)])
    table = segmenter.model.w.reshape(-1, segmenter.n_tag)[rows] * (rows >= 0)[:, None]
    weights: Array = table.take(np.searchsorted(distinct, codes), axis=0)
    return weights
