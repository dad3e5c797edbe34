"""Rebuild the bundled tag models from the WMT source texts of a data folder."""

import argparse
from pathlib import Path

from difficulty_metric.inputs.editions import find_pair
from difficulty_metric.inputs.reading import read_lines
from difficulty_metric.inputs.segments import normalized
from difficulty_metric.posteditese.tag_model import BUNDLED, fit_tag_model

# From 2019 on, WMT's sources were written in their language. WMT17 holds Toral's Chinese source,
# and WMT23 and later are left for testing. WMT22's dialogues may be translations in part, so they
# are left out, and with them WMT22 zh-en, whose domains are not marked.
SOURCES = {
    "en": ("en-de", ["wmt19", "wmt20", "wmt21", "wmt22"]),
    "de": ("de-en", ["wmt19", "wmt20", "wmt21", "wmt22"]),
    "zh": ("zh-en", ["wmt19", "wmt20", "wmt21"]),
    "fr": ("fr-de", ["wmt21", "wmt22"]),
    "ja": ("ja-en", ["wmt20", "wmt21", "wmt22"]),
}


def original_text(data: Path, language: str) -> list[str]:
    """The language's distinct source segments, less any that is in Toral's corpora."""
    code, editions = SOURCES[language]
    tested = {normalized(s) for path in data.glob("posteditese/*/*.txt") for s in read_lines(path)}
    segments = []
    for edition in editions:
        pair = find_pair(data / edition, code)
        dialogue = set(pair.domains().get("conversation", []))
        segments += [normalized(s) for line, s in enumerate(pair.source) if line not in dialogue]
    return [segment for segment in dict.fromkeys(segments) if segment not in tested]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the wmt* folders and posteditese/")
    data = parser.parse_args().data
    for language, (code, editions) in SOURCES.items():
        origin = f"the {code} sources of {', '.join(editions)}"
        model = fit_tag_model(original_text(data, language), language, fitted_on=origin)
        model.save(BUNDLED / f"{language}.json.gz")
        print(f"{language}: {model.counts.sum():,} tags and segment ends, from {origin}")
