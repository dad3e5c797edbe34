"""The registry of metrics that are known by name. Each module here lists its `DEFINITIONS`."""

import re
from dataclasses import replace

from difficulty_metric.scoring.definition import Definition
from difficulty_metric.scoring.definitions import bleu, chrf, error_rates, human, neural, ter
from difficulty_metric.scoring.options import with_options

DEFINITIONS = [
    *bleu.DEFINITIONS,
    *chrf.DEFINITIONS,
    *ter.DEFINITIONS,
    *neural.DEFINITIONS,
    *human.DEFINITIONS,
    *error_rates.DEFINITIONS,
]
"""A name gets the first definition that matches it."""


def find_definition(name: str) -> Definition:
    """The definition that a name stands for. An unknown metric gets one that assumes nothing.

    >>> find_definition("Unbabel/wmt22-comet-da").name
    'comet-22'
    >>> find_definition("BLEU:tok=intl, case=lc").name
    'bleu:case=lc,tok=intl'
    """
    base_name, colon, options = name.partition(":")
    if colon and (base := find_definition(base_name)).tool:
        return with_options(base, options)
    plain = _plain(name)
    own_name = name.strip().lower()
    for definition in DEFINITIONS if plain else []:
        if plain == _plain(definition.name) or re.fullmatch(definition.other_names, plain):
            return definition if definition.name else replace(definition, name=own_name)
    return Definition(own_name)


def same_metric(name: str, other: str) -> bool:
    """Whether two names stand for one metric."""
    return name == other or find_definition(name).name == find_definition(other).name


def _plain(name: str) -> str:
    return re.sub(r"^(unbabel|google)/|[\s_-]", "", name.strip().lower())
