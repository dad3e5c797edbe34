"""What is odd about runs: faults to refuse, and things to tell the user."""

import copy
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from difficulty_metric.arrays import Array, unit
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.storage import cached, digest

_SAMPLE = 60
_ALIKE = 0.31
"""WMT's texts in two languages never have word profiles as close as this."""
_FEWEST_LINES, _BUCKETS = 5, 2**16
_WORD = re.compile(r"[\u3040-\ud7ff]|[^\W\d]+")


def copied_share(output: Sequence[str], source: Sequence[str]) -> float:
    """The share of the source's characters that lie in segments which the output repeats."""
    same = sum(len(a) for a, b in zip(source, output, strict=True) if a.strip() == b.strip())
    return same / max(sum(map(len, source)), 1)


def _decomposed(text: Sequence[str]) -> bool:
    """Whether a tenth of the segments beyond ASCII have accents that are not composed."""
    wide = [segment for segment in text[:: len(text) // 300 + 1] if not segment.isascii()]
    return sum(not unicodedata.is_normalized("NFC", segment) for segment in wide) > len(wide) / 10


def output_notes(runs: Sequence[Run]) -> Iterator[str]:
    """Notes on runs that are scored as they are, but may not be what the user meant."""
    counts, spellings = defaultdict(list), dict[str, str]()
    for name in sorted({run.system for run in runs}):
        plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if (first := spellings.setdefault(plain, name)) != name:
            yield f"{first!r} and {name!r} count as two systems. If they are one, spell them alike."
    for run in runs:
        if run.hypothesis is not None:
            yield from _hypothesis_notes(run, run.hypothesis)
        elif run.scores and None in run.scores:
            counts[run.metric, run.testset].append(len(run.scores) - run.scores.count(None))
    for (metric, testset), scored in counts.items():
        span = " to ".join(map(str, sorted({min(scored), max(scored)})))
        yield (
            f"{len(scored)} run(s) of {metric} on {testset.name} have scores for {span} of its "
            f"{len(testset)} segments. Each is adjusted on the segments that it has."
        )


def _hypothesis_notes(run: Run, output: Sequence[str]) -> Iterator[str]:
    name, references = f"{run.system} on {run.testset.name}", run.testset.references
    if copied_share(output, run.testset.source) > 0.5:
        yield f"{name} mostly copies the source."
    if references and _decomposed(output) != _decomposed(references[0]):
        yield (
            f"{name} and its reference differ in Unicode form: one has decomposed accents, which "
            "lowers the score. Normalise both to NFC."
        )


def check_testsets(runs: Sequence[Run]) -> list[Run]:
    """The runs, with one TestSet object for each name. Refuses one name for two test sets."""
    first: dict[str, Run] = {}
    checked = []
    for run in runs:
        if not isinstance(run, Run):
            raise InputError(f"runs must be a list of Run objects, not of {type(run).__name__}.")
        other = first.setdefault(run.testset.name, run)
        if run.testset is not other.testset:
            if (run.testset.key, run.testset.documents) != (
                other.testset.key,
                other.testset.documents,
            ):
                raise InputError(
                    f"The test set {run.testset.name} has two sources, references or documents "
                    f"({other.origin}; {run.origin}). Give different test sets different names."
                )
            run = copy.copy(run)
            run.testset = other.testset
        checked.append(run)
    if not checked:
        raise InputError("There are no runs.")
    return checked


def check_one_language(testsets: Sequence[TestSet]) -> None:
    """Refuse test sets whose references, or whose sources, are plainly in different languages."""
    sides = {
        "target": {t.name: t.references[0] for t in testsets if t.references},
        "source": {t.name: t.source for t in testsets},
    }
    for side, texts in sides.items():
        samples = (
            {name: _long_lines(text) for name, text in texts.items()} if len(texts) > 1 else {}
        )
        samples = {n: s for n, s in samples.items() if len(s) >= _FEWEST_LINES}
        if len(samples) < 2:
            continue
        # Loading the identifier takes as long as a leaderboard, so texts that look alike skip it.
        profiles = unit(np.array([_profile(sample) for sample in samples.values()]))
        if (profiles @ profiles.T).min() < _ALIKE:
            _refuse_mixture(side, samples)


def _long_lines(text: Sequence[str]) -> list[str]:
    lines = sorted(set(text[:: len(text) // 600 + 1]), key=lambda line: (-len(line), line))
    return [unicodedata.normalize("NFC", line[:300]).lower() for line in lines[:_SAMPLE]]


def _profile(lines: list[str]) -> Array:
    """Root counts of hashed words."""
    words = _WORD.findall(" ".join(lines))
    hashes = [zlib.crc32(word.encode(errors="replace")) % _BUCKETS for word in words]
    return np.sqrt(np.bincount(np.array(hashes, dtype=int), minlength=_BUCKETS))


def _refuse_mixture(side: str, samples: dict[str, list[str]]) -> None:
    def identify(lines: list[str]) -> Array:
        import py3langid

        return np.array([py3langid.classify(line.encode(errors="replace"))[0] for line in lines])

    votes = {
        name: Counter(cached("languages", digest(lines), partial(identify, lines)).tolist())
        for name, lines in samples.items()
    }
    sure = {
        n: v.most_common(1)[0][0] for n, v in votes.items() if max(v.values()) >= 0.8 * v.total()
    }
    for one, language in sure.items():
        for other, found in sure.items():
            if not votes[other][language] and not votes[one][found]:
                raise InputError(
                    f"The {side} language of {one} looks like '{language}', and that of {other} "
                    f"like '{found}'. Scores compare only within one language pair: make a "
                    "leaderboard for each."
                )
