"""What the name of a column or a JSON key says of its content."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from difficulty_metric.inputs.units import TRANSLATIONS, Field, Role
from difficulty_metric.languages import language_named, stated_language

_ROLES = {
    "source|src|original|input": (Role.SOURCE,),
    r"(?:reference|ref)[a-d]?|human(?:translation)?|ht|postedit(?:ed|ing)?(?:mt|target)?|mtpe|pe"
    "|final(?:target|translation)?|gold": (Role.REFERENCE,),
    r"(?:raw)?n?mt(?:output|suggestion)?|machinetranslation|hyp|hypothesis|(?:system)?output"
    "|prediction|candidate": (Role.OUTPUT,),
    "target|tgt|trg|translation|translated": TRANSLATIONS,
}
_ROLE_NAMES = {re.compile(rf"(?:{n})(?:text|segment|sentence)?s?\d*"): r for n, r in _ROLES.items()}
ID = re.compile(r"(?:seg(?:ment)?|unit|tu|string|sentence|line)?(?:id|no|nr|number|#)|key")
DOCUMENT = re.compile(r"(?:doc(?:ument)?|file)(?:id|name)?")
_OTHER_ID = re.compile(r".*[._ -]id|index|line", re.IGNORECASE)
_CODE = re.compile(r"[a-z]{2}(?:[_-](?:[a-z]{2}|hans|hant|latn|cyrl|419)){0,2}|[a-z]{3}_[a-z]{4}")
_TWO_PARTS = re.compile(r"(.+?)(?: *[(\[:] *|[ _])([A-Za-z_-]+)[)\]]?")
"""A role and a language, such as Target [de-DE], src_en or English source."""
_WITH_REMARK = re.compile(r"(.+?) *[(\[].*[)\]]")
_NO_LANGUAGES = ("id", "no", "nr", "to", "is", "as", "or", "an", "sr", "tm")
"""Codes that more often mean something else at the head of a column."""


def plain_name(name: str) -> str:
    """What is equal for names that differ in case, spaces, hyphens or underscores."""
    return re.sub(r"[\s_-]", "", name).lower()


def roles_named(name: str) -> tuple[Role, ...]:
    """The roles of a column that has just this name."""
    plain = plain_name(name)
    return next((roles for names, roles in _ROLE_NAMES.items() if names.fullmatch(plain)), ())


@cache
def field_named(name: str) -> Field:
    """A field with the roles and language that its name shows.

    >>> field = field_named("Source (en-US)")
    >>> field.roles, field.language
    ((<Role.SOURCE: 'source'>,), 'en')
    """
    plain = plain_name(name)
    if ID.fullmatch(plain) or DOCUMENT.fullmatch(plain) or _OTHER_ID.fullmatch(name):
        return Field(name, needs_naming=True)
    # A key within a key, such as translation.de or refs.0, is known by its last part.
    last = re.sub(r"^\w+\.(?=[A-Za-z])", "", unicodedata.normalize("NFKC", name).strip())
    if roles := roles_named(last.replace(".", "")):
        return Field(name, roles)
    if language := _language(last):
        return Field(name, language=language)
    if parts := _TWO_PARTS.fullmatch(last):
        for role, other in (parts.groups(), reversed(parts.groups())):
            if (roles := roles_named(role)) and (language := _language(other)):
                return Field(name, roles, language)
    if with_remark := _WITH_REMARK.fullmatch(last):
        return Field(name, roles_named(with_remark[1]), _language(with_remark[1]))
    return Field(name)


def is_known(name: str) -> bool:
    """Whether a cell is one that a header would have."""
    if not name or len(name) > 40:
        return False
    field = field_named(name)
    return bool(field.roles or field.language or field.needs_naming)


def first_named(pattern: re.Pattern[str], names: Sequence[str]) -> str | None:
    """The first of the names that is an id's, or a document's."""
    return next((name for name in names if pattern.fullmatch(plain_name(name))), None)


def _language(name: str) -> str | None:
    name = name.lower()
    if _CODE.fullmatch(name):
        return None if name in _NO_LANGUAGES or roles_named(name) else stated_language(name)
    return language_named(name) if name.isalpha() else None
