"""The tokens that sacreBLEU's tokenizers find, with each distinct word tokenized only once.

No rule of the 13a and zh tokenizers looks past a space, so they can go word by word.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache, partial
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from difficulty_metric.arrays import by_character, codepoints, lengths, owners, positions
from difficulty_metric.inputs.segments import Text
from difficulty_metric.scoring.ngrams import Tokens

_SPACE, _CHINESE, _OTHER = range(3)


class Vocabulary:
    """Gives each distinct word a number, and keeps it between calls."""

    def __init__(self) -> None:
        self.numbers: dict[Any, int] = defaultdict(count().__next__)

    def __call__(self, rows: Sequence[Sequence[Hashable]]) -> Tokens:
        flat = map(self.numbers.__getitem__, chain.from_iterable(rows))
        return np.fromiter(flat, dtype=np.int64), lengths(rows)


class _Whole(NamedTuple):
    """A segment that must be tokenized at once, and so stands as one word."""

    segment: str


def _kind_of_character(tokenizer: Any, code: int) -> int:
    if chr(code).isspace():
        return _SPACE
    return _CHINESE if tokenizer._is_chinese_char(chr(code)) else _OTHER


def _has_outer_stop(segment: str) -> bool:
    """Unlike 13a, zh puts no space around a segment, so a stop at either end is special."""
    text = segment.strip()
    return text.startswith((".", ",")) or text.endswith((".", ","))


class BleuTokens:
    """From segments to the numbers of their tokens, under one BLEU's settings."""

    def __init__(self, bleu: Any) -> None:
        self._bleu = bleu
        self._kind = cache(partial(_kind_of_character, bleu.tokenizer))
        self._words = Vocabulary()
        numbers = self._words.numbers
        self._number_of_character = cache(lambda code: numbers[chr(code)])
        self._tokens = Vocabulary()
        self._tokens_of_words = self._tokens([])

    def __call__(self, segments: Text) -> Tokens:
        signature = self._bleu.tokenizer_signature
        if signature == "13a":
            words, word_counts = self._words(list(map(self._words_13a, segments)))
        elif signature == "zh" and not self._bleu.lowercase:
            words, word_counts = self._words_zh(segments)
        else:
            return self._tokens(list(map(self._tokenized, segments)))
        self._tokenize_new_words()
        tokens, sizes = self._tokens_of_words
        starts = np.cumsum(sizes) - sizes
        widths = sizes[words]
        token_counts = np.bincount(owners(word_counts), widths, len(segments)).astype(np.int64)
        return tokens[np.repeat(starts[words], widths) + positions(widths)], token_counts

    def _words_13a(self, segment: str) -> Sequence[Hashable]:
        return [_Whole(segment)] if "\n" in segment else segment.split()

    def _words_zh(self, segments: Text) -> Tokens:
        """Each Chinese character is a word, and so is each run of other characters."""
        whole_lines = [line for line, segment in enumerate(segments) if _has_outer_stop(segment)]
        spaced = [f"{segment} " for segment in segments]
        for line in whole_lines:
            spaced[line] = "placeholder "
        codes, sizes = codepoints(spaced)
        kinds = by_character(self._kind, codes)
        is_other = kinds == _OTHER
        starts = np.flatnonzero((kinds == _CHINESE) | (is_other & ~np.roll(is_other, 1)))
        others = np.where(is_other, codes, ord(" ")).astype("<u4").tobytes()

        numbers = self._words.numbers
        words = np.empty(len(starts), dtype=np.int64)
        is_run = is_other[starts]
        words[is_run], _ = self._words([others.decode("utf-32-le", "surrogatepass").split()])
        words[~is_run] = by_character(self._number_of_character, codes[starts[~is_run]])
        counts = np.bincount(owners(sizes)[starts], minlength=len(segments))
        last_words = np.cumsum(counts) - 1
        words[last_words[whole_lines]] = [numbers[_Whole(segments[line])] for line in whole_lines]
        return words, counts

    def _tokenize_new_words(self) -> None:
        tokens, sizes = self._tokens_of_words
        words = list(islice(self._words.numbers, len(sizes), None))
        rows = {word: self._tokenized(word.segment) for word in words if isinstance(word, _Whole)}
        rows |= self._tokenized_together([word for word in words if self._needs_rules(word)])
        new_tokens, new_sizes = self._tokens([rows.get(word, (word,)) for word in words])
        self._tokens_of_words = np.append(tokens, new_tokens), np.append(sizes, new_sizes)

    def _needs_rules(self, word: Hashable) -> bool:
        return isinstance(word, str) and (self._bleu.lowercase or not word.isalnum())

    def _tokenized_together(self, words: list[str]) -> dict[Any, list[str]]:
        """In one call, which is far faster. Tabs act as spaces, but cost the rules no work."""
        divider = "\0" * (1 + "".join(words).count("\0"))
        text = f"{divider}\t" + "".join(f"{word}\t{divider}\t" for word in words)
        parts = self._bleu._preprocess_segment(text).split(divider)[1:-1]
        return dict(zip(words, map(str.split, parts), strict=True))

    def _tokenized(self, segment: str) -> list[str]:
        tokens: list[str] = self._bleu._preprocess_segment(segment).split()
        return tokens
