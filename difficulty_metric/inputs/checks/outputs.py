"""Notes on runs that are scored as they are, but may not be what the user meant."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from difficulty_metric.inputs.checks.broken import broken_runs
from difficulty_metric.inputs.names import loose_spelling
from difficulty_metric.inputs.runs import Run
from difficulty_metric.inputs.segments import Text

_LINES_LOOKED_AT = 300


def run_notes(runs: Sequence[Run], broken: Mapping[Run, str] | None = None) -> Iterator[str]:
    """Notes on the runs' names, outputs and unscored segments. Give `broken` if it is known."""
    broken = broken_runs(runs) if broken is None else broken
    yield from _spelling_notes(runs)
    for run in runs:
        if run.hypothesis is not None:
            yield from _output_notes(run, run.hypothesis, broken.get(run))
    yield from _unscored_notes(runs)


def _spelling_notes(runs: Sequence[Run]) -> Iterator[str]:
    spellings: dict[str, str] = {}
    for name in sorted({run.system for run in runs}):
        first = spellings.setdefault(loose_spelling(name), name)
        if first != name:
            yield f"{first!r} and {name!r} count as two systems. If they are one, spell them alike."


def _output_notes(run: Run, output: Text, fault: str | None) -> Iterator[str]:
    name = f"{run.system} on {run.testset.name}"
    references = run.testset.references
    if fault:
        yield f"{name} {fault}."
    if references and _is_decomposed(output) != _is_decomposed(references[0]):
        yield (
            f"{name} and its reference differ in Unicode form: one has decomposed accents, which "
            "lowers the score. Normalise both to NFC."
        )


def _is_decomposed(text: Text) -> bool:
    """Whether a tenth of the segments beyond ASCII have accents that are not composed."""
    step = len(text) // _LINES_LOOKED_AT + 1
    beyond_ascii = [segment for segment in text[::step] if not segment.isascii()]
    decomposed = sum(not unicodedata.is_normalized("NFC", segment) for segment in beyond_ascii)
    return decomposed > len(beyond_ascii) / 10


def _unscored_notes(runs: Sequence[Run]) -> Iterator[str]:
    scored_counts = defaultdict(list)
    for run in runs:
        if run.scores and None in run.scores:
            scored_counts[run.metric, run.testset].append(len(run.scores) - run.scores.count(None))
    for (metric, testset), counts in scored_counts.items():
        span = " to ".join(map(str, sorted({min(counts), max(counts)})))
        yield (
            f"{len(counts)} run(s) of {metric} on {testset.name} have scores for {span} of its "
            f"{len(testset)} segments. Each is adjusted on the segments that it has."
        )
