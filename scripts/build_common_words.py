"""Rebuild the bundled table of common words from FLORES-200: a folder with a file a language."""

import json
import sys
from collections import Counter
from pathlib import Path

import py3langid

from difficulty_metric.inputs.checks.common_words import TABLE, alike, count_words
from difficulty_metric.inputs.reading import read_lines
from difficulty_metric.languages import parse_language
from difficulty_metric.storage import write_whole

WORDS = 60
"""Of each language. Past these, words belong to a topic more than to a language."""
RECOGNISED_SHARE = 0.9
"""A language is in the table if the identifier gives its name to this share of its lines."""


def main(folder: Path) -> None:
    table: dict[str, str] = {}
    for path in sorted(folder.glob("*.txt")):
        language = parse_language(path.stem)
        lines = read_lines(path)
        votes = Counter(py3langid.classify(line)[0] for line in lines[::10])
        if sum(votes[name] for name in alike(language)) >= RECOGNISED_SHARE * votes.total():
            words = [word for word, _ in count_words(lines).most_common(WORDS)]
            earlier = table.get(language, "").split()
            table[language] = " ".join(sorted({*earlier, *words}))
    write_whole(TABLE, json.dumps(table, ensure_ascii=False, indent=0, sort_keys=True) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
