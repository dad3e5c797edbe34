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
    """Fitted to the edition, if the board is of one. Otherwise each test set is a domain."""
    basis = board.export_basis
    systems = {row.system: row.adjusted for row in board.systems if row.metric == metric}
    runs = [row for row in board.runs if row.metric == metric]
    scores = ExportedScores()
    if selection := basis.selection:
        humans = basis.human_rows[metric]()
        systems |= {row.system: row.adjusted for row in humans.systems}
        references = board.references[metric].split(".")
        scores.findings += _system_findings(selection.data, systems, references)
        if known := selection.data.output_paths:
            systems = {name: score for name, score in systems.items() if name in known}
        _add_domains(scores, board, selection.data, systems, [*runs, *humans.runs])
    else:
        runs.sort(key=lambda run: run.testset)
        scores.by_domain = {(run.testset, run.system): run.adjusted for run in runs}
        if any(basis.parts.values()):
            scores.findings.append(
                "spans more than one edition's test sets, so mt-metrics-eval will not load it. "
                "Export one folder at a time for that."
            )
    scores.by_system = {(name,): score for name, score in systems.items()}
    return scores


def _system_findings(
    data: EditionPair, systems: dict[str, float], references: list[str]
) -> list[str]:
    known = data.output_paths
    findings = []
    if known and (unknown := [name for name in systems if name not in known]):
        findings.append(
            f"leaves out {listed(unknown)}, since mt-metrics-eval takes only the systems in "
            "system-outputs."
        )
    if unscored := [name for name in known if name not in systems and name not in references]:
        findings.append(
            f"has no score for {listed(unscored)}. mt-metrics-eval fills in 0 for each, or "
            "refuses the file when it loads strictly."
        )
    return findings


def _add_domains(
    scores: ExportedScores,
    board: Leaderboard,
    data: EditionPair,
    systems: dict[str, float],
    runs: list[RunScore],
) -> None:
    domains = sorted(data.domains())
    domain_of = {name: part.domain for name, part in board.export_basis.parts.items() if part}
    if None in domain_of.values():
        if len(domains) > 1:
            return
        domain_of = dict.fromkeys(domain_of, domains[0])

    adjusted = {(domain_of[run.testset], run.system): run.adjusted for run in runs}
    wanted = [(domain, system) for domain in domains for system in systems]
    if missing := [cell for cell in wanted if cell not in adjusted]:
        domain, system = missing[0]
        scores.findings.append(
            f"has no domain file. mt-metrics-eval needs every system in every domain, and "
            f"{system} has no score in {domain}."
        )
        return
    scores.by_domain = {cell: adjusted[cell] for cell in wanted}
    if data.has_canary:
        scores.by_domain |= {(CANARY, system): score for system, score in systems.items()}
        scores.findings.append(
            f"repeats each system's overall score for the domain {CANARY}, since mt-metrics-eval "
            "needs a number there."
        )
