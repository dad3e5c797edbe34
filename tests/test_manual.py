"""The examples, and the commands and Python that the docs show, run as they stand."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from samples import copy_demo, demo
from tiny_models import tiny_comet

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCKS = [
    (page.name, *block)
    for page in PAGES
    for block in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
]


def blocks(kind):
    return [pytest.param(text, id=page) for page, found, text in BLOCKS if found == kind]


@pytest.fixture
def prepare(sample, shared, needs):
    """The demo folder, with the data, extras and checkpoint that a piece of the docs names."""

    def folder_for(text):
        if "model.ckpt" in text:
            pytest.importorskip("comet")
            tiny_comet(sample / "my-comet", demo("posts.en") + demo("posts.de"))
        if re.search("neural|--probe |evaluate", text):
            needs(
                find_spec("ctranslate2") and find_spec("evaluate"), "the neural and evaluate extras"
            )
        for word, library in {
            "Seq2SeqTrainer": "accelerate",
            "torchmetrics": "torchmetrics",
        }.items():
            needs(word not in text or find_spec(library), library)
        for name in set(re.findall(r"DATA/(\w+)", text)):
            (sample / "DATA").mkdir(exist_ok=True)
            (sample / "DATA" / name).symlink_to(shared(name))
        if "penmt1.txt" in text:
            for path in (shared("posteditese") / "iwslt.en-de").glob("*.txt"):
                (sample / path.name).symlink_to(path)
        return sample

    return folder_for


@pytest.mark.parametrize("block", blocks("console"))
def test_commands_in_the_docs_run_and_print_what_they_show(cli, prepare, block):
    def plain(text):
        return " ".join(re.sub(r"version:[\d.]+", "", text).split())

    folder = prepare(block)
    steps = re.findall(r"^\$ difficulty-metric (.*)\n([^$]*)", block.replace("\\\n", ""), re.M)
    assert steps
    for command, shown in steps:
        printed = plain(cli(*shlex.split(command), cwd=folder).stdout)
        assert [
            piece for piece in re.split(r"\.\.\.|\n", shown) if plain(piece) not in printed
        ] == []


@pytest.mark.parametrize("code", blocks("python"))
def test_python_in_the_docs_runs(prepare, code):
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=prepare(code), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_an_example_runs(tmp_path, script):
    copy_demo(tmp_path / "demo")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"\d\.\d", done.stdout)


def test_the_example_plugin_adds_its_metric(cli, sample, tmp_path):
    package = shutil.copytree(ROOT / "examples" / "plugin", tmp_path / "plugin")
    install = [sys.executable, "-m", "pip", "install", "--target", tmp_path / "site", package]
    subprocess.run(install, check=True, capture_output=True)
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    command = ["leaderboard", sample / "runs.csv", "-l", "en-de", "-m", "recall", "-f", "json"]
    board = json.loads(cli(*command, env={"PYTHONPATH": path}).stdout)
    assert [row["system"] for row in board["systems"]] == ["fluent", "baseline", "wordwise"]
