"""The rules of docs/architecture.md on what may import what."""

import ast
import configparser
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import difficulty_metric

CORE = Path(difficulty_metric.__file__).parent
FOUNDATIONS = {"arrays", "errors", "forks", "languages", "parallel", "storage"}
PUBLIC_NAMES = [
    "InputError",
    "MeanMetric",
    "Metric",
    "Run",
    "TestSet",
    "adjust",
    "audit_reference",
    "correlate",
    "correlate_editions",
    "difficulty",
    "fit",
    "fit_tag_model",
    "known_testsets",
    "leaderboard",
    "load_atlas",
    "load_calibration",
    "load_tag_model",
    "measure_posteditese",
    "monitor",
    "read_lines",
    "read_runs",
    "render",
    "save",
    "scheduler",
]
"""Users' code relies on these, so the list only grows."""


def imported_names(source, package):
    """The dotted names that a module imports from the core, wherever the statement stands."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names |= {f"{module}.{alias.name}" for alias in node.names}
    prefix = "difficulty_metric."
    return {name.removeprefix(prefix) for name in names if name.startswith(prefix)}


def within(name, places):
    return any(name == place or name.startswith(f"{place}.") for place in places)


def imports(folder="."):
    """(file, name) for each import from the core by a file in this folder of it."""
    files = sorted((CORE / folder).rglob("*.py"))
    assert files
    return [
        (file.relative_to(CORE).as_posix(), name)
        for file in files
        for name in imported_names(
            file.read_text(encoding="utf-8"), ".".join(file.parent.relative_to(CORE.parent).parts)
        )
    ]


def test_imports_are_seen_in_every_form():
    source = """
import numpy, difficulty_metric.errors
from difficulty_metric import training
def later():
    from ..report.board import Leaderboard
    from . import runs
"""
    expected = {"errors", "training", "report.board.Leaderboard", "inputs.runs"}
    assert imported_names(source, "difficulty_metric.inputs") == expected


@pytest.mark.parametrize(
    ("stage", "allowed"),
    [
        ("equating", {"arrays"}),
        # The alignment check compares source and reference by the subword table.
        ("inputs", FOUNDATIONS | {"features.subwords"}),
        ("scoring", FOUNDATIONS | {"inputs"}),
    ],
    ids=["equating", "inputs", "scoring"],
)
def test_a_stage_imports_only_itself_and_what_it_is_allowed(stage, allowed):
    strays = [(file, name) for file, name in imports(stage) if not within(name, allowed | {stage})]
    assert strays == []


def test_only_the_fit_command_imports_training():
    files = {file for file, name in imports() if within(name, {"training"})}
    assert {file for file in files if not file.startswith("training/")} == {"commands/fit.py"}


def test_the_core_never_imports_the_integrations():
    assert [file for file, name in imports() if within(name, {"integrations"})] == []


def test_scoring_loads_no_training_code(sample):
    code = """
import sys
from difficulty_metric import adjust, leaderboard, read_lines, read_runs

assert leaderboard(read_runs("runs.csv", "en-de")).systems
source, reference, output = (read_lines(f"posts.{n}.txt") for n in ("en", "de", "fluent"))
adjust(source, "en-de", hypothesis=output, references=[reference])
print(*sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=sample, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    loaded = done.stdout.split()
    assert "difficulty_metric.equating.solution" in loaded
    assert [name for name in loaded if within(name, {"difficulty_metric.training"})] == []


def test_every_public_name_still_resolves():
    assert set(PUBLIC_NAMES) <= set(difficulty_metric.__all__)
    for name in difficulty_metric.__all__:
        assert callable(getattr(difficulty_metric, name)), name


def test_setup_lists_every_package_of_the_core():
    setup = configparser.ConfigParser()
    setup.read(Path(__file__).parents[1] / "setup.cfg")
    folders = [file.parent.relative_to(CORE.parent) for file in CORE.rglob("__init__.py")]
    assert {".".join(folder.parts) for folder in folders} <= set(
        setup["options"]["packages"].split()
    )
