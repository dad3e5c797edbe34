"""The words that sacreBLEU's tokenizers find, with each distinct word tokenized only once."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from difficulty_metric.arrays import lengths
from difficulty_metric.scoring.ngrams import Tokens


class _Memo(dict[Any, Any]):
    """A dictionary that computes what it lacks."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self._compute(key)
        return value


def word_numberer() -> Callable[[Sequence[Sequence[str]]], Tokens]:
    """A function from segments' words to numbers, which keeps its vocabulary between calls."""
    numbers: _Memo = _Memo(lambda _: len(numbers))

    def number(rows: Sequence[Sequence[str]]) -> Tokens:
        flat = map(numbers.__getitem__, chain.from_iterable(rows))
        return np.fromiter(flat, dtype=np.int64), lengths(rows)

    return number


def splitter(bleu: Any) -> Callable[[str], list[str]]:
    """A function from a segment to its tokens under this BLEU's settings.

    No rule of the 13a and zh tokenizers looks past a space, so they can go word by word.
    """
    prepare, tokenizer = bleu._preprocess_segment, bleu.tokenizer

    def whole(segment: str) -> list[str]:
        tokens: list[str] = prepare(segment).split()
        return tokens

    if bleu.tokenizer_signature == "13a":
        words = _Memo(lambda word: word if word.isalnum() and not bleu.lowercase else prepare(word))
        return lambda segment: (
            whole(segment)
            if "\n" in segment
            else " ".join(map(words.__getitem__, segment.split())).split()
        )
    if bleu.tokenizer_signature != "zh" or bleu.lowercase:
        return whole
    rules = tokenizer._post_tokenizer
    spaced = _Memo(lambda n: f" {chr(n)} " if tokenizer._is_chinese_char(chr(n)) else chr(n))
    words = _Memo(lambda word: rules(f" {word} "))

    def chinese(segment: str) -> list[str]:
        """Unlike 13a, it puts no space around a segment, so the first and last word differ."""
        text = segment.strip().translate(spaced)
        if len(parts := text.split()) < 2:
            return whole(segment)
        first = rules(text[0] * text[0].isspace() + f"{parts[0]} ")
        last = rules(f" {parts[-1]}" + text[-1] * text[-1].isspace())
        return " ".join([first, *map(words.__getitem__, parts[1:-1]), last]).split()

    return chinese
