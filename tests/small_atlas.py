"""An atlas of made-up test sets, whose every number is known."""

import random

from difficulty_metric import TestSet, load_calibration
from difficulty_metric.atlas.atlas import Atlas
from difficulty_metric.atlas.entries import Entry, Measurement, Page, PanelScore, Tilt
from difficulty_metric.atlas.fingerprint import Fingerprint, segment_hashes
from difficulty_metric.calibration.calibration import FLORES
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.definitions import find_definition

SCALE = find_definition("bleu").scale
WORDS = {
    "The house": "Das Haus",
    "A friend": "Ein Freund",
    "The government": "Die Regierung",
    "Our team": "Unser Team",
    "My mother": "Meine Mutter",
}
VERBS = {
    "has": "hat",
    "needs": "braucht",
    "still finds": "findet noch",
    "does not want to buy": "will nicht kaufen:",
}


def texts(seed, segments=600):
    """A source and its reference. No two seeds share a segment."""
    choose = random.Random(seed).choice
    rows = [(choose(list(WORDS)), choose(list(VERBS)), f"{seed}{n:04}") for n in range(segments)]
    source = [f'{who} {verb} "{number}" books.' for who, verb, number in rows]
    reference = [f"{WORDS[who]} {VERBS[verb]} „{number}“ Bücher." for who, verb, number in rows]
    return source, reference


def made_up(name, seed, lines=slice(None)):
    source, reference = texts(seed)
    return TestSet(name, source[lines], [reference[lines]], pair="en-de")


STANDARD, HARD, EASY, NO_REFERENCE, UNKNOWN = 1, 2, 3, 4, 5
"""Seeds."""


def fingerprint(text):
    return Fingerprint.of(segment_hashes(text))


def entry(name, seed, effect, **more):
    source, reference = texts(seed)
    measurement = Measurement(
        effect=effect,
        errors={"panel": 0.01, name: 0.01},
        interactions={name: 0.02},
        systems=4,
        **more,
    )
    return Entry(
        name=name,
        segments=len(source),
        source=fingerprint(source),
        reference=None if seed == NO_REFERENCE else fingerprint(reference),
        measurements={"bleu": measurement},
    )


def small_atlas():
    standard = Entry(
        name=FLORES, segments=600, measurements={"bleu": Measurement(interactions={FLORES: 0.02})}
    )
    level = float(SCALE.link(30))
    page = Page(
        standard=standard,
        others=[
            entry("wmt14", HARD, -0.2, prediction=0.0),
            entry("wmt18", EASY, 0.2, tilt=Tilt(0.2, level, level - 0.3, level + 0.3)),
            entry("mtedx", NO_REFERENCE, 0.1),
        ],
        panel={
            "nllb": {"bleu": PanelScore(level, 0.02)},
            "google": {"bleu": PanelScore(level, 0.1)},
        },
        settings={"bleu": {"tok": "13a"}},
        panel_levels={"bleu": level},
    )
    source, reference = texts(STANDARD)
    return Atlas.of(
        {Pair("en", "de"): page},
        Page(standard=standard),
        {"en": [fingerprint(source)], "de": [fingerprint(reference)]},
        {"bleu": SCALE},
        {"bleu": level},
        load_calibration("surface").hash,
    )
