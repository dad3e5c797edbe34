"""Every command reads a team's exports as it reads the plain texts in them."""

import json

import pytest
from exports import EXPORTS, save
from samples import demo

ROWS = list(zip(*(demo(f"posts.{name}") for name in ("en", "de", "fluent")), strict=True))
PLAIN = {"source": "posts.en.txt", "reference": "posts.de.txt", "output": "posts.fluent.txt"}
TABLE = "system,testset,source,reference,hypothesis\nfluent,posts,{source},{reference},{output}\n"
COMMANDS = {
    "sacrebleu": "sacrebleu {reference} -i {output} --source {source} -m chrf -w 4 --adjust",
    "leaderboard": "leaderboard table.csv -m chrf -f tsv",
    "correlate": "correlate -s {source} --scores posts.scores -f tsv",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_an_export_gives_the_plain_texts_result_without_a_pair(cli, sample, command):
    def result(files, *more):
        (sample / "table.csv").write_text(TABLE.format(**files))
        printed = cli(*COMMANDS[command].format(**files).split(), *more, cwd=sample).stdout
        return printed.replace(files["source"], "")

    clean = result(PLAIN, "-l", "en-de")
    for name in ("a.mxliff", "a.xlsx"):
        save(sample / name, EXPORTS[name](ROWS))
        assert result(dict.fromkeys(PLAIN, name)) == clean


def test_an_export_can_come_through_a_pipe(cli, sample):
    command = "sacrebleu posts.de.txt --source posts.en.txt -l en-de -m chrf --adjust"
    clean = cli(*command.split(), "-i", PLAIN["output"], cwd=sample).stdout
    assert cli(*command.split(), cwd=sample, stdin=EXPORTS["a.xml"](ROWS)).stdout == clean


def test_what_is_left_out_is_in_a_leaderboards_notes(cli, sample):
    (sample / "table.csv").write_text(TABLE.format(**dict.fromkeys(PLAIN, "job.xlf")))
    board = json.loads(cli("leaderboard", "table.csv", "-f", "json", cwd=sample).stdout)
    assert board["runs"][0]["segments"] == 58
    assert "Segments that job.xlf marks not to translate are skipped: 2." in board["notes"]


def test_a_batchs_segments_without_mt_are_left_out_with_a_note(cli, sample):
    batch = sample / "may.xlf"
    batch.write_bytes(batch.read_bytes().replace(b'origin="MT"', b'origin="TM"', 4))
    done = cli("monitor", "batches.csv", "-m", "chrf", cwd=sample)
    assert "no mt in may.xlf are left out: 4 of 30" in done.stderr
    assert done.stdout.count("ALARM") == 1


def test_metricx_counts_errors_in_a_correlation(cli, sample):
    lengths = [len(segment) for segment, _, _ in ROWS]
    (sample / "a.jsonl").write_text("".join(f'{{"prediction": {n}}}\n' for n in lengths))
    (sample / "a.txt").write_text("".join(f"{n}\n" for n in lengths))
    command = ["correlate", "-s", "posts.en.txt", "-l", "en-de", "-f", "json", "--scores"]
    stated = cli(*command, "a.txt", "--lower-is-better", cwd=sample).stdout
    assert cli(*command, "a.jsonl", cwd=sample).stdout == stated
    assert cli(*command, "a.txt", cwd=sample).stdout != stated


@pytest.mark.parametrize(
    "command",
    [
        "leaderboard batches.csv --html jan.xlf",
        "fit batches.csv -o jan.xlf",
        "tagmodel jan.xlf:source -l en -o jan.xlf",
    ],
)
def test_no_output_overwrites_a_file_that_is_named_with_a_field(cli, sample, command):
    assert "is an input" in cli(*command.split(), cwd=sample, status=2).stderr
