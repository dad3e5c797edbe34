"""Features of a source and its reference that need no model and no download."""

import numpy as np

from difficulty_metric.arrays import Array, unit
from difficulty_metric.features.alignment import in_context, literalness
from difficulty_metric.features.subwords import DIGIT, PUNCTUATION, SYMBOL, UPPER, Subwords

Features = dict[str, Array]
"""A value or a vector for each segment, by a name of the form 'aspect.feature'."""

_COMMA, _FULL_STOP, _LAST_ASCII, _FIRST_CJK = 117, 119, 200, 2700
"""Ranks in the vocabulary, which begins with single characters in Unicode's order."""


def prefixed(prefix: str, features: Features) -> Features:
    """The features with `prefix` before each name."""
    return {prefix + name: values for name, values in features.items()}


def surface_features(source: Subwords, reference: Subwords | None) -> Features:
    """The source's length and topic, each side's vocabulary and form, and literalness."""
    features = _one_side("source", source) | _length(source)
    features["meaning.source_topic"] = source.pool(source.vectors)
    if reference is None:
        return features
    gap = np.log((reference.sizes + 1) / (source.sizes + 1)).clip(-1, 1)
    aligned = literalness(source, in_context(source), reference, in_context(reference))
    aligned |= {"length_gap": np.abs(gap), "length_gap_squared": gap**2}
    return features | _one_side("reference", reference) | prefixed("literalness.", aligned)


def _one_side(side: str, text: Subwords) -> Features:
    mark = text.kinds == PUNCTUATION
    distinct = np.unique(text.segments << 20 | text.ranks, return_counts=True)[0]
    vocabulary = {
        "subword_width": np.log1p(text.rate(text.widths)),
        "word_starts": np.log(0.1 + text.rate(~text.continued & (text.kinds < PUNCTUATION))),
        "short": text.mean(text.widths <= 3),
        "continued": text.mean(text.continued),
        "continued_count": text.rate(text.continued),
        "rarity": text.mean(text.rarity),
        "rarity_count": text.rate(text.rarity),
        **{f"rarity_over_{k}": text.mean(text.rarity > k / 100) for k in (30, 55, 80)},
        "distinct": np.maximum(
            np.bincount(distinct >> 20, minlength=len(text.sizes)) / np.maximum(text.sizes, 1), 0.5
        ),
    }
    form = {
        "comma": text.rate(text.ranks == _COMMA),
        "full_stop": text.rate(text.ranks == _FULL_STOP),
        "typographic": text.rate(mark & (text.ranks > _LAST_ASCII) & (text.ranks < _FIRST_CJK)),
    }
    kinds = {"capital": UPPER, "number": DIGIT, "mark": PUNCTUATION, "symbol": SYMBOL}
    for name, kind in kinds.items():
        form[name] = text.mean(text.kinds == kind)
        form[f"{name}_count"] = text.rate(text.kinds == kind)
    return prefixed(f"vocabulary.{side}_", vocabulary) | prefixed(f"form.{side}_", form)


def _length(source: Subwords) -> Features:
    size = source.log_size
    bends = {f"log_over_{n}": np.maximum(size - np.log1p(n), 0) for n in (6, 14, 29, 60)}
    return prefixed("length.source_", {"log": size, "inverse": 1 / (source.sizes + 3)} | bends)


def with_source_alone(features: Features, source: Subwords) -> Features:
    """The features, with the source's own damped for short segments, under the name 'alone_'.

    Heads without a reference judge single segments, and "HOW???" is not hard for being all
    capitals and punctuation. Test-set means weigh such segments little, and use the plain ones.
    """
    damping = source.sizes / (source.sizes + 8)
    found = {"length.damping": damping}
    for name, values in features.items():
        aspect, _, rest = name.partition(".")
        if aspect == "meaning":
            found[name] = unit(values) * damping[:, None].astype(np.float32)
        else:
            found[name] = values
        if aspect in ("vocabulary", "form") and rest.startswith("source_"):
            found[f"{aspect}.alone_{rest.removeprefix('source_')}"] = values * damping
    shown = {"subwords": source.sizes, "rare_share": source.mean(source.rarity > 0.8)}
    return found | prefixed("shown.", shown)
