"""A spaCy pipeline's words and parts of speech, without repeating work on repeated wording."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from difficulty_metric.arrays import Array, distinct_rows, lengths, owners
from difficulty_metric.features.annotating import annotate
from difficulty_metric.features.pipelines import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

_RULES = "attribute_ruler"
_RULES_MAY_READ = {"LOWER", "IS_SPACE", "TAG", "POS", "DEP"}


def tag_pieces(pieces: Sequence[str], language: str) -> tuple[Array, Array]:
    """For each word but spaces, its piece, and spaCy's numbers for it and its part of speech."""
    pipeline = load_pipeline(language, parser=False)
    has_rules_by_word = _has_rules_by_word(language)
    docs = annotate(pipeline, pieces, skipped=[_RULES] if has_rules_by_word else [])
    sizes = lengths(docs)  # type: ignore[arg-type]
    if not sizes.any():
        return np.zeros(0, dtype=np.int64), np.zeros((0, 2), dtype=np.uint64)

    tokens = np.vstack([doc.to_array(["ORTH", "TAG", "POS", "IS_SPACE"]) for doc in docs])
    if has_rules_by_word:
        tokens[:, 2] = _apply_rules(tokens[:, :3], pipeline)
    is_word = tokens[:, 3] == 0
    return owners(sizes)[is_word], tokens[is_word][:, [0, 2]]


@cache
def _has_rules_by_word(language: str) -> bool:
    """Whether the pipeline ends with rules that find a part of speech from the one word alone."""
    pipeline = load_pipeline(language, parser=False)
    if pipeline.pipe_names[-1] != _RULES:
        return False
    rules: Any = pipeline.get_pipe(_RULES)
    on_speech = [rule for rule in rules.patterns if "POS" in rule["attrs"]]
    return all(_ignores_context(pattern) for rule in on_speech for pattern in rule["patterns"])


def _ignores_context(pattern: Sequence[dict[str, Any]]) -> bool:
    """A pattern that asks for a dependency label never matches here, as nothing is parsed."""
    labels = [token.get("DEP") for token in pattern]
    if any(isinstance(label, str) and label for label in labels):
        return True
    return len(pattern) == 1 and set(pattern[0]) <= _RULES_MAY_READ


def _apply_rules(tokens: Array, pipeline: "Language") -> Array:
    """Each token's final part of speech, from rows of word, tag and part of speech."""
    from spacy.tokens import Doc

    distinct, numbers = distinct_rows(tokens)
    words = [pipeline.vocab.strings[orth] for orth in distinct[:, 0].tolist()]
    tags: Any = distinct[:, 1:]
    each_once = Doc(pipeline.vocab, words).from_array(["TAG", "POS"], tags)
    parts_of_speech: Array = pipeline.get_pipe(_RULES)(each_once).to_array("POS")[numbers]
    return parts_of_speech
