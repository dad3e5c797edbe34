"""Each test set's name must mean one test set, within its language pair."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.languages import UNKNOWN_PAIR, Pair, parse_pair, parse_pairs


def one_testset_a_name(runs: Iterable[Run]) -> list[Run]:
    """The runs, with one TestSet object for each name. Refuses one name for two test sets.

    A run that gives only the name takes the texts that another run gives.
    """
    runs = _as_runs(runs)
    first_runs = {run.testset.name: run for run in reversed(runs) if run.testset.has_text}
    checked = []
    for run in runs:
        first = first_runs.setdefault(run.testset.name, run)
        if difference := _difference(first.testset, run.testset):
            raise InputError(
                f"The test set {run.testset.name} has two {difference} ({first.origin}; "
                f"{run.origin}). Give it the same texts in every run, or use two names."
            )
        checked.append(moved(run, first.testset))
    return checked


def in_one_pair(runs: list[Run], stated: str | Pair | None) -> list[Run]:
    """The runs, on test sets that all have the same pair: the stated one, or else their own."""
    known = [run.testset.pair for run in runs if run.testset.pair != UNKNOWN_PAIR]
    if stated is None and not known:
        raise InputError("Name the runs' language pair, such as en-de.")
    pair = known[0] if stated is None else parse_pair(stated)
    paired: dict[TestSet, TestSet] = {}
    for testset in dict.fromkeys(run.testset for run in runs):
        if testset.pair not in (pair, UNKNOWN_PAIR):
            raise InputError(
                f"The test set {testset.name} is {testset.pair}, not {pair}. Scores compare only "
                "within one language pair."
            )
        paired[testset] = testset if testset.pair == pair else copy.copy(testset)
        paired[testset].pair = pair
    return [moved(run, paired[run.testset]) for run in runs]


def by_pair(runs: Iterable[Run], wanted: str | Sequence[str] | None) -> dict[Pair, list[Run]]:
    """The runs of the wanted pairs, or of all, each with one TestSet object for a name.

    Test sets that have no pair take the only one that is wanted, or else that the others have.
    """
    pairs = parse_pairs(wanted)
    groups: dict[Pair, list[Run]] = defaultdict(list)
    for run in _as_runs(runs):
        groups[run.testset.pair].append(run)
    if without_pair := groups.pop(UNKNOWN_PAIR, []):
        if len(choices := pairs or list(groups)) != 1:
            raise InputError(f"Name the language pair of {without_pair[0].origin}, such as en-de.")
        groups[choices[0]] += without_pair
    if missing := [pair for pair in pairs if pair not in groups]:
        others = ", ".join(map(str, groups))
        raise InputError(f"The runs are {others}, not {missing[0]}.")
    return {
        pair: in_one_pair(one_testset_a_name(groups[pair]), pair)
        for pair in pairs or sorted(groups)
    }


def _as_runs(runs: Iterable[Run]) -> list[Run]:
    runs = list(runs)
    for run in runs:
        if not isinstance(run, Run):
            raise InputError(f"runs must be a list of Run objects, not of {type(run).__name__}.")
    if not runs:
        raise InputError("There are no runs.")
    return runs


def _difference(one: TestSet, other: TestSet) -> str | None:
    if one is other or not other.has_text:
        return None
    if one.source != other.source:
        return "sources"
    if (one.references, one.documents) != (other.references, other.documents):
        return "references or documents"
    return None


def moved(run: Run, testset: TestSet) -> Run:
    """The run on an equal test set. The caller's run stays as it is."""
    if run.testset is testset:
        return run
    copied = copy.copy(run)
    copied.testset = testset
    return copied
