"""Run a probe's translator on a test set, and check that what comes back is a translation."""

import json
import re
import textwrap

import numpy as np

from difficulty_metric.errors import InputError
from difficulty_metric.evidence.prompts import Task
from difficulty_metric.evidence.translators import Translator
from difficulty_metric.inputs.checks.broken import copied_share
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.segments import normalized
from difficulty_metric.scoring.definitions.chrf import Chrf
from difficulty_metric.storage import cached, digest

LEAST_PROBE_LEAD = 2.0
"""chrF points by which a translation must beat the untranslated source, and chance. Names and
numbers alone bring those two close to a useless model."""

_BREAK = re.compile(
    r"(?<=[。！？])(?![。！？」』”）])\s*|(?<=[^\W\d_]{3}[.!?।])\s+|(?<=[.!?][\"”»)])\s+"
)
_LONGEST_SENTENCE = 400


def sentences_of(segment: str) -> list[str]:
    """A segment in pieces that a small model can translate. Nothing but white space is dropped."""
    sentences = _BREAK.split(normalized(segment))
    return [piece for sentence in sentences for piece in textwrap.wrap(sentence, _LONGEST_SENTENCE)]


def run_probe(probe: Translator, testset: TestSet) -> Run:
    """The probe's translation of the test set; an error if it is not one."""
    task = Task.of(testset)
    if probe.key:
        key = digest(probe.key, str(task), testset.source)
        entry = cached(
            "probes", key, lambda: np.array(json.dumps(_translate(probe, testset, task)).encode())
        )
        output = json.loads(entry.item())
    else:
        output = _translate(probe, testset, task)
    if fault := _fault(output, testset):
        raise InputError(
            f"The probe {probe.name!r} does not translate {testset.name} into "
            f"'{testset.pair.target}': {fault}. Use another probe, or none."
        )
    return Run(probe.name, testset, output)


def _translate(probe: Translator, testset: TestSet, task: Task) -> list[str]:
    segments = [sentences_of(segment) for segment in testset.source]
    distinct = {sentence for sentences in segments for sentence in sentences}
    by_length = sorted(distinct, key=lambda sentence: (len(sentence), sentence))
    translations = dict(zip(by_length, probe.translate(by_length, task), strict=True))
    space = "" if testset.pair.unspaced else " "
    return [space.join(translations[sentence] for sentence in sentences) for sentences in segments]


def _fault(output: list[str], testset: TestSet) -> str | None:
    if len(set(output) - {""}) < len(set(testset.source) - {""}) / 2:
        return "most of its lines are empty or the same"
    if copied_share(output, testset.source) > 0.5:
        return "it mostly copies the source"
    if not testset.references:
        return None
    baselines = [testset.source]
    if middle := len(output) // 2:
        baselines.append(output[middle:] + output[:middle])
    chrf = Chrf.standard(testset.pair)
    tables = chrf.statistics(testset, [output, *baselines])
    own, *others = (chrf.score(table.sum(axis=0)) for table in tables)
    if own < max(others) + LEAST_PROBE_LEAD:
        return f"its chrF of {own:.1f} is no better than the source's, or than chance"
    return None
