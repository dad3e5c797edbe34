"""How many senses WordNet 3.0 has for an English word form, from a bundled table."""

import gzip
import json
from functools import cache
from typing import Any

from difficulty_metric.storage import DATA

TABLE = DATA / "wordnet-senses.json.gz"


@cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = json.loads(gzip.decompress(TABLE.read_bytes()))
    return table


@cache
def count_senses(word: str) -> int:
    """What `len(wordnet.synsets(word))` gives in NLTK: all parts of speech, all base forms.

    >>> count_senses("attacked")
    6
    """
    word, total = word.lower(), 0
    for part in _table().values():
        bases = part["exceptions"].get(word) or [
            word.removesuffix(old) + new for old, new in part["rules"] if word.endswith(old)
        ]
        total += sum(part["senses"].get(base, 0) for base in {word, *bases})
    return total
