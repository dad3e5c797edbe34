"""Find the test sets that a user names, among those at hand or in the atlas."""

from collections.abc import Sequence

from difficulty_metric.atlas.atlas import Atlas, load_atlas
from difficulty_metric.atlas.entries import Entry
from difficulty_metric.atlas.names import plain_name
from difficulty_metric.atlas.recognition import recognise
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.testsets import moved
from difficulty_metric.inputs.runs import Run, TestSet, testsets_of
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.signature import Signature
from difficulty_metric.storage import digest

STANDARD_SEGMENTS = 1012
"""FLORES-200 devtest's size."""

_NO_ATLAS = "The atlas is off, as it is with --atlas none or with a calibration of your own"


def with_known_sizes(runs: Sequence[Run], atlas: Atlas | None) -> list[Run]:
    """The runs, with each test set that is only a name looked up. Refuses an unknown name."""
    known = {testset: testset for testset in testsets_of(runs) if testset.has_text}
    for run in runs:
        if run.testset.has_text:
            continue
        _refuse_several_references(run)
        if run.testset not in known:
            if atlas is None:
                raise InputError(f"{run.origin}: {_NO_ATLAS}, so give the test set's source.")
            if not (match := recognise(run.testset, atlas)):
                raise InputError(
                    f"{run.origin}: the atlas has no test set {run.testset.name} for "
                    f"{run.testset.pair}. Give its source, or a name from: difficulty-metric "
                    f"testsets -l {run.testset.pair}"
                )
            name, pair = run.testset.name, run.testset.pair
            known[run.testset] = TestSet.without_text(name, pair, match.entry.segments)
    return [moved(run, known[run.testset]) for run in runs]


def find_standard(name: str, testsets: Sequence[TestSet], atlas: Atlas | None) -> TestSet | None:
    """The standard test set, if it has a name: one of these, or else one without text."""
    if not name:
        return None
    own = _same_as(name, testsets, atlas) if atlas else None
    return TestSet.without_text(name, testsets[0].pair, STANDARD_SEGMENTS) if own is None else own


def source_key(testset: TestSet, atlas: Atlas | None) -> str:
    """Equal for one source text in any pair. FLORES has the same sentences in every language."""
    match = recognise(testset, atlas) if atlas else None
    if match is None or not match.is_whole:
        return digest(sorted(testset.source))
    entry = match.entry
    if entry.source is None or entry.name.startswith("flores"):
        return entry.name
    return digest(entry.source.sample)


def has_standard(pair: Pair) -> bool:
    """Whether FLORES has both languages, whichever atlas is in use."""
    known = load_atlas()
    return known is not None and known.has_standard(pair)


def named_testset(name: str, testsets: Sequence[TestSet], atlas: Atlas | None) -> TestSet:
    """The one of these test sets that has this name, or else the atlas's."""
    for testset in testsets:
        if testset.name == name or (not testset.has_text and testset.name == plain_name(name)):
            return testset
    pair = testsets[0].pair
    entry = atlas.page(pair).named(name) if atlas else None
    if atlas is None or entry is None:
        own = ", ".join(testset.name for testset in testsets)
        more = f", or from: difficulty-metric testsets -l {pair}" if atlas else f". {_NO_ATLAS}."
        raise InputError(
            f"There is no test set {name} with runs of this metric to be the scale. "
            f"Choose from: {own}{more}"
        )
    return testset_of_entry(entry, testsets, atlas)


def testset_of_entry(entry: Entry, testsets: Sequence[TestSet], atlas: Atlas) -> TestSet:
    """The one of these test sets that is the entry's, or else one without text."""
    own = _same_as(entry.name, testsets, atlas)
    return (
        TestSet.without_text(entry.name, testsets[0].pair, entry.segments) if own is None else own
    )


def _same_as(name: str, testsets: Sequence[TestSet], atlas: Atlas) -> TestSet | None:
    """The test set that is the atlas's of this name; of several, the first by its key."""
    same = [
        testset
        for testset in testsets
        if (match := recognise(testset, atlas)) and match.is_whole and match.entry.name == name
    ]
    return min(same, key=lambda testset: testset.key, default=None)


def _refuse_several_references(run: Run) -> None:
    count = Signature.parse(run.signature).settings.get("nrefs", "1") if run.signature else "1"
    if count != "1":
        raise InputError(
            f"{run.origin} has nrefs:{count}, and the atlas's test sets have one reference. "
            "Give the test set's source and references."
        )
