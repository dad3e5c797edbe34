"""Outputs that are not a system's real translation of the test set.

A broken output is scored as it is, but says nothing of how hard the test set is.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from difficulty_metric.arrays import Array, lengths, sorted_distinct
from difficulty_metric.inputs.checks.excerpts import excerpt, fullest_reference
from difficulty_metric.inputs.checks.marks import subword_marks
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.segments import Text, normalized

MOST_EMPTY = 0.05
"""The share of a test set's text that an output may leave empty. More costs over 2 points."""
MOST_COPIED = 0.1
"""The share that an output may copy from the source, beyond what the reference copies."""
LEAST_SLIP_GAIN = 6.0
"""By how much, in summed log ratios, lengths must fit better a few lines away. A slipped line gains
about 0.4, and chance gains this much in no working output of WMT's."""
FURTHEST_SLIP = 3
"""Lines. An output that is further out of step also fails the test of shared wording."""
LEAST_SHARED_WORDING = 0.15
"""The share of an output's runs of five bytes that the same lines of its reference must have.
WMT's working systems have over 0.25, and unrelated text about 0.1 or less."""
LEAST_LENGTH = 0.65
"""The share of its reference's characters that an output must have, or it is cut short."""
LEAST_CAPITALS = 0.1
"""The share of the reference's lines with capitals that an output must have too."""
FEWEST_BYTE_RUNS = 500
"""A reference with fewer distinct runs, about five sentences, is too short to compare with."""
FEW_LINES = 100
"""Lengths cannot show a slip in a shorter output, so its wording is compared line by line."""

_LINES_COMPARED = 40
_RUN_BYTES = 5
_FEW_TEXTS = 256


def copied_share(output: Text, source: Text) -> float:
    """The share of the source's characters that lie in segments which the output repeats."""
    same = sum(len(a) for a, b in zip(source, output, strict=True) if a.strip() == b.strip())
    return same / max(sum(map(len, source)), 1)


def broken_runs(runs: Iterable[Run]) -> dict[Run, str]:
    """The runs whose outputs are broken, each with its fault as the rest of a sentence."""
    faults = {run: find_fault(run.hypothesis, run.testset) for run in runs if run.hypothesis}
    return {run: fault for run, fault in faults.items() if fault}


def with_their_scores(broken: dict[Run, str], runs: Iterable[Run]) -> dict[Run, str]:
    """The broken runs, and the scores from elsewhere that stand for the same outputs."""
    faults = {(run.system, run.testset): fault for run, fault in broken.items()}
    return {
        run: faults[run.system, run.testset] for run in runs if (run.system, run.testset) in faults
    }


def find_fault(output: Text, testset: TestSet) -> str | None:
    """What is wrong with an output, if anything. Without a reference, less can be seen."""
    source = testset.source
    reference = fullest_reference(testset)
    model = reference or source
    is_empty = np.array([not segment.strip() for segment in output])
    empty_share = lengths(model)[is_empty].sum() / max(lengths(model).sum(), 1)
    if empty_share > MOST_EMPTY:
        return "is empty" if is_empty.all() else f"has {is_empty.sum():,} empty lines"

    copied = copied_share(output, source)
    if copied > MOST_COPIED + (copied_share(reference, source) if reference else MOST_COPIED):
        return "mostly copies the source" if copied > 0.5 else f"copies {copied:.0%} of the source"
    if marks := subword_marks(excerpt(output)):
        return marks
    if (line := _first_slipped_line(output, model)) is not None:
        return f"is off by a line or more, from about line {line + 1:,}"
    if reference and len(output) < FEW_LINES and _wording_slips(output, reference):
        return "is off by a line or more"
    if reference and _shared_wording(output, reference) < LEAST_SHARED_WORDING:
        return "is in the wrong language, or is not a translation of these lines"
    if reference and (length := _relative_length(output, reference)) < LEAST_LENGTH:
        return f"is cut short, with {length:.0%} of its reference's length"
    if reference and _lacks_capitals(output, reference):
        return "is lower-cased, and its reference is not"
    return None


def _first_slipped_line(output: Text, model: Text) -> int | None:
    """The start of a stretch whose lengths follow the model's far better a few lines away."""
    lines = np.flatnonzero(lengths(model))
    if not len(lines):
        return None
    output_lengths = np.log(lengths(output)[lines] + 5)
    model_lengths = np.log(lengths(model)[lines] + 5)
    output_lengths -= output_lengths.mean() - model_lengths.mean()
    in_place = np.abs(output_lengths - model_lengths).clip(max=1)
    best_gain, start = LEAST_SLIP_GAIN, None
    for offset in range(-FURTHEST_SLIP, FURTHEST_SLIP + 1):
        moved = np.abs(output_lengths - np.roll(model_lengths, offset)).clip(max=1)
        gained = np.concatenate([[0], np.cumsum(in_place - moved)])
        stretches = gained - np.minimum.accumulate(gained)
        end = int(stretches.argmax())
        if stretches[end] > best_gain:
            best_gain, start = stretches[end], int(lines[gained[:end].argmin()])
    return start


def _wording_slips(output: Text, reference: Text) -> bool:
    """For a text too short to tell by lengths: whether lines match their neighbours far better."""
    own = [set(_byte_runs(segment).tolist()) for segment in output]
    wanted = [set(_byte_runs(segment).tolist()) for segment in reference]

    def shared(offset: int) -> int:
        moved = wanted[offset:] + wanted[:offset]
        return sum(len(a & b) for a, b in zip(own, moved, strict=True))

    elsewhere = max(shared(offset) for offset in range(-FURTHEST_SLIP, FURTHEST_SLIP + 1))
    return elsewhere > max(2 * shared(0), len(output))


def _shared_wording(output: Text, reference: Text) -> float:
    """1 where there is too little text to tell."""
    step = len(output) // _LINES_COMPARED + 1
    own = _byte_runs(*output[::step])
    wanted = _byte_runs(*reference[::step])
    if len(wanted) < FEWEST_BYTE_RUNS:
        return 1.0
    return len(np.intersect1d(own, wanted, assume_unique=True)) / min(len(own), len(wanted))


@lru_cache(maxsize=_FEW_TEXTS)  # A reference is compared with every output.
def _byte_runs(*text: str) -> Array:
    """The distinct runs of bytes in the text, each as one number. Bytes suit any script."""
    plain = "".join(normalized(segment[:300]) for segment in text).lower().replace(" ", "")
    data = np.frombuffer(plain.encode(errors="replace") + bytes(_RUN_BYTES), dtype=np.uint8)
    runs = np.lib.stride_tricks.sliding_window_view(data, _RUN_BYTES)
    return sorted_distinct(runs @ 256 ** np.arange(_RUN_BYTES))


def _relative_length(output: Text, reference: Text) -> float:
    """1 where there is too little text to tell."""
    wanted = int(lengths(reference).sum())
    return int(lengths(output).sum()) / wanted if wanted >= FEWEST_BYTE_RUNS else 1.0


def _lacks_capitals(output: Text, reference: Text) -> bool:
    step = len(output) // _LINES_COMPARED + 1
    own = sum(segment != segment.lower() for segment in output[::step])
    wanted = sum(segment != segment.lower() for segment in reference[::step])
    is_cased = wanted > max(len(reference[::step]) / 2, 5)
    return is_cased and own < LEAST_CAPITALS * wanted
