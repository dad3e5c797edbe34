"""Rebuild the bundled table of sense counts through NLTK, from a WordNet 3.0 'dict' folder."""

import sys
from pathlib import Path

from difficulty_metric.training.wordnet import build_table

if __name__ == "__main__":
    build_table(Path(sys.argv[1]))
