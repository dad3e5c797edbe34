import json
import re
import subprocess
import sys

import pytest

COMMANDS = [
    "demo",
    "leaderboard",
    "monitor",
    "cache",
    "testsets",
    "difficulty",
    "posteditese",
    "correlate",
    "tagmodel",
    "fit",
]


def test_help_lists_every_command_and_imports_nothing_heavy(cli):
    assert all(name in cli("--help").stdout for name in [*COMMANDS, "sacrebleu", "comet"])
    for arguments in (["--help"], *([name, "--help"] for name in COMMANDS)):
        assert "numpy" not in cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr


def test_the_default_path_imports_no_heavy_library(cli, sample):
    done = cli(
        "leaderboard", sample / "runs.csv", "-l", "en-de", env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"pandas", "scipy", "spacy", "torch", "matplotlib"}


def test_the_demo_runs_twice_and_spares_other_files(cli, tmp_path):
    for _ in range(2):
        printed = cli("demo", cwd=tmp_path).stdout
        assert "adj-TER" in printed
    in_real_order = ["google", "bergamot-tiny", "opus-mt", "nllb-600m"]
    assert re.findall(r"^[\d-]+ +(\S+)", printed, re.M)[1:5] == in_real_order
    assert "fluent" in (tmp_path / "demo" / "leaderboard.html").read_text(encoding="utf-8")
    (tmp_path / "demo" / "runs.csv").write_text("mine")
    assert "in the way" in cli("demo", cwd=tmp_path, status=2).stderr


def test_the_leaderboards_json_has_the_documented_keys(cli, sample):
    board = json.loads(cli("leaderboard", sample / "runs.csv", "-l", "en-de", "-f", "json").stdout)
    keys = {
        "runs": "system testset metric raw adjusted low high evidence",
        "systems": "system metric adjusted low high rank rank_low rank_high",
        "comparisons": "a b metric difference low high p",
    }
    assert all(
        set(names.split()) <= row.keys() for key, names in keys.items() for row in board[key]
    )
    assert (list(board["signatures"]), len(board["comparisons"])) == (["bleu", "chrf"], 6)


def test_two_runs_at_once_share_an_empty_cache(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE", str(tmp_path / "fresh"))
    command = [
        sys.executable,
        "-m",
        "difficulty_metric",
        "leaderboard",
        sample / "runs.csv",
        "-l",
        "en-de",
    ]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (process.communicate()[0] for process in both)
    assert first == second == subprocess.run(command, capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--relative-to nope", "Choose from: manual, posts"),
        ("--plot a.jpg", ".svg, .pdf or .png"),
        ("-m meteor", "cannot be computed"),
        ("--by domain", "not a table"),
        ("--estimator nope", "surface, linguistic, neural"),
        ("--html posts.de.txt/page.html", "Cannot write"),
    ],
)
def test_bad_options_get_one_message(cli, sample, arguments, message):
    done = cli("leaderboard", "runs.csv", "-l", "en-de", *arguments.split(), cwd=sample, status=2)
    assert message in done.stderr
