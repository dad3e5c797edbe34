"""How well the atlas serves parts of the test sets that it knows, and WMT's domains."""

import sys
import zlib
from collections import defaultdict

import numpy as np
from fairness import Case, measure, output_case, pooled

from difficulty_metric import InputError, adjust
from difficulty_metric.calibration.calibration import FLORES
from difficulty_metric.inputs.editions import read_edition
from difficulty_metric.inputs.segments import pick
from difficulty_metric.training.collection import family_of, read_collection
from difficulty_metric.training.editions import working_outputs

SHARES = {"a half": 0.5, "a tenth": 0.1}
YEARS = ("wmt13", "wmt16", "wmt19", "wmt22")


def part_rows(data, material, atlases):
    """chrF on a stretch of a test set against the real FLORES score, without the same family."""
    on_flores = {
        r.testset.pair: r.computed.get("chrf", {}) for r in material.panel if r.name == FLORES
    }
    figures = defaultdict(list)
    for public in read_collection(data / "panel"):
        pair = public.data
        if pair.edition not in YEARS or not pair.reference_paths:
            continue
        for kind, lines in _parts(data, pair):
            part = pair.testset().part(kind, lines)
            for system, output in pair.outputs().items():
                truth = on_flores.get(pair.pair, {}).get(system)
                atlas = atlases.get(family_of(system))
                if truth and atlas and (result := _adjusted(part, pick(output, lines), atlas)):
                    is_covered = result.low <= truth <= result.high
                    misses = [(result.raw - truth) ** 2, (result.adjusted - truth) ** 2]
                    margin = (result.high - result.low) / 2
                    is_recognised = "part-of:" in result.signature
                    figures[kind].append([is_recognised, *misses, margin, is_covered])
    for name, rows in figures.items():
        recognised, raw_square, square, margin, covered = np.mean(rows, axis=0)
        yield [name, len(rows), recognised, raw_square**0.5, square**0.5, margin, covered]


def _parts(data, pair):
    """Stretches of the test set, and WMT22's domains, which these atlases do not know as such."""
    size = len(pair.source)
    for kind, share in SHARES.items():
        length = int(size * share)
        start = zlib.crc32(f"{pair.edition} {pair.code}".encode()) % (size - length)
        yield kind, list(range(start, start + length))
    for other in read_edition(data / "wmt22") if pair.edition == "wmt22" else ():
        if other.code == pair.code and len(other.source) == size and len(other.domains()) > 1:
            yield from (("a domain", lines) for lines in other.domains().values())


def _adjusted(part, output, atlas):
    texts = {"hypothesis": output, "references": part.references}
    try:
        return adjust(part.source, part.pair, **texts, atlas=atlas)
    except InputError as error:
        # A misaligned stretch of the whole can be too much of a part.
        print(f"{part.name} of {part.pair}: {error}", file=sys.stderr)
        return None


def domain_rows(data):
    """The bundled atlas on WMT22's and WMT23's domains, for the systems that it did not measure."""
    cases = []
    for pair in (pair for edition in ("wmt22", "wmt23") for pair in read_edition(data / edition)):
        if case := output_case(pair):
            measured = working_outputs(pair.testset(), pair.outputs())
            unseen = {system: runs for system, runs in case.runs.items() if system not in measured}
            if len(unseen) > 1:
                cases.append(Case(pair, unseen))
    for metric in ("chrf", "bleu"):
        figures = pooled([measure(case, metric, 0, atlas="bundled") for case in cases])
        yield [metric, len(cases), figures["ratio"], figures["false_alarms"], figures["width"]]
