"""Which segments to send to a translator who is paid by the word."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.markup import without_markup
from difficulty_metric.inputs.segments import Text
from difficulty_metric.report.difficulty import Picked

USUAL_ERROR_GROWTH = 1.4
"""For a calibration that has not measured how errors grow with difficulty: about what WMT's MQM
scores show."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_HAS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_WORD = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[^\s{_UNSPACED}]+")
_SHARE = re.compile(r"(\d+(?:[.,]\d+)?|\.\d+)\s*%")
_COUNT = re.compile(r"(\d+|\d{1,3}(?:[,_ ]\d{3})+)\s*(?:words)?")


@dataclass(frozen=True)
class Budget:
    """A share of a text's words, or a number of words."""

    amount: float
    is_share: bool

    @classmethod
    def parse(cls, written: str | int) -> "Budget":
        """
        >>> Budget.parse("12,5 %").words(1000), Budget.parse("5,000").words(9000)
        (125, 5000)
        """
        text = str(written).strip()
        if (share := _SHARE.fullmatch(text)) and 0 < float(share[1].replace(",", ".")) <= 100:
            return cls(float(share[1].replace(",", ".")) / 100, is_share=True)
        if (count := _COUNT.fullmatch(text)) and (words := int(re.sub(r"\D", "", count[1]))):
            return cls(words, is_share=False)
        raise InputError(
            f"A budget is a share of the words, such as 20%, or a number of words, such as 5000. "
            f"{text!r} is neither."
        )

    def words(self, total: int) -> int:
        return int(self.amount * total + 1e-9 if self.is_share else self.amount)


class Spent(NamedTuple):
    rows: list[int]
    """The picks, counted from 0 and best first."""
    words: Array
    """Each segment's, picked or not."""
    picked: Picked


def spend(budget: Budget, source: Text, difficulty: Array, growth: float) -> Spent:
    """Pick segments. `growth` is the calibration's `error_growth`."""
    words = np.array([count_words(without_markup(segment)) for segment in source])
    total_words = int(words.sum())
    if not total_words:
        raise InputError("The source has no words to spend a budget on.")
    budget_words = budget.words(total_words)
    errors = error_shares(difficulty, words, growth)
    rows = pick_within(budget_words, errors, words)
    if not rows:
        raise InputError(
            f"A budget of {budget_words:,} word(s) buys nothing, as the shortest segment has "
            f"{words[words > 0].min():,}."
        )
    picked_words = int(words[rows].sum())
    picked = Picked(
        budget_words=budget_words,
        picked_segments=len(rows),
        picked_words=picked_words,
        total_words=total_words,
        expected_error_share=float(errors[rows].sum()),
        random_error_share=picked_words / total_words,
    )
    return Spent(rows, words, picked)


def count_words(segment: str) -> int:
    """What lies between spaces. In a script without spaces, each character counts as a word.

    >>> count_words("Press  OK."), count_words("按 OK 键"), count_words("")
    (2, 3, 0)
    """
    if segment.isascii() or not _HAS_UNSPACED.search(segment):
        return len(segment.split())
    return len(_WORD.findall(segment))


def error_shares(difficulty: Array, words: Array, growth: float) -> Array:
    """Each segment's expected share of the text's errors, which is as exp(growth * difficulty)."""
    errors = np.exp((growth or USUAL_ERROR_GROWTH) * difficulty) * (words > 0)
    shares: Array = errors / max(errors.sum(), 1e-300)
    return shares


def pick_within(budget: int, errors: Array, words: Array) -> list[int]:
    """The rows with the most error for each word, best first, as far as the budget goes.

    A segment that no longer fits is passed over.

    >>> pick_within(5, errors=np.array([1, 9, 3, 0]), words=np.array([2, 6, 3, 0]))
    [2, 0]
    """
    order = np.argsort(-errors / np.maximum(words, 1), kind="stable")
    picked = []
    for row, cost in zip(order.tolist(), words[order].tolist(), strict=True):
        if 0 < cost <= budget:
            picked.append(row)
            budget -= cost
    return picked
