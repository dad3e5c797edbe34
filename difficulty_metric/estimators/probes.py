"""A probe: a small translator that is run on every test set, and so becomes an anchor."""

import json
import re
import textwrap
from collections.abc import Sequence

import numpy as np

from difficulty_metric.errors import InputError
from difficulty_metric.estimators.calibration import Noise, ProbeFit
from difficulty_metric.estimators.samples import Sample, scale_of
from difficulty_metric.estimators.translators import Translator
from difficulty_metric.inputs.checks import copied_share
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.text import normalized
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.overlap import Chrf
from difficulty_metric.storage import cached, digest

_BREAK = re.compile(
    r"(?<=[。！？])(?![。！？」』”）])\s*|(?<=[^\W\d_]{3}[.!?।])\s+|(?<=[.!?][\"”»)])\s+"
)
_LONGEST_SENTENCE = 400
_LEAST_LEAD = 2.0
"""chrF points by which a translation must beat the untranslated source, and chance."""
_UNFITTED_SLOPE, _UNFITTED_ERROR = 0.8, 1.5
"""A small model swings further than a working system, and its interaction is this much larger."""


def sentences_of(segment: str) -> list[str]:
    """A segment in pieces that a small model can translate. Nothing but white space is dropped."""
    text = normalized(segment)
    return [
        p for sentence in _BREAK.split(text) for p in textwrap.wrap(sentence, _LONGEST_SENTENCE)
    ]


def run_probe(probe: Translator, testset: TestSet, pair: Pair) -> list[str]:
    """The probe's translation of the test set; an error if it is not one."""

    def translate() -> list[str]:
        pieces = list(map(sentences_of, testset.source))
        distinct = sorted({piece for row in pieces for piece in row}, key=lambda s: (len(s), s))
        done = dict(zip(distinct, probe.translate(distinct, pair), strict=True))
        space = "" if pair.unspaced else " "
        return [space.join(done[piece] for piece in row) for row in pieces]

    if probe.key:
        key = digest(probe.key, str(pair), testset.source)
        stored = cached("probes", key, lambda: np.array(json.dumps(translate()).encode()))
        output: list[str] = json.loads(stored.item())
    else:
        output = translate()
    if fault := _fault(output, testset, pair):
        raise InputError(
            f"The probe {probe.name!r} does not translate {testset.name} into '{pair.target}': "
            f"{fault}. Use another probe, or none."
        )
    return output


def _fault(output: list[str], testset: TestSet, pair: Pair) -> str | None:
    if len(set(output) - {""}) < 0.5 * len(set(testset.source) - {""}):
        return "most of its lines are empty or the same"
    if copied_share(output, testset.source) > 0.5:
        return "it mostly copies the source"
    if not testset.references:
        return None
    chrf, middle = Chrf.standard(pair), len(output) // 2
    texts = [output, testset.source, output[middle:] + output[:middle]][: 3 if middle else 2]
    own, *others = (chrf.score(table.sum(axis=0)) for table in chrf.statistics(testset, texts))
    if own < max(others) + _LEAST_LEAD:
        return f"its chrF of {own:.1f} is no better than the source's, or than chance"
    return None


def unfitted_probe(noise: Noise) -> ProbeFit:
    """What to assume of a probe that the calibration has not seen."""
    return ProbeFit(_UNFITTED_SLOPE, _UNFITTED_ERROR * noise.interaction)


def fit_probe(metric: str, noise: Noise, samples: Sequence[tuple[Sample, list[float]]]) -> ProbeFit:
    """Regress the probe's scores on the test sets' effects: score = effect / slope + noise.

    Each sample comes with the probe's score on each of its test sets, NaN where it did not run.
    The fit is shrunk towards `unfitted_probe`, as if that rested on one more test set. A probe is
    never taken to be more reliable than a working system.
    """
    rows, freedom = [], 0
    for sample, scores in samples:
        pairs = np.array(
            [[o.effect for o in sample.outcomes], scale_of(metric).link(np.array(scores))]
        ).T
        pairs = pairs[np.isfinite(pairs[:, 1])]
        rows.append(pairs - pairs.mean(axis=0))
        freedom += len(pairs) - 1
    effect, score = np.concatenate(rows).T
    weight, assumed = noise.testset**2, unfitted_probe(noise)
    gain = (effect @ score + weight / assumed.slope) / (effect @ effect + weight)
    squares = ((score / gain - effect) ** 2).sum() + assumed.error**2
    return ProbeFit(
        float(1 / gain), max(float(np.sqrt(squares / (freedom + 1))), noise.interaction)
    )
