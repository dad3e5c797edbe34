"""Lexical variety: the type-token ratio at equal text size, and MTLD."""

from collections.abc import Callable, Sequence

import numpy as np
import regex

from difficulty_metric.arrays import Array, owners, sorted_distinct
from difficulty_metric.features.tags import Tokens
from difficulty_metric.jackknife import MIN_GROUPS, ratio, totals

_TOKEN = regex.compile(r"\w+(?:-\w+|(?<=\d)[.,]\d\w*)*|(?!(?<=\w)['’]\w)(?=\S)\X")
_MTLD_THRESHOLD = 0.72
_MIN_FACTORS = 20


def split_words(segments: Sequence[str]) -> Tokens:
    """Words and punctuation marks, for a language that is written with spaces.

    A hyphen stays inside its word. An apostrophe inside a word divides it, and is not a token.
    """
    return Tokens.of_words([_TOKEN.findall(segment) for segment in segments])


def type_token_ratio(words: Tokens, size: int, groups: Array) -> Array:
    """Replicates of the mean types / tokens in segments drawn with replacement up to `size` tokens.

    That takes m = size / mean segment length draws. A type that is in a share p of the segments
    turns up with the chance 1 - (1 - p)^m, so the mean is Σ (1 - (1 - p)^m) / size, with no
    resampling. A last, partial draw counts by its fraction.
    """

    def chances(counts: Array, segments: float, tokens: float) -> Array:
        shares = counts / segments
        draws, part = divmod(size * segments / tokens, 1)
        chance: Array = 1 - (1 - shares) ** draws * (1 - part * shares)
        return chance

    return _expected_types(words, groups, chances) / size


def rarefied_type_token_ratio(words: Tokens, size: int, groups: Array) -> Array:
    """The same without replacement, which does not favour a text for being longer.

    Each segment is kept with the chance f = size / tokens, so a type that is in c segments turns
    up with the chance 1 - (1 - f)^c. Replicates can have f a little above 1, where the formula
    extrapolates (Good and Toulmin); from f = 2 on it diverges.
    """

    def chances(counts: Array, segments: float, tokens: float) -> Array:
        return 1 - (1 - size / tokens) ** counts if size < 2 * tokens else counts * np.nan

    return _expected_types(words, groups, chances) / size


def _expected_types(
    words: Tokens, groups: Array, chances: Callable[[Array, float, float], Array]
) -> Array:
    """Replicates of Σ chances(how many segments have each type, segments, tokens)."""
    types = int(words.numbers.max(initial=0)) + 1
    keys = sorted_distinct(owners(words.sizes) * types + words.numbers)
    lines, present = np.divmod(keys, types)
    everywhere, group = np.bincount(present, minlength=types), groups[lines]
    segments, tokens = totals(np.ones(len(groups)), groups), totals(words.sizes, groups)
    replicates = np.full(len(segments), np.nan)
    for row in np.flatnonzero(tokens):
        counts = everywhere - np.bincount(present[group == row - 1], minlength=types)
        types_by_count = np.bincount(counts)
        distinct = np.flatnonzero(types_by_count)
        replicates[row] = types_by_count[distinct] @ chances(distinct, segments[row], tokens[row])
    return replicates


def mtld(words: Tokens, groups: Array) -> Array:
    """Replicates of MTLD: tokens / factors, averaged over reading forwards and backwards.

    A factor is a run of tokens that ends when its type-token ratio falls to 0.72. The last,
    unfinished run counts as (1 - its ratio) / (1 - 0.72) factors. Factors straddle groups, which
    hides variation, so the groups are merged into ten, and under 20 factors give no interval.
    """
    forwards, backwards = _factors(words.numbers), _factors(words.numbers[::-1])[::-1]
    groups = groups * min(MIN_GROUPS, groups.max() + 1) // (groups.max() + 1)
    both = [ratio(words.sizes, words.sums(shares), groups) for shares in (forwards, backwards)]
    replicates: Array = np.mean(both, axis=0)
    if forwards.sum() < _MIN_FACTORS:
        replicates[1:] = np.nan
    return replicates


def _factors(numbers: Array) -> Array:
    """Each token's equal share of the factor that it is in."""
    runs = []
    start = repeats = 0
    for place, previous in enumerate(_previous_places(numbers).tolist()):
        if previous >= start:  # Only a type that the run has had lowers its ratio.
            repeats += 1
            run = place + 1 - start
            if run - repeats <= _MTLD_THRESHOLD * run:
                runs.append(run)
                start, repeats = place + 1, 0
    rest = len(numbers) - start
    last = repeats / rest / (1 - _MTLD_THRESHOLD) / rest if rest else 0.0
    return np.repeat([*(1 / size for size in runs), last], [*runs, rest])


def _previous_places(numbers: Array) -> Array:
    """Where each token's type last stood before it, or -1.

    >>> _previous_places(np.array([7, 3, 7, 7])).tolist()
    [-1, -1, 0, 2]
    """
    count = len(numbers)
    types, places = np.divmod(np.sort(numbers * count + np.arange(count)), count)
    is_repeat = types[1:] == types[:-1]
    previous = np.full(count, -1)
    previous[places[1:][is_repeat]] = places[:-1][is_repeat]
    return previous
