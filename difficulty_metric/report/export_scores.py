"""Which scores of one metric are exported.

mt-metrics-eval wants one for each file in system-outputs but the references that were used, and for
nothing else. A domain-level file must have all of them in every domain of the edition.
"""

from dataclasses import dataclass, field

from difficulty_metric.inputs.editions import CANARY, EditionPair
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.rows import RunScore, listed

Level = dict[tuple[str, ...], float]
"""A file's scores, each under the names that stand before it on its line."""


@dataclass
class ExportedScores:
    """An empty level gets no file."""

    by_system: Level = field(default_factory=dict)
    by_domain: Level = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)
    """Each ends a sentence about the export."""


def exported_scores(board: Leaderboard, metric: str) -> ExportedScores:
    """Fitted to the edition, if the board is of one. A table's test sets are its domains."""
    basis = board.export_basis
    systems = {row.system: row.adjusted for row in board.systems if row.metric == metric}
    runs = [row for row in board.runs if row.metric == metric]
    scores = ExportedScores()
    if selection := basis.selection:
        humans = basis.human_rows[metric]()
        systems |= {row.system: row.adjusted for row in humans.systems}
        references = board.references[metric].split(".")
        systems = _loadable_systems(scores, selection.data, systems, references)
        _add_edition_domains(scores, board, selection.data, systems, [*runs, *humans.runs])
    elif any(basis.parts.values()):
        scores.findings.append(
            "spans more than one edition's test sets, so it has no domain file, and "
            "mt-metrics-eval loads it only for an edition with these systems. Export one folder "
            "at a time for that."
        )
    else:
        _add_testsets_as_domains(scores, systems, runs)
    scores.by_system = {(name,): score for name, score in systems.items()}
    return scores


def _loadable_systems(
    scores: ExportedScores, data: EditionPair, systems: dict[str, float], references: list[str]
) -> dict[str, float]:
    """The scores that the tool takes for this edition. The others are told in findings."""
    known = data.output_paths
    if not known:
        return systems
    if unknown := [name for name in systems if name not in known]:
        scores.findings.append(
            f"leaves out {listed(unknown)}, since mt-metrics-eval takes only the systems in "
            "system-outputs."
        )
    if spaced := [name for name in known if name in systems and name.split() != [name]]:
        scores.findings.append(
            f"leaves out {listed(spaced)}, since mt-metrics-eval cannot read a name with a space. "
            "Rename the file in system-outputs."
        )
    loadable = {name: systems[name] for name in systems if name not in [*unknown, *spaced]}
    if unscored := [name for name in known if name not in loadable and name not in references]:
        scores.findings.append(
            f"has no score for {listed(unscored)}. mt-metrics-eval fills in 0 for each, or "
            "refuses the file when it loads strictly."
        )
    return loadable


def _add_edition_domains(
    scores: ExportedScores,
    board: Leaderboard,
    data: EditionPair,
    systems: dict[str, float],
    runs: list[RunScore],
) -> None:
    domains = sorted(data.domains())
    domain_of = {name: part.domain or "" for name, part in board.export_basis.parts.items() if part}
    if not all(domain_of.values()):
        if len(domains) > 1:
            return
        domain_of = dict.fromkeys(domain_of, domains[0])

    adjusted: Level = {(domain_of[run.testset], run.system): run.adjusted for run in runs}
    _add_domains(scores, domains, systems, adjusted)
    if scores.by_domain and data.has_canary:
        scores.by_domain |= {(CANARY, system): score for system, score in systems.items()}
        scores.findings.append(
            f"repeats each system's overall score for the domain {CANARY}, since mt-metrics-eval "
            "needs a number there."
        )


def _add_testsets_as_domains(
    scores: ExportedScores, systems: dict[str, float], runs: list[RunScore]
) -> None:
    """One test set alone is no domain: the tool refuses a name that its edition does not have."""
    testsets = sorted({run.testset for run in runs})
    if len(testsets) == 1:
        return
    adjusted: Level = {(run.testset, run.system): run.adjusted for run in runs}
    _add_domains(scores, testsets, systems, adjusted)
    if scores.by_domain:
        scores.findings.append(
            f"has the domains {listed(testsets)}. mt-metrics-eval loads the domain file only for "
            "an edition with just these."
        )


def _add_domains(
    scores: ExportedScores, domains: list[str], systems: dict[str, float], adjusted: Level
) -> None:
    """Every system in every domain, or else nothing but a finding."""
    wanted = [(domain, system) for domain in domains for system in systems]
    if missing := [cell for cell in wanted if cell not in adjusted]:
        domain, system = missing[0]
        scores.findings.append(
            f"has no domain file. mt-metrics-eval needs every system in every domain, and "
            f"{system} has no score in {domain}."
        )
        return
    scores.by_domain = {cell: adjusted[cell] for cell in wanted}
