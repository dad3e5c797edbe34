"""Run a spaCy pipeline's encoder once for each distinct context, and not once for each token.

Translations of one source share most of their phrases. Each layer of the encoder sees a token and
its two neighbours, so equal neighbourhoods give equal vectors, and spaCy's result is unchanged.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from difficulty_metric.arrays import Array, distinct_rows, lengths, owners

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_WORD: list[int | str] = ["ORTH", "NORM", "SPACY"]
_FOLLOW_FROM_WORD = {*_WORD, "LOWER", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE"}


def can_share_contexts(pipeline: "Language") -> bool:
    """Whether the pipeline starts with the kind of encoder that `encode` knows."""
    if pipeline.pipe_names[0] != "tok2vec":
        return False
    model = pipeline.config["components"]["tok2vec"]["model"]
    embed, encoder = model.get("embed", {}), model.get("encode", {})
    return (
        embed.get("@architectures") == "spacy.MultiHashEmbed.v2"
        and set(embed["attrs"]) <= _FOLLOW_FROM_WORD
        and encoder.get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
        and encoder["window_size"] == 1
    )


def encode(docs: Sequence["Doc"], model: Any) -> None:
    """Give each doc its `tensor`, as the pipeline's tok2vec with this model would."""
    from spacy.tokens import Doc

    words, word_of_token = distinct_rows(np.vstack([doc.to_array(_WORD) for doc in docs]))
    vocabulary = docs[0].vocab
    spellings = [vocabulary.strings[orth] for orth in words[:, 0].tolist()]
    each_word_once = Doc(vocabulary, spellings, words[:, 2].astype(bool).tolist())
    norms: Any = words[:, 1:2]
    each_word_once.from_array(["NORM"], norms)
    (embeddings,) = model.get_ref("embed").predict([each_word_once])

    # As in spaCy, rows of zeros lie between the docs, so that none sees another.
    encoder = model.get_ref("encode")
    gap = encoder.attrs["pad"]
    sizes = lengths(docs)  # type: ignore[arg-type]
    places = np.arange(sizes.sum()) + gap * (owners(sizes) + 1)
    rows = np.zeros(places[-1] + gap + 1, dtype=np.int64)
    rows[places] = word_of_token + 1
    vectors = np.vstack([np.zeros_like(embeddings[:1]), embeddings])
    for layer in encoder.layers[0].layers:
        vectors, rows = _through_layer(layer, vectors, rows)

    tensors = np.split(vectors[rows[places]], np.cumsum(sizes)[:-1])
    for doc, tensor in zip(docs, tensors, strict=True):
        doc.tensor = tensor


def _through_layer(layer: Any, vectors: Array, rows: Array) -> tuple[Array, Array]:
    """One residual layer. Before and after it, the vector at each place is `vectors[rows]`."""
    neighbourhoods = np.column_stack([np.roll(rows, 1), rows, np.roll(rows, -1)])
    contexts, context_of_place = distinct_rows(neighbourhoods)
    _widening, network = layer.layers[0].layers
    change = network.predict(vectors[contexts].reshape(len(contexts), -1))
    return vectors[contexts[:, 1]] + change, context_of_place
