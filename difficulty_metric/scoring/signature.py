"""Signatures: the settings that two scores must share to be compared."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_LONG_KEYS = {
    "#": "nrefs",
    "numrefs": "nrefs",
    "c": "case",
    "e": "eff",
    "s": "smooth",
    "n": "nc",
    "numchars": "nc",
    "nr": "norm",
    "pn": "punct",
    "as": "asian",
    "t": "test",
    "l": "lang",
    "v": "version",
}
_UNCOMPARED = {"version", "bs", "ar", "seed", "rs", "test", "lang", "origlang", "o", "subset"}
"""Fields that do not change how a score is computed."""
_VERSION_1_KEYS = {*_LONG_KEYS, *_LONG_KEYS.values(), *_UNCOMPARED, "tok", "space"}
_YES_OR_NO = {"true": "yes", "yes": "yes", "false": "no", "no": "no"}


@dataclass(frozen=True)
class Signature:
    """A metric's signature as it was written, and the settings that it states."""

    written: str
    settings: Mapping[str, str]

    @classmethod
    def parse(cls, written: str) -> "Signature":
        """Read any of sacreBLEU's forms. Anything else is taken as the name of a model.

        >>> Signature.parse("BLEU|#:1|tok:13a|v:2.6.0").settings
        {'nrefs': '1', 'tok': '13a'}
        >>> Signature.parse("BLEU+case.mixed+numrefs.1+version.1.5.1").settings
        {'case': 'mixed', 'nrefs': '1'}
        """
        without_score, *_ = written.partition(" = ")
        fields = dict(filter(None, map(_field, re.split(r"[|+]", without_score))))
        if not fields:
            return cls(written, {"model": written})
        settings = {key: value for key, value in fields.items() if key not in _UNCOMPARED}
        if "nc" in settings:
            # Version 1 names a tokenizer for chrF, which uses none, and has no word n-grams.
            settings.pop("tok", None)
            if ":" not in without_score:
                settings.setdefault("nw", "0")
        if settings.get("tok", "").startswith("tercom-"):
            settings |= _tercom_settings(settings["tok"])
        return cls(written, settings)


def _field(text: str) -> tuple[str, str] | None:
    """A setting under its long key, from 'key:value' or version 1's 'key.value'."""
    match = re.fullmatch(r"([^:.]+?) *([:.]) *(.+)", text.strip())
    if not match:
        return None
    if match[1] == "S":
        return "subset", match[3]
    key, separator, value = map(str.lower, match.groups())
    if separator == "." and key not in _VERSION_1_KEYS:
        return None
    # Each of these short keys stands for two fields.
    if key == "s" and value in _YES_OR_NO:
        key = "space"
    elif key == "t" and value.startswith("tercom"):
        key = "tok"
    return _LONG_KEYS.get(key, key), _YES_OR_NO.get(value, value)


def _tercom_settings(tokenizer: str) -> dict[str, str]:
    """Version 1 has TER's settings in one word, such as 'tercom-nonorm-punct-noasian-uncased'."""
    options = tokenizer.split("-")
    switches = {key: "yes" if key in options else "no" for key in ("norm", "punct", "asian")}
    return switches | {"tok": "tercom", "case": "lc" if "uncased" in options else "mixed"}


def is_same_value(value: str, other: str) -> bool:
    """Whether two values of a setting agree. A tokenizer's may go on with its dictionary's version.

    >>> is_same_value("ja-mecab", "ja-mecab-0.996-ipa"), is_same_value("flores200", "flores101")
    (True, False)
    """
    shorter, longer = sorted([value, other], key=len)
    return value == other or (shorter.endswith("-mecab") and longer.startswith(shorter))


def format_fields(fields: Mapping[str, str]) -> str:
    """Fields in sacreBLEU's form.

    >>> format_fields({"pair": "en-de", "evidence": "none"})
    'pair:en-de|evidence:none'
    """
    return "|".join(f"{key}:{value}" for key, value in fields.items())
