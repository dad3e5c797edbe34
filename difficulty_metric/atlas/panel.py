"""The panel's systems that users can run too, by their names and by their models' names."""

import re

from difficulty_metric.atlas.atlas import Atlas
from difficulty_metric.errors import InputError
from difficulty_metric.languages import Pair

ATLAS_PREFIX = "atlas:"
"""A system's name starts with this if it is one of the panel's."""

MODELS = {
    "t5-small": "google-t5/t5-small",
    "opusmt": "Helsinki-NLP/opus-mt-{source}-{target}",
    "nllb": "facebook/nllb-200-distilled-600M",
    "nllb-distilled-1.3b": "facebook/nllb-200-distilled-1.3B",
    "nllb-1.3b": "facebook/nllb-200-1.3B",
    "nllb-3.3b": "facebook/nllb-200-3.3B",
    "m2m100-418m": "facebook/m2m100_418M",
    "m2m100-1.2b": "facebook/m2m100_1.2B",
}
"""Their names on the Hugging Face hub."""
SERVICES = ("google", "microsoft", "bergamot-tiny", "bergamot-base", "bergamot-base-memory")
"""The systems whose makers change them under one name."""

_OTHER_NAMES = {"nllb-600m": "nllb", "nllb-200-distilled-600m": "nllb", "opus-mt": "opusmt"}
_OPUS_CODES = {"fil": "tl"}
_AUTOMATIC = ("t5-small", "opusmt")
"""In order of preference, before NLLB. Both are a tenth of its size, and the atlas's t5-small was
run just as a probe is."""


def panel_name(system: str) -> str | None:
    """The panel system that a name such as 'atlas:nllb' stands for; None for any other name."""
    if not system.lower().startswith(ATLAS_PREFIX):
        return None
    name = re.sub(r"[\s_]+", "-", system[len(ATLAS_PREFIX) :].strip().lower())
    name = _OTHER_NAMES.get(name, name)
    if name not in MODELS and name not in SERVICES:
        known = ", ".join(sorted([*MODELS, *SERVICES]))
        raise InputError(f"The atlas has no system {name}. Choose from: {known}.")
    return name


def system_of_model(model: str, pair: Pair) -> str | None:
    """The panel system that a model on the hub is, with or without its owner's name.

    >>> system_of_model("Helsinki-NLP/opus-mt-en-de", Pair("en", "de"))
    'opusmt'
    """
    for system in MODELS:
        own = _model(system, pair).lower()
        if model.lower() in (own, own.partition("/")[2]):
            return system
    return None


def automatic_probe(pair: Pair, atlas: Atlas | None) -> str:
    """The model that `--probe auto` runs. It depends on the atlas, never on what is installed."""
    panel = atlas.page(pair).panel if atlas else {}
    return _model(next((system for system in _AUTOMATIC if system in panel), "nllb"), pair)


def _model(system: str, pair: Pair) -> str:
    source, target = (_OPUS_CODES.get(language, language) for language in pair)
    return MODELS[system].format(source=source, target=target)
