"""Language codes, in whichever standard the user writes them."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from difficulty_metric.errors import InputError

UNSPACED = ("zh", "ja")
COMMON_CODES = frozenset(
    "ar bg bn ca cs da de el en es et fa fi fr gu he hi hr hu id is it ja kk ko lt lv nl pl pt "  # noqa: SIM905
    "ro ru sk sl sv sw ta th tr uk vi zh".split()
)
"""These need no look-up, which spares most runs the 40 ms that langcodes takes to import."""
_FLORES_CODES = {"no": "nb", "ps": "pbt", "qu": "quy"}


class Pair(NamedTuple):
    """A source and a target language, each as its shortest ISO 639 code."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def unspaced(self) -> bool:
        """Whether the target is written without spaces, so that metrics count it differently."""
        return self.target in UNSPACED

    @property
    def in_flores(self) -> "Pair":
        """The pair under FLORES-200's codes, which name a variety of some languages.

        >>> str(Pair("en", "no").in_flores)
        'en-nb'
        """
        return Pair(*(_FLORES_CODES.get(language, language) for language in self))


UNKNOWN_PAIR = Pair("und", "und")
"""The pair of a test set whose languages have not been named."""


@cache
def parse_language(code: str) -> str:
    """The language alone, without script or region.

    >>> parse_language("deu_Latn")
    'de'
    """
    if code in COMMON_CODES:
        return code
    import langcodes

    try:
        language = langcodes.Language.get(code.strip()).prefer_macrolanguage().language
    except ValueError:
        language = None
    if not language or not _is_known(language):
        raise InputError(f"{code!r} is not a language code. Use ISO 639, such as 'de' or 'deu'.")
    return language


def stated_language(code: str | None) -> str | None:
    """The language that a file states; None for no code, or one such as 'any' or 'x-default'."""
    if not code or code.lower() in ("any", "all", "mul", "zxx"):
        return None
    try:
        return parse_language(code)
    except InputError:
        return None


def same_language(one: str, other: str) -> bool:
    """Whether two codes are one language's, as 'no' and 'nb' are."""
    return _FLORES_CODES.get(one, one) == _FLORES_CODES.get(other, other)


def language_named(name: str) -> str | None:
    """The two-letter code for a language's English name.

    >>> language_named("german")
    'de'
    """
    return _codes_by_name().get(name.lower())


@cache
def _codes_by_name() -> dict[str, str]:
    from langcodes.registry_parser import parse_registry

    # The registry starts with the two-letter codes.
    entries = takewhile(lambda entry: len(entry["Subtag"]) == 2, parse_registry())
    return {
        name.partition(" (")[0].removeprefix("Modern ").lower(): parse_language(entry["Subtag"])
        for entry in entries
        for name in entry["Description"]
        if "Deprecated" not in entry
    }


def _is_known(language: str) -> bool:
    """The full test takes 30 ms to set up, which two-letter codes can do without.

    >>> [_is_known(code) for code in ("de", "xx", "gsw", "xxx")]
    [True, False, True, False]
    """
    import langcodes

    if len(language) != 2:
        return langcodes.tag_is_valid(language)
    try:
        return bool(langcodes.Language.get(language).to_alpha3())
    except LookupError:
        return False


def parse_pair(pair: str | Pair) -> Pair:
    """A language pair from text such as 'en-de', 'EN-DE', 'en-de_DE' or 'eng_Latn-deu_Latn'."""
    if isinstance(pair, Pair):
        return pair
    codes = str(pair).split("-")
    if len(codes) != 2:
        raise InputError(
            f"{pair!r} is not a language pair. Write SOURCE-TARGET, such as en-de; "
            "join a script or region with '_', as in en-pt_BR."
        )
    return Pair(*map(parse_language, codes))


def as_list(pairs: str | Sequence[str] | None) -> list[str]:
    """No pair, one or several, as they were written."""
    if pairs is None:
        return []
    return [str(pairs)] if isinstance(pairs, str | Pair) else list(pairs)


def parse_pairs(pairs: str | Sequence[str] | None) -> list[Pair]:
    """No pair, one or several, each once."""
    return list(dict.fromkeys(map(parse_pair, as_list(pairs))))
