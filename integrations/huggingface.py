"""Where the Hugging Face `evaluate` module is: `evaluate.load(MODULE)`."""

from pathlib import Path

MODULE = str(Path(__file__).with_name("adjusted_score.py"))
