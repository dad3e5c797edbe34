"""A leaderboard as mt-metrics-eval's score files."""

import re
from collections import defaultdict
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.scoring.scored import ScoredRuns


def file_name(name: str) -> str:
    """A name with only the characters that are safe in any file system."""
    return re.sub(r"[^\w.+-]+", "_", name)


def reference_label(scored: ScoredRuns) -> str:
    """What a score file's name ends in: the reference's name, or 'src' for a metric without one."""
    if not scored.testsets_with_text:
        return "refA" if scored.definition.reads_reference else "src"
    testset = scored.testsets_with_text[0]
    if not testset.references or not scored.definition.reads_reference:
        return "src"
    path = Path(testset.reference_names[0])
    in_edition = path.parent.name == "references"
    named = re.search(r"\.(\w+)\.txt$" if in_edition else r"\.(ref\w+)\.txt$", path.name)
    return named[1] if named else "refA"


def score_files(board: Leaderboard, folder: Path) -> dict[Path, str]:
    """A system-level and a domain-level file for each metric, negated where lower is better."""
    names = {name for run in board.runs for name in (run.system, run.testset)}
    unspaced = {name: "_".join(name.split()) for name in names}
    if len(set(unspaced.values())) < len(names):
        raise InputError("Score files cannot hold spaces, and two names differ only in those.")
    lines = defaultdict(list)

    def add(metric: str, level: str, cells: list[str], score: float) -> None:
        stem = f"adj_{file_name(metric)}-{file_name(board.references[metric])}"
        signed = score if board.higher_is_better[metric] else -score
        lines[folder / f"{stem}.{level}.score"].append("\t".join([*cells, f"{signed}\n"]))

    for system in board.systems:
        add(system.metric, "sys", [unspaced[system.system]], system.adjusted)
    for run in sorted(board.runs, key=lambda run: run.testset):
        add(run.metric, "domain", [unspaced[run.testset], unspaced[run.system]], run.adjusted)
    return {path: "".join(rows) for path, rows in lines.items()}
