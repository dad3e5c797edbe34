"""Features of a source and its reference that need no model and no download."""

import numpy as np

from difficulty_metric.arrays import Array, sorted_distinct, unit
from difficulty_metric.features.alignment import align, in_context, literalness
from difficulty_metric.features.closeness import closeness
from difficulty_metric.features.feature import LENGTH, Features, Use, features_of
from difficulty_metric.features.subwords import DIGIT, PUNCTUATION, SYMBOL, UPPER, Subwords, split
from difficulty_metric.inputs.segments import Text

DAMPING_SUBWORDS = 8
"""A segment this long has its shares halved for heads that judge single segments, as "HOW???" is
not hard for being all capitals and punctuation. Test-set means weigh such segments little."""
LENGTH_BENDS = (6, 14, 29, 60)
"""Subwords at which the effect of length may change: a phrase, a short and a long sentence, and a
paragraph."""

_COMMA, _FULL_STOP, _LAST_ASCII, _FIRST_CJK = 117, 119, 200, 2700
"""Ranks in the vocabulary, which begins with single characters in Unicode's order."""
_RANK_BITS = 20
_STYLE = (
    *("log", "inverse", "rarity", "continued"),
    *("capital", "number", "mark", "symbol", "comma", "full_stop"),
)


def surface_features(source: Text, reference: Text | None) -> Features:
    """The source's length and topic, each side's vocabulary and form, and literalness."""
    return subword_features(split(source), split(reference) if reference else None, estimates=True)


def subword_features(source: Subwords, reference: Subwords | None, estimates: bool) -> Features:
    """Of texts that are already split. With `estimates`, also of LaBSE's links in context."""
    damping = _damping(source)
    features = features_of(LENGTH, Use.ALWAYS, {"damping": damping})
    for aspect, values in (("vocabulary", _vocabulary(source)), ("form", _form(source))):
        damped = {key: column * damping for key, column in values.items()}
        features |= features_of(aspect, Use.WITH_REFERENCE, values, "source_")
        features |= features_of(aspect, Use.SOURCE_ALONE, damped, "alone_")
    features |= features_of(LENGTH, Use.ALWAYS, _length(source), "source_")
    features |= meaning("source_topic", source.pool(source.vectors), source)
    shown = {"subwords": source.sizes, "rare_share": source.mean(source.rarity > 0.8)}
    features |= features_of("shown", Use.SHOWN, shown)
    if reference is not None:
        features |= _reference_features(source, reference, estimates)
    return features


def meaning(label: str, mean_vectors: Array, source: Subwords) -> Features:
    """The direction of each source segment's mean vector, damped for short segments."""
    damped = unit(mean_vectors) * _damping(source)[:, None].astype(np.float32)
    return features_of("meaning", Use.SOURCE_ALONE, {label: damped})


def literalness_features(values: dict[str, Array], prefix: str = "") -> Features:
    """What stays unmatched tells a test set's topic, which a head would take for its difficulty."""
    retired = {name: column for name, column in values.items() if name.endswith("_unmatched")}
    features = features_of("literalness", Use.WITH_REFERENCE, values, prefix)
    return features | features_of("literalness", Use.RETIRED, retired, prefix)


def style(source: Subwords) -> Array:
    """A row for each segment, of the plainest measures. Calibrations depend on their order."""
    measures = _length(source) | _vocabulary(source) | _form(source)
    return np.column_stack([measures[name] for name in _STYLE])


def _reference_features(source: Subwords, reference: Subwords, estimates: bool) -> Features:
    sides = source, in_context(source), reference, in_context(reference)
    links = align(*sides)
    alignment = literalness(*sides, *links)
    if estimates:
        estimated = closeness(source, reference, *links)
        alignment |= {f"estimated_{name}": values for name, values in estimated.items()}
    length_gap = np.log((reference.sizes + 1) / (source.sizes + 1)).clip(-1, 1)
    alignment["length_gap"] = np.abs(length_gap)
    alignment["length_gap_squared"] = length_gap**2
    return (
        features_of("vocabulary", Use.WITH_REFERENCE, _vocabulary(reference), "reference_")
        | features_of("form", Use.WITH_REFERENCE, _form(reference), "reference_")
        | literalness_features(alignment)
    )


def _damping(source: Subwords) -> Array:
    return source.sizes / (source.sizes + DAMPING_SUBWORDS)


def _vocabulary(text: Subwords) -> dict[str, Array]:
    starts_word = ~text.continued & (text.kinds < PUNCTUATION)
    distinct = sorted_distinct(text.segments << _RANK_BITS | text.ranks)
    distinct_counts = np.bincount(distinct >> _RANK_BITS, minlength=len(text.sizes))
    return {
        "subword_width": np.log1p(text.rate(text.widths)),
        "word_starts": np.log(0.1 + text.rate(starts_word)),
        "short": text.mean(text.widths <= 3),
        "continued": text.mean(text.continued),
        "continued_count": text.rate(text.continued),
        "rarity": text.mean(text.rarity),
        "rarity_count": text.rate(text.rarity),
        **{f"rarity_over_{k}": text.mean(text.rarity > k / 100) for k in (30, 55, 80)},
        "distinct": np.maximum(distinct_counts / np.maximum(text.sizes, 1), 0.5),
    }


def _form(text: Subwords) -> dict[str, Array]:
    is_mark = text.kinds == PUNCTUATION
    form = {
        "comma": text.rate(text.ranks == _COMMA),
        "full_stop": text.rate(text.ranks == _FULL_STOP),
        "typographic": text.rate(is_mark & (text.ranks > _LAST_ASCII) & (text.ranks < _FIRST_CJK)),
    }
    kinds = {"capital": UPPER, "number": DIGIT, "mark": PUNCTUATION, "symbol": SYMBOL}
    for name, kind in kinds.items():
        form[name] = text.mean(text.kinds == kind)
        form[f"{name}_count"] = text.rate(text.kinds == kind)
    return form


def _length(source: Subwords) -> dict[str, Array]:
    length = {"log": source.log_size, "inverse": 1 / (source.sizes + 3)}
    for bend in LENGTH_BENDS:
        length[f"log_over_{bend}"] = np.maximum(source.log_size - np.log1p(bend), 0)
    return length
