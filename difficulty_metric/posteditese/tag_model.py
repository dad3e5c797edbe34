"""N-gram models over universal tags, with interpolated Witten-Bell smoothing, kept as counts."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from difficulty_metric.arrays import Array, owners, positions
from difficulty_metric.errors import InputError
from difficulty_metric.features.tags import UNIVERSAL, Tokens, tag_texts
from difficulty_metric.inputs.checks.excerpts import excerpt
from difficulty_metric.inputs.checks.marks import check_no_marks
from difficulty_metric.inputs.checks.stated_pair import check_language
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.segments import as_segments
from difficulty_metric.languages import parse_language
from difficulty_metric.storage import DATA, StrPath, digest, write_whole

BUNDLED = DATA / "tags"
FORMAT = 1
ORDER = 3
"""The order with the lowest held-out perplexity in each bundled language."""
MAX_ORDER = 8
_SYMBOLS = (*UNIVERSAL, "</s>", "<s>")
_END, _START, _BASE = len(UNIVERSAL), len(UNIVERSAL) + 1, len(_SYMBOLS)
_MAX_LINE = 100_000_000


@dataclass(frozen=True, eq=False)
class TagModel:
    """Counts of a language's tag n-grams. An n-gram is a number with a digit for each tag."""

    language: str
    order: int
    ngrams: Array = field(repr=False)
    counts: Array = field(repr=False)
    fitted_on: str = ""

    @classmethod
    def of_tags(cls, tags: Tokens, language: str, order: int, fitted_on: str = "") -> "TagModel":
        """The model of a tagged text. Empty segments are left out."""
        ngrams = _ngrams(Tokens(tags.numbers, tags.sizes[tags.sizes > 0]), order)
        return cls(language, order, *np.unique(ngrams, return_counts=True), fitted_on)

    @cached_property
    def key(self) -> str:
        """A short hash of the counts, for signatures."""
        return digest(str((self.order, self.ngrams.tolist(), self.counts.tolist())))[:8]

    def surprisal(self, tags: Tokens) -> Array:
        """For each segment, -Σ log P over its tags and its end.

        P(t | h) = (c(h t) + T(h) P(t | h')) / (c(h) + T(h)), where T(h) is the number of distinct
        tags seen after h, and h' is h less its first tag. An unseen h falls back to h'.
        Single tags have add-one counts, so that no probability is 0.
        """
        ngrams, places = np.unique(_ngrams(tags, self.order), return_inverse=True)
        singles = np.bincount(self.ngrams % _BASE, self.counts, _END + 1) + 1
        chances = singles[ngrams % _BASE] / singles.sum()
        for order in range(2, self.order + 1):
            seen, counts = _merged(self.ngrams % _BASE**order, self.counts)
            wanted = ngrams % _BASE**order
            after = _lookup(*_merged(seen // _BASE, counts), wanted // _BASE)
            kinds = _lookup(*_merged(seen // _BASE, np.ones(len(seen))), wanted // _BASE)
            smoothed = _lookup(seen, counts, wanted) + kinds * chances
            chances = np.where(after > 0, smoothed / np.maximum(after + kinds, 1), chances)
        return np.bincount(owners(tags.sizes + 1), -np.log(chances)[places])

    def save(self, path: StrPath) -> None:
        """Write the model as JSON, compressed if the name ends in .gz."""
        digits = self.ngrams[:, None] // _BASE ** np.arange(self.order)[::-1] % _BASE
        names = (" ".join(_SYMBOLS[digit] for digit in row) for row in digits.tolist())
        data = {"format": FORMAT, "language": self.language, "order": self.order}
        data |= {"fitted_on": self.fitted_on, "key": self.key}
        data["counts"] = dict(zip(names, self.counts.tolist(), strict=True))
        content = json.dumps(data, indent=0).encode()
        zipped = str(path).lower().endswith(".gz")
        write_whole(path, gzip.compress(content, mtime=0) if zipped else content)


def fit_tag_model(
    text: Sequence[str], language: str, order: int = ORDER, fitted_on: str = ""
) -> TagModel:
    """A model of a text that was written in the language, not translated into it."""
    if not isinstance(order, int) or not 1 <= order <= MAX_ORDER:
        raise InputError(f"The order must be from 1 to {MAX_ORDER}, not {order!r}.")
    language = parse_language(language)
    segments = as_segments(text, "The text")
    lines = excerpt(segments)
    check_no_marks(lines, fitted_on or "the text")
    check_language(lines, fitted_on or "the text", language)
    (tagged,) = tag_texts([segments], language)
    if not tagged.tags.sizes.any():
        raise InputError(f"{fitted_on or 'The text'} has no words to fit a tag model on.")
    return TagModel.of_tags(tagged.tags, language, order, fitted_on)


def load_tag_model(path: StrPath) -> TagModel:
    """A model that `TagModel.save` wrote."""
    content, version = "\n".join(InputFile(path).lines_up_to(_MAX_LINE)), None
    try:
        data = json.loads(content)
        if (version := data["format"]) == FORMAT and (model := _parsed(data)).key == data["key"]:
            return model
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        pass
    newer = isinstance(version, int) and version > FORMAT
    raise InputError(
        f"{path} is a tag model of format {version}, but this version reads format {FORMAT}. "
        "Upgrade difficulty-metric."
        if newer
        else f"{path} is damaged, or not a tag model of format {FORMAT}. "
        "Fit it again with 'difficulty-metric tagmodel'."
    )


@cache
def bundled_model(language: str) -> TagModel | None:
    """The language's bundled model, if it has one."""
    path = BUNDLED / f"{language}.json.gz"
    return load_tag_model(path) if path.exists() else None


def _parsed(data: dict[str, Any]) -> TagModel:
    order = range(MAX_ORDER + 1).index(data["order"])
    digits = np.array([list(map(_SYMBOLS.index, name.split())) for name in data["counts"]])
    ngrams = digits.astype(np.int64) @ _BASE ** np.arange(order)[::-1]
    counts, rank = np.array(list(data["counts"].values()), dtype=np.int64), np.argsort(ngrams)
    return TagModel(data["language"], order, ngrams[rank], counts[rank], data["fitted_on"])


def _ngrams(tags: Tokens, order: int) -> Array:
    """The n-gram that ends at each tag and at each segment's end, padded with start marks."""
    events = np.insert(tags.numbers, np.cumsum(tags.sizes), _END)
    place, ngrams = positions(tags.sizes + 1), np.zeros(len(events), dtype=np.int64)
    for back in range(order):
        ngrams += np.where(place >= back, np.roll(events, back), _START) * _BASE**back
    return ngrams


def _merged(keys: Array, values: Array) -> tuple[Array, Array]:
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places, values)


def _lookup(keys: Array, values: Array, wanted: Array) -> Array:
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], 0)
