"""Build the bundled table of WordNet's senses."""

import gzip
import io
import json
import warnings
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader import WordNetCorpusReader

from difficulty_metric.features.wordnet import TABLE
from difficulty_metric.storage import write_whole


def open_wordnet(folder: Path) -> Any:
    """NLTK's reader on a WordNet 3.0 'dict' folder, such as Debian's wordnet-base installs."""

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
