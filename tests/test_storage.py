import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from difficulty_metric import InputError, storage
from difficulty_metric.cli.main import main
from difficulty_metric.storage import digest, write_whole


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "full"), InputError)],
)
def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(
    tmp_path, monkeypatch, fault, raised
):
    def half(path, content):
        with open(path, "wb") as file:
            file.write(content[:2])
        raise fault

    write_whole(tmp_path / "page", "old")
    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(raised):
        write_whole(tmp_path / "page", "the new page")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_key_tells_where_lines_and_parts_end():
    assert len({digest(["ab"]), digest(["a", "b"]), digest(["a"], ["b"]), digest(["ab", ""])}) == 4


def test_a_write_goes_through_a_link_and_keeps_the_mode(tmp_path):
    page, link = tmp_path / "page", tmp_path / "link"
    page.write_text("old")
    page.chmod(0o640)
    link.symlink_to(page)
    write_whole(link, "new")
    assert (link.is_symlink(), page.read_text()) == (True, "new")
    assert page.stat().st_mode & 0o777 == 0o640


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_whole(tmp_path / "pipe", "page")
    assert (os.read(reader, 9), (tmp_path / "pipe").is_fifo()) == (b"page", True)
    os.close(reader)


@pytest.mark.parametrize(
    "command",
    [
        "leaderboard absent.csv -l en-de --html .",
        "leaderboard absent.csv -l en-de --html new/",
        "leaderboard absent.csv -l en-de --export runs.csv",
        "fit absent.csv -l en-de -o .",
        "fit absent.csv -l en-de -o runs.csv/ours.json",
        "tagmodel absent.txt -l en -o .",
    ],
)
def test_an_unwritable_output_is_refused_before_anything_is_read(
    command, sample, monkeypatch, capsys
):
    monkeypatch.chdir(sample)
    assert main(command.split()) == 2
    assert "Cannot write" in capsys.readouterr().err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_standard_output_on_a_full_disk_is_one_message(sample):
    command = [sys.executable, "-m", "difficulty_metric", "difficulty", "posts.en.txt", "-l", "en"]
    with open("/dev/full", "w") as full:
        process = subprocess.run(command, cwd=sample, stdout=full, stderr=subprocess.PIPE)
    assert process.returncode == 2
    assert process.stderr == b"difficulty-metric: error: No space left on device.\n"


def test_a_cache_entry_does_not_outlive_its_code(monkeypatch):
    storage.save_cached("numbers", "key", np.arange(3))
    assert storage.load_cached("numbers", "key") is not None
    monkeypatch.setattr(storage, "code_version", lambda: "another")
    assert storage.load_cached("numbers", "key") is None


def test_the_codes_version_follows_its_content_and_not_its_place(write):
    folders = [write(f"{n}/a.py", [line]).parent for n, line in enumerate(["x=1", "x=1", "x=2"])]
    first, same, changed = map(storage.code_version, folders)
    assert first == same != changed
