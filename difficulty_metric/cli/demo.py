"""Copy a small example into a folder, and run the flag and two leaderboards on it, offline."""

import subprocess
import sys
from pathlib import Path

from difficulty_metric.cli.common import new_parser
from difficulty_metric.errors import InputError

_FLAG = "-l en-de -m bleu chrf ter --source {0}.en.txt --adjust -f text -sh -q"
_STEPS = {
    "Four real systems' published BLEU, each on another year of WMT. The raw order is the reverse "
    "of their real one on FLORES, in the last column of published.csv. The atlas restores it:": (
        "leaderboard published.csv -l en-de"
    ),
    "The rest is model-written, the outputs too, on two test sets that the atlas does not know.\n"
    "One system, baseline, scores high on an easy test set:": (
        "sacrebleu manual.de.txt -i manual.baseline.txt " + _FLAG.format("manual")
    ),
    "The same system scores low on a hard one. The adjusted scores lie closer together:": (
        "sacrebleu posts.de.txt -i posts.baseline.txt " + _FLAG.format("posts")
    ),
    "Raw scores put wordwise above fluent, which ran only on the hard set. With baseline as an "
    "anchor, the leaderboard does not:": (
        "leaderboard runs.csv -l en-de -m chrf --html leaderboard.html"
    ),
}


def main(argv: list[str]) -> None:
    parser = new_parser("demo", __doc__)
    parser.add_argument("folder", nargs="?", default="demo", type=Path, help="default: demo")
    folder = parser.parse_args(argv).folder

    _copy_files(folder)
    print(f"The files are in {folder}. Its README.md says where they come from.")
    for text, command in _STEPS.items():
        print(f"\n{text}\n$ difficulty-metric {command}", flush=True)
        process = subprocess.run(
            [sys.executable, "-m", "difficulty_metric", *command.split()], cwd=folder
        )
        if process.returncode:
            raise SystemExit(process.returncode)
    print(f"\nThe page is {folder / 'leaderboard.html'}.")


def _copy_files(folder: Path) -> None:
    from difficulty_metric.storage import DATA, write_whole

    files = {folder / path.name: path.read_bytes() for path in (DATA / "demo").iterdir()}
    for path, content in files.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise InputError(
                f"{path} is in the way. Name another folder: difficulty-metric demo DIR"
            )
    if (folder / "leaderboard.html").exists() and not (folder / "runs.csv").exists():
        raise InputError(f"{folder / 'leaderboard.html'} is in the way. Name another folder.")
    for path, content in files.items():
        write_whole(path, content)
