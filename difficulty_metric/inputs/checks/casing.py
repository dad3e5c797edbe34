"""Refuse a source or reference that was put into one case: the estimator reads capitals."""

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.common_words import language_shares

FEWEST_LINES = 8
"""A few lines of chat can do without capitals."""
CAPITALISED_SHARE = 0.03
"""Of lines, which leaves room for placeholders. Real test sets have capitals in most."""

_GEORGIAN = range(0x10A0, 0x1100)
"""Unicode counts its letters as lower case, but it is written without capitals."""


def is_lower_cased(lines: list[str]) -> bool:
    """Whether the lines are running text in a script with capitals, and have next to none."""
    capitalised = sum(line != line.lower() for line in lines)
    if len(lines) < FEWEST_LINES or capitalised > CAPITALISED_SHARE * len(lines):
        return False
    letters = [character for character in "".join(lines) if character.isalpha()]
    small = sum(letter.islower() and ord(letter) not in _GEORGIAN for letter in letters)
    return small > len(letters) / 2 and bool(language_shares(lines))


def check_cased(lines: list[str], name: str) -> None:
    swapped = [line.swapcase() for line in lines]
    for case, text in (("lower", lines), ("upper", swapped)):
        if is_lower_cased(text):
            raise InputError(
                f"Cannot use {name}: it is {case}-cased, which would be read as difficulty. Give "
                "the text as it was written. To ignore case, use the metric's own setting, such "
                "as sacreBLEU's --lowercase."
            )
