"""Users' text as text, whatever the format would make of it."""

import re
import unicodedata

from difficulty_metric.results import Cell

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#!@]|:(?! )")
_LATEX_NAMES = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
} | dict(zip("ßæÆœŒøØłŁı", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"], strict=True))
_LATEX = (
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"\\{name}{{}}" for character, name in _LATEX_NAMES.items()}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "`": "{`}", '"': "{''}", "\xa0": "~"}
    | {"\u2013": "--", "\u2014": "---", "\u2018": "{`}", "\u2019": "'", "“": "{``}", "”": "{''}"}
    | {"±": r"$\pm$", "†": r"$\dagger$", "‡": r"$\ddagger$", "→": r"$\to$"}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
"""The combining marks that LaTeX's default fonts have, and their commands."""


def shown(cell: Cell, digits: int) -> str:
    """A cell on one line, rounded, with a dash for None."""
    if isinstance(cell, float):
        return f"{cell:z.{digits}f}"
    return "-" if cell is None else _CONTROL.sub(" ", str(cell))


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", shown(text, 0))


def latex(text: str) -> str:
    r"""ASCII that pdflatex sets with no package.

    >>> print(latex("Ré_1--я"))
    R\'{e}\_1-{}-{[}U+044F{]}
    """
    pieces = [_latex_character(character) or "" for character in settable(text)]
    following = [*pieces[1:], ""]
    return "".join(
        "-{}" if piece == "-" and after.startswith("-") else piece
        for piece, after in zip(pieces, following, strict=False)
    )


def settable(text: str) -> str:
    """The text with code points for the characters that pdflatex's default fonts lack."""
    composed = unicodedata.normalize("NFC", shown(text, 0))
    return "".join(c if _latex_character(c) else f"[U+{ord(c):04X}]" for c in composed)


def _latex_character(character: str) -> str | None:
    if character.isascii() or character in _LATEX:
        return _LATEX.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return None
