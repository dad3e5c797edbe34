"""The test sets and runs of what was selected from an edition's pair."""

from collections.abc import Iterator, Sequence

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.edition_facts import outlier_systems
from difficulty_metric.inputs.edition_selection import EditionPart, Selection
from difficulty_metric.inputs.edition_texts import TextWithGaps, with_blanks
from difficulty_metric.inputs.editions import EditionPair
from difficulty_metric.inputs.runs import Run, TestSet


def system_runs(selection: Selection, by_domain: bool) -> list[Run]:
    """Every system's output and scores, on the whole test set or on each domain."""
    data = selection.data
    whole = data.testset(".".join(selection.references))
    outputs = {name: data.output(name) for name in data.output_paths if data.is_system(name)}
    runs = [Run(system, whole, with_blanks(output)) for system, output in outputs.items()]
    runs += [run for run in _score_runs(selection, whole) if data.is_system(run.system)]

    outliers = outlier_systems(data.edition, data.code)
    for run in runs:
        run.anchor = run.system not in outliers
    lines = _lines_with_reference(selection)
    whole.notes = [
        *whole.notes,
        *selection.notes,
        *_left_out_notes(data, lines),
        *_gap_notes(data, outputs, lines),
        *_outlier_notes(data, runs),
    ]
    return _on_parts(runs, _testsets(selection, whole, lines, by_domain))


def human_runs(selection: Selection, testsets: Sequence[TestSet]) -> list[Run]:
    """The human translations' outputs and scores on the selection's test sets, as no anchors."""
    data = selection.data
    whole = TestSet(data.edition, data.source)
    humans = [name for name in data.output_paths if not data.is_system(name)]
    runs = [Run(name, whole, with_blanks(data.output(name))) for name in humans]
    runs += [run for run in _score_runs(selection, whole) if not data.is_system(run.system)]
    for run in runs:
        run.anchor = False
    return _on_parts(runs, testsets)


def _score_runs(selection: Selection, whole: TestSet) -> Iterator[Run]:
    for metric, file in selection.score_files.items():
        is_old_name = metric == file.written != file.metric
        signature = file.metric if is_old_name else None
        for system, scores in selection.data.all_scores(file.name).items():
            yield Run(system, whole, None, metric, scores, signature=signature)


def _lines_with_reference(selection: Selection) -> list[int]:
    data = selection.data
    references = [data.reference(name) for name in selection.references]
    lines = list(range(len(data.source)))
    if references:
        lines = [line for line in lines if any(text[line] is not None for text in references)]
    if not lines:
        raise InputError(
            f"{data.folder} has no translation in {' or '.join(selection.references)} for any "
            f"segment of {data.code}. Choose another reference with --reference."
        )
    return lines


def _testsets(
    selection: Selection, whole: TestSet, lines: list[int], by_domain: bool
) -> list[TestSet]:
    parts = [EditionPart(selection, lines, None)]
    if by_domain:
        kept = set(lines)
        parts = [
            EditionPart(selection, [line for line in own if line in kept], domain)
            for domain, own in selection.data.domains().items()
            if not kept.isdisjoint(own)
        ]
    testsets = []
    for part in parts:
        testset = whole.part(part.domain or whole.name, part.lines)
        testset.edition_part = part
        testsets.append(testset)
    return testsets


def _on_parts(runs: Sequence[Run], testsets: Sequence[TestSet]) -> list[Run]:
    """The runs of a whole pair, cut to each of its test sets."""
    lines = {testset: testset.edition_part.lines for testset in testsets if testset.edition_part}
    parts = [run.part(testset, own) for run in runs for testset, own in lines.items()]
    return [part for part in parts if part]


def _left_out_notes(data: EditionPair, lines: list[int]) -> list[str]:
    total = len(data.source)
    if len(lines) == total:
        return []
    return [
        f"Segments of {data.edition} for which the reference supplies no translation are left "
        f"out: {total - len(lines):,} of {total:,}."
    ]


def _gap_notes(data: EditionPair, outputs: dict[str, TextWithGaps], lines: list[int]) -> list[str]:
    gaps = {system: sum(text[line] is None for line in lines) for system, text in outputs.items()}
    counts = [f"{count:,} of {system}" for system, count in gaps.items() if count]
    if not counts:
        return []
    return [
        f"Segments of {data.edition} for which a system supplies no translation count as empty "
        f"output: {', '.join(counts)}."
    ]


def _outlier_notes(data: EditionPair, runs: Sequence[Run]) -> list[str]:
    outliers = sorted({run.system for run in runs if not run.anchor})
    if not outliers:
        return []
    return [
        f"mt-metrics-eval's outliers in {data.edition} are ranked, but left out of linking its "
        f"test sets: {', '.join(outliers)}."
    ]
