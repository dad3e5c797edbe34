"""The reference audit of a leaderboard's test sets: what it reports, and what it keeps apart."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from difficulty_metric import forks
from difficulty_metric.inputs.runs import Run, TestSet, outputs_on, testsets_of
from difficulty_metric.posteditese.audit import audit_checked_outputs
from difficulty_metric.posteditese.findings import Audit
from difficulty_metric.posteditese.links import favour_of, link_groups
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.rows import listed

Audits = Mapping[TestSet, Sequence[Audit]]
_SEGMENTS_WORTH_A_FORK = 5000


def start_audits(runs: Sequence[Run]) -> Callable[[], Audits]:
    """Begin to audit each test set that has an output. Call what this returns for the audits."""
    outputs = {testset: own for testset in testsets_of(runs) if (own := outputs_on(testset, runs))}

    def audit_all() -> list[list[Audit]]:
        return [audit_checked_outputs(testset, own) for testset, own in outputs.items()]

    segments = sum(len(testset) * len(own) for testset, own in outputs.items())
    audits = forks.meanwhile(audit_all) if segments > _SEGMENTS_WORTH_A_FORK else audit_all
    return lambda: dict(zip(outputs, audits(), strict=True))


def suspect_runs(runs: Sequence[Run], audits: Audits) -> set[Run]:
    """The runs of systems that their test set's reference seems to be post-edited from."""
    suspects = {
        (suspect.system, testset)
        for testset, own in audits.items()
        for audit in own
        for suspect in audit.suspects
    }
    return {run for run in runs if (run.system, run.testset) in suspects}


def group_runs(runs: Sequence[Run], audits: Audits) -> dict[Run, int]:
    """Each run's link group. A system's runs link only within one."""
    testsets_by_system: dict[str, dict[TestSet, None]] = defaultdict(dict)
    for run in runs:
        testsets_by_system[run.system][run.testset] = None
    groups = {}
    for system, testsets in testsets_by_system.items():
        favours = [favour_of(system, audits.get(testset, ())) for testset in testsets]
        for testset, group in zip(testsets, link_groups(favours), strict=True):
            groups[system, testset] = group
    return {run: groups[run.system, run.testset] for run in runs}


def report_audits(audits: Audits, groups: Mapping[Run, int], board: Leaderboard) -> None:
    """Add every audit to the board, with a note on each suspect and one on the other references."""
    for testset, own in audits.items():
        place = {"testset": testset.name, "pair": board.pair}
        for audit in own:
            board.audits.append(audit.to_dict() | place)
            board.suspect_references += [vars(suspect) | place for suspect in audit.suspects]
            if audit.suspects:
                board.notes.append(audit.message)
    board.notes += [
        f"The reference of {run.testset.name} favours {run.system} clearly more than others do, so "
        "that system links it only to test sets that favour it alike."
        for run, group in groups.items()
        if group
    ]
    board.notes += _summary(audits)


def _summary(audits: Audits) -> list[str]:
    """One note on all the references without a suspect, or none if there are none."""
    names_by_outcome = defaultdict(list)
    for testset, own in audits.items():
        for audit in own:
            name = testset.name if len(own) == 1 else audit.reference
            if audit.verdict == "no sign":
                names_by_outcome["no sign of post-editing"].append(name)
            elif audit.verdict == "cannot tell":
                names_by_outcome[f"cannot tell ({audit.reason})"].append(name)
    parts = [
        f"{outcome} for {listed(sorted(names))}"
        for outcome, names in sorted(names_by_outcome.items())
    ]
    return [f"Reference audit: {'; '.join(parts)}."] if parts else []
