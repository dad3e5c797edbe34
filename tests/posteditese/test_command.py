import gzip
import json
from importlib.util import find_spec

import pytest

from difficulty_metric.cli.main import main

# Model-written.
SOURCE = [f"Der Gast {n} trinkt {'sehr ' * (n % 3)}gern Kaffee." for n in range(12)]
TEXT = [f"Guest {n} likes the café{' a lot' * (n % 2)}." for n in range(12)]
CLEAN = "".join(f"{line}\n" for line in TEXT)


@pytest.fixture
def run(write, tmp_path, capsys):
    """Measure a file with this content; the JSON of its text, or else the error message."""
    source = write("source.txt", SOURCE)

    def measure(content, *options, name="text.txt"):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content)
        arguments = ["-s", source, "-t", path, "-l", "de-en", "-f", "json", *options]
        status = main(["posteditese", *map(str, arguments)])
        out, error = capsys.readouterr()
        assert status == (0 if out else 2)
        return json.loads(out)["texts"][0] | {"name": ""} if out else error

    return measure


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{CLEAN}",
        CLEAN.replace("\n", "\r\n"),
        CLEAN[:-1],
        *(CLEAN.replace(" likes", f"{space}likes") for space in "\r\u2028\x85\f\t"),
    ],
    ids=range(8),
)
def test_line_ends_and_marks_change_nothing(run, content):
    assert run(content.encode()) == run(CLEAN.encode())


def test_compression_encodings_and_paths_change_nothing(run):
    clean = run(CLEAN.encode())
    assert {"type_token_ratio", "lexical_density", "length_ratio", "perplexity_difference"} < {
        *clean
    }
    assert run(gzip.compress(CLEAN.encode()), name="mé text.gz") == clean
    assert run(CLEAN.encode("cp1252"), "--encoding", "cp1252") == clean


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (
            CLEAN.encode("cp1252"),
            "t.txt",
            "t.txt, line 1: not utf-8 text. Name the file's encoding",
        ),
        (b"one\n", "t.txt", "t.txt has 1 lines but"),
        (b"", "t.txt", "t.txt is empty"),
        (b"\0\1", "t.txt", "t.txt, line 1: binary"),
        (b"a" * 200_001, "t.txt", "limit of 200,000"),
        (None, "absent.txt", "absent.txt: No such file"),
        (None, ".", "Is a directory"),
    ],
    ids=range(7),
)
def test_bad_files_are_refused(run, content, name, message):
    assert message in run(content, name=name)


def test_documents_set_the_groups(run, write):
    documents = write("docs", ["a", "a", "a", *"bcdefghij"])
    grouped, plain = run(CLEAN.encode(), "--documents", documents), run(CLEAN.encode())
    assert grouped["length_ratio"] == pytest.approx(plain["length_ratio"])
    assert grouped["details"]["length_ratio"]["low"] != plain["details"]["length_ratio"]["low"]


def test_standard_input_in_any_locale_and_names_stay_text(cli, write, tmp_path):
    write("source", SOURCE), write("=1+1", TEXT), write("007", TEXT)
    arguments = ["-s", "source", "-t", "-", "=1+1", "007", "-l", "de-cs", "-f", "tsv"]
    done = cli("posteditese", *arguments, stdin=CLEAN, env={"LC_ALL": "C"}, cwd=tmp_path)
    rows = [line.split("\t") for line in done.stdout.splitlines()[1:]]
    assert [row[0] for row in rows] == ["'-", "'=1+1", "007"]
    assert rows[0][1:] == rows[1][1:]


def test_a_cluster_gives_the_same_result(run, cache, needs):
    needs(find_spec("distributed"), "the dask extra")
    import distributed

    content = CLEAN.replace("Guest", "Visitor").encode()
    settings = {"processes": False, "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=1, **settings) as cluster:
        remote = run(content, "--scheduler", cluster.scheduler_address)
    for entry in (cache / "tags").glob("*.npz"):
        entry.unlink()
    assert remote["lexical_density"] > 0
    assert remote == run(content)
