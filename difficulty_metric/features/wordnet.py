"""How many senses WordNet 3.0 has for an English word form, from a bundled table."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any

from difficulty_metric.storage import DATA, write_whole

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


def open_wordnet(folder: Path) -> Any:
    """NLTK's reader on a WordNet 3.0 'dict' folder, such as Debian's wordnet-base installs."""
    import io
    import warnings

    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "") -> None:
            """No mapping to other versions is needed."""

        def open(self, file: str) -> Any:
            if file == "lexnames":  # Debian leaves out these names, and counts do not use them.
                return io.StringIO("".join(f"{number} {number} 0\n" for number in range(45)))
            return super().open(file)

    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(folder), None)


def build_table(folder: Path) -> None:
    """Rebuild the bundled table through NLTK."""
    reader = open_wordnet(folder)
    table = {
        part: {
            "senses": {
                lemma: len(offsets[part])
                for lemma, offsets in sorted(reader._lemma_pos_offset_map.items())
                if part in offsets and "_" not in lemma
            },
            "exceptions": reader._exception_map[part],
            "rules": reader.MORPHOLOGICAL_SUBSTITUTIONS[part],
        }
        for part in "nvar"
    }
    write_whole(TABLE, gzip.compress(json.dumps(table, separators=(",", ":")).encode(), mtime=0))
