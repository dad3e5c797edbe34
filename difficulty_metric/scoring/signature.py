"""Signatures: the settings that two scores must share to be compared."""

from collections.abc import Mapping
from dataclasses import dataclass

_LONG_KEYS = {"#": "nrefs", "c": "case", "e": "eff"}
_UNCOMPARED = {"version", "v", "bs", "ar", "seed", "rs", "test", "t", "lang", "l"}
"""Fields that do not change a score."""


@dataclass(frozen=True)
class Signature:
    """A metric's signature as it was written, and the settings that it states."""

    written: str
    settings: Mapping[str, str]

    @classmethod
    def parse(cls, written: str) -> "Signature":
        """Read sacreBLEU's form. Anything else is taken as the name of a model.

        >>> Signature.parse("BLEU|#:1|tok:13a|v:2.6.0").settings
        {'nrefs': '1', 'tok': '13a'}
        """
        settings = {}
        for field in written.split("|"):
            key, _, value = field.strip().lower().partition(":")
            if value and key not in _UNCOMPARED:
                settings[_LONG_KEYS.get(key, key)] = value
        return cls(written, settings or {"model": written})


def format_fields(fields: Mapping[str, str]) -> str:
    """Fields in sacreBLEU's form.

    >>> format_fields({"pair": "en-de", "evidence": "none"})
    'pair:en-de|evidence:none'
    """
    return "|".join(f"{key}:{value}" for key, value in fields.items())
