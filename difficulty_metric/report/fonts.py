"""Find installed fonts for the characters of a plot."""

import contextlib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

USUAL_FONT = "DejaVu Sans"
"""It comes with matplotlib."""


class Fonts(NamedTuple):
    families: list[str]
    missing: set[str]
    """The characters that no installed font has."""


def fonts_for(text: str) -> Fonts:
    """The usual font, and then as many others as it takes to draw the text."""
    families = [USUAL_FONT]
    missing = {character for character in text if character.isprintable()}
    missing -= _drawn_by(USUAL_FONT, missing)
    for family in _installed_families() if missing else []:
        if drawn := _drawn_by(family, missing):
            families.append(family)
            missing -= drawn
        if not missing:
            break
    return Fonts(families, missing)


def _drawn_by(family: str, characters: set[str]) -> set[str]:
    try:
        path = font_manager.findfont(font_manager.FontProperties(family=[family]))
        font = FT2Font(path)
    except (OSError, RuntimeError):
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


@cache
def _installed_families() -> list[str]:
    """Those with a regular face, sans-serif first. Last Resort has only boxes, for everything."""
    for path in _paths_unknown_to_matplotlib():
        with contextlib.suppress(OSError, RuntimeError, ValueError):
            font_manager.fontManager.addfont(path)
    faces = font_manager.fontManager.ttflist
    names = {face.name for face in faces if face.style == "normal" and face.weight == 400}
    usable = (name for name in names if "lastresort" not in name.lower().replace(" ", ""))
    return sorted(usable, key=lambda name: ("Sans" not in name, name))


def _paths_unknown_to_matplotlib() -> Iterator[str]:
    """It lists the fonts once, on its first use, and would never see one installed later."""
    known = {face.fname for face in font_manager.fontManager.ttflist}
    return (path for path in sorted(font_manager.findSystemFonts()) if path not in known)
