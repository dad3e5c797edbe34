"""The input rules, on every command that reads a source file."""

import gzip
import json
import os

import pytest

from difficulty_metric.storage import DATA

COMMANDS = {
    "sacrebleu": "sacrebleu posts.de.txt -i posts.fluent.txt -m chrf -w 4 --source {} --adjust",
    "leaderboard": "leaderboard table.csv -f json",
    "monitor": "monitor table.csv -f json",
    "difficulty": "difficulty {} -f json",
    "fit": "fit table.csv -m chrf -o made.json -f json",
}


@pytest.fixture(params=COMMANDS)
def run(request, cli, sample):
    def with_source(name, *more, pair="en-de", **options):
        table = (sample / "runs.csv").read_text().replace("posts.en.txt", name)
        (sample / "table.csv").write_bytes(table.encode(more[1] if more else "utf-8"))
        return cli(
            *COMMANDS[request.param].format(name).split(), "-l", pair, *more, cwd=sample, **options
        )

    with_source.command = request.param
    return with_source


def test_files_as_users_save_them_give_the_same_result(run, sample):
    clean = run("posts.en.txt").stdout
    json.loads(clean)
    for path in sample.glob("*.txt"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    (sample / "zipped.gz").write_bytes(gzip.compress((sample / "posts.en.txt").read_bytes()))
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run("zipped.gz", pair="eng_Latn-DEU", env=ascii_locale).stdout == clean
    for path in sample.glob("*.txt"):
        path.write_bytes(path.read_bytes().decode("utf-8-sig").encode("utf-16"))
    assert run("posts.en.txt", "--encoding", "utf-16").stdout == clean
    assert "--encoding" in run("posts.en.txt", status=2).stderr


def test_other_line_breaks_inside_a_segment_are_white_space(run, sample):
    clean, text = run("posts.en.txt").stdout, (sample / "posts.en.txt").read_text()
    for space in "\r\u2028\x85\x0c\t":
        text = text.replace(" ", space, 3)
    (sample / "posts.en.txt").write_bytes(text.encode())
    assert run("posts.en.txt").stdout == clean


@pytest.mark.parametrize("name", ["missing", "empty", "folder", "binary", "huge", "cut.gz"])
def test_a_bad_file_gets_one_message_that_names_it(run, sample, name):
    (sample / "empty").touch()
    (sample / "folder").mkdir()
    (sample / "binary").write_bytes(bytes(range(128)) * 9)
    (sample / "huge").write_text("x" * 300_000)
    (sample / "cut.gz").write_bytes(gzip.compress(b"line\n" * 999)[:-12])
    done = run(name, status=2)
    assert name in done.stderr
    assert (done.stderr.count("\n"), done.stdout) == (1, "")


def test_files_of_different_lengths_are_never_scored(run, sample):
    (sample / "short").write_text("one\ntwo\n")
    if run.command == "difficulty":
        assert len(json.loads(run("short").stdout)["segments"]) == 2
    else:
        assert "posts.de.txt has 30 lines but short has 2" in run("short", status=2).stderr


@pytest.mark.parametrize("run", ["sacrebleu", "leaderboard", "monitor", "fit"], indirect=True)
@pytest.mark.parametrize("name", ["posts.en.txt", "posts.de.txt", "posts.fluent.txt"])
def test_blank_lines_at_the_end_of_one_file_are_named_as_the_cause(run, sample, name):
    (sample / name).write_bytes((sample / name).read_bytes() + b"\n \n")
    assert f"{name} has only blank lines" in run("posts.en.txt", status=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        "leaderboard runs.csv -l en-de --html runs.csv",
        "leaderboard runs.csv -l en-de --html ./posts.de.txt",
        "fit runs.csv -l en-de -o manual.en.txt",
    ],
)
def test_no_output_overwrites_an_input(cli, sample, command):
    before = {path: path.read_bytes() for path in sample.iterdir()}
    assert "is an input" in cli(*command.split(), cwd=sample, status=2).stderr
    assert {path: path.read_bytes() for path in sample.iterdir()} == before


@pytest.mark.parametrize(
    "command",
    [
        "sacrebleu posts.de.txt -i posts.fluent.txt -w 4 --source posts.en.txt --adjust "
        "--documents ids.tsv",
        "leaderboard table.csv -m chrf -f json",
    ],
)
def test_documents_may_have_a_domain_before_their_id(cli, sample, command):
    (sample / "table.csv").write_text(
        "system,testset,source,reference,hypothesis,documents\n"
        "fluent,posts,posts.en.txt,posts.de.txt,posts.fluent.txt,ids.tsv\n"
    )

    def result(ids):
        (sample / "ids.tsv").write_text("\n".join(ids))
        return cli(*command.split(), "-l", "en-de", cwd=sample).stdout

    one_column = result(f"doc{line // 3}" for line in range(30))
    assert result(f"social\tdoc{line // 3}" for line in range(30)) == one_column
    assert result(f"doc{line}" for line in range(30)) != one_column


def test_a_cache_that_cannot_be_written_costs_only_time(run, sample):
    blocked = {"DIFFICULTY_METRIC_CACHE": str(sample / "runs.csv" / "cache")}
    assert run("posts.en.txt", env=blocked).stdout == run("posts.en.txt").stdout


@pytest.mark.skipif(not os.path.exists("/dev/stdin"), reason="It needs a path for a pipe.")
@pytest.mark.parametrize("run", ["sacrebleu", "leaderboard"], indirect=True)
def test_a_calibration_can_come_through_a_pipe(run, cli, sample):
    bundled = run("posts.en.txt").stdout
    command = [*COMMANDS[run.command].format("posts.en.txt").split(), "-l", "en-de"]
    calibration = (DATA / "calibrations" / "surface.json").read_text(encoding="utf-8")
    piped = cli(*command, "--estimator", "/dev/stdin", stdin=calibration, cwd=sample)
    assert piped.stdout == bundled
