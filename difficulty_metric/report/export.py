"""A leaderboard as mt-metrics-eval's score files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.export_names import pair_code
from difficulty_metric.report.export_scores import Level, exported_scores

_SCORE_FILE = re.compile(r"adj_.+\.(sys|domain)\.score")


@dataclass
class Export:
    """Each file's content, and notes on what mt-metrics-eval will miss or refuse."""

    files: dict[Path, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def file_name(name: str) -> str:
    """A name with only the characters that are safe in any file system."""
    return re.sub(r"[^\w.+-]+", "_", name)


def is_score_file(path: Path) -> bool:
    """Whether it is named as an export's files are."""
    return bool(_SCORE_FILE.fullmatch(path.name))


def score_files(board: Leaderboard, folder: Path) -> Export:
    """One pair's system-level and domain-level files, negated where lower is better."""
    _check_names(board)
    code = pair_code(board)
    export = Export()
    for metric, references in board.references.items():
        scores = exported_scores(board, metric)
        sign = 1 if board.higher_is_better[metric] else -1
        name = f"adj_{file_name(metric)}-{file_name(references)}"
        stem = folder / "metric-scores" / code / name
        export.notes += [f"The export {code}/{name} {finding}" for finding in scores.findings]
        for suffix, level in (("sys", scores.by_system), ("domain", scores.by_domain)):
            path = Path(f"{stem}.{suffix}.score")
            if level:
                export.files[path] = _content(level, sign)
            elif path.exists():
                export.notes.append(f"{path} is from an earlier export, and is not up to date.")
    return export


def _check_names(board: Leaderboard) -> None:
    names = {name for run in board.runs for name in (run.system, run.testset)}
    if len(set(map(_unspaced, names))) < len(names):
        raise InputError("Score files cannot hold spaces, and two names differ only in those.")


def _unspaced(name: str) -> str:
    return "_".join(name.split())


def _content(level: Level, sign: int) -> str:
    rows = [[*map(_unspaced, names), str(sign * score)] for names, score in level.items()]
    return "".join("\t".join(row) + "\n" for row in rows)
