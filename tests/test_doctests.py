"""The examples in docstrings print what they show."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

import difficulty_metric

CORE = Path(difficulty_metric.__file__).parent
MODULES = [
    ".".join(file.relative_to(CORE.parent).with_suffix("").parts).removesuffix(".__init__")
    for file in sorted(CORE.rglob("*.py"))
    if ">>>" in file.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_in_docstrings_hold(module):
    results = doctest.testmod(import_module(module), verbose=False)
    assert results.attempted > 0
    assert results.failed == 0
