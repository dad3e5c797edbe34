"""The source features of the translation-difficulty study, and part-of-speech shares."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.features.annotating import annotate, by_distinct_segment
from difficulty_metric.features.feature import LENGTH, Features, Use, features_of
from difficulty_metric.features.pipelines import VERSION, load_pipeline, split_pieces
from difficulty_metric.features.wordnet import count_senses
from difficulty_metric.storage import cached, digest

if TYPE_CHECKING:
    from spacy.tokens import Doc

PAPER = ("length", "polysemy", "polysemy_per_word", "structural_complexity")
TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN"),
    *("NUM", "PART", "PRON", "PROPN", "SCONJ", "SYM", "VERB"),
)
COLUMNS = (*PAPER, "sentences", *TAGS)
_SECONDS_A_BYTE = 2e-5
_PARSING = ("tok2vec", "parser")
_REMEMBERED = 100_000
_recent: dict[tuple[str, bool], dict[str, Array]] = defaultdict(dict)
"""By language and `tags`, segments' rows. The pairs of an edition share many of their sources."""


def linguistic_features(source: Sequence[str]) -> Features:
    """The measures of an English source, in logs and capped, so that no segment rules a fit."""
    measures = measure(source, "en")
    by_aspect = {
        LENGTH: {"log_length": np.log1p(measures["length"].clip(0, 250))},
        "polysemy": {
            "log_polysemy": np.log1p(measures["polysemy"].clip(0, 1000)),
            "polysemy_per_word": measures["polysemy_per_word"].clip(0, 15),
        },
        "structure": {
            "log_structural_complexity": np.log1p(measures["structural_complexity"].clip(0, 999))
        },
        "parts_of_speech": {tag: measures[tag] for tag in TAGS},
    }
    features: Features = {}
    for aspect, values in by_aspect.items():
        features |= features_of(aspect, Use.SOURCE_ALONE, values)
    shown = {name: measures[name].astype(int) for name in PAPER}
    shown["polysemy_per_word"] = measures["polysemy_per_word"]
    return features | features_of("shown", Use.SHOWN, shown)


def measure(source: Sequence[str], language: str, tags: bool = True) -> dict[str, Array]:
    """Each of `COLUMNS` for each segment. Polysemy is NaN outside English, which has no WordNet.

    - length: words, without punctuation
    - polysemy: the sum of WordNet senses over the words that are not stop words
    - structural_complexity: the summed length, in words, of the dependency links
    - sentences: how many the parser finds
    - a tag: its share of the words. Without `tags` these are left out, which is quicker.
    """

    key = digest(language, VERSION, COLUMNS if tags else PAPER, source)
    table = cached("linguistic", key, lambda: _table(source, language, tags))
    columns = dict(zip(COLUMNS, table.T, strict=True))
    return {name: values for name, values in columns.items() if tags or name not in TAGS}


def _table(source: Sequence[str], language: str, tags: bool) -> Array:
    rows = _recent[language, tags]
    if len(rows) > _REMEMBERED:
        rows.clear()
    fresh = [segment for segment in source if segment not in rows]
    parse = partial(_parse, language, tags)
    rows |= by_distinct_segment(parse, fresh, language, _SECONDS_A_BYTE, "parsing")
    return np.array([rows[segment] for segment in source])


def _parse(language: str, tags: bool, segments: Sequence[str]) -> Array:
    pipeline = load_pipeline(language, parser=True)
    skipped = [] if tags else [name for name in pipeline.pipe_names if name not in _PARSING]
    pieces = list(map(split_pieces, segments))
    docs = iter(annotate(pipeline, chain.from_iterable(pieces), skipped))
    return np.array([describe([next(docs) for _ in own], language) for own in pieces])


def describe(docs: Sequence["Doc"], language: str) -> list[float]:
    """`COLUMNS` for one segment, from its parsed pieces."""
    words, links = [], 0
    for doc in docs:
        own = [token for token in doc if not (token.is_punct or token.is_space)]
        place = {token.i: number for number, token in enumerate(own)}
        links += sum(abs(place[t.i] - place[t.head.i]) for t in own if t.head.i in place)
        words += own
    senses = np.nan
    if language == "en":
        senses = sum(count_senses(token.text) for token in words if not token.is_stop)
    tags, size = Counter(token.pos_ for token in words), max(len(words), 1)
    sentences = sum(1 for doc in docs for _ in doc.sents)
    return [len(words), senses, senses / size, links, sentences, *(tags[t] / size for t in TAGS)]
