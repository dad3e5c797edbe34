"""Every hand-set constant has its reason beside it, and its value in the manual."""

import ast
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ["atlas", "calibration", "equating", "evidence", "features", "scoring", "training"]
FILES = [
    "inputs/checks/*.py",
    "report/overall.py",
    *(f"posteditese/{name}.py" for name in ("audit", "edits", "lead", "links", "passages")),
    *(f"{name}/**/*.py" for name in PACKAGES),
]
NOT_OF_THE_METHOD = {"FORMAT", "Z95", "CHARACTERS_A_BATCH", "SEGMENT_OVERHEAD", "LONGEST"}


def constants():
    """The name, value and docstring of each public module-level number or tuple of numbers."""
    for path in sorted(p for files in FILES for p in (ROOT / "difficulty_metric").glob(files)):
        body = ast.parse(path.read_text(encoding="utf-8")).body
        for node, after in pairwise([*body, None]):
            if not isinstance(node, ast.Assign) or not isinstance(node.targets[0], ast.Name):
                continue
            name = node.targets[0].id
            parts = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
            is_number = all(type(getattr(part, "value", None)) in (int, float) for part in parts)
            if is_number and not name.startswith("_") and name not in NOT_OF_THE_METHOD:
                reason = after.value.value if isinstance(after, ast.Expr) else None
                yield name, ", ".join(map(ast.unparse, parts)), reason


def test_each_constant_has_a_reason():
    assert [name for name, _, reason in constants() if not reason] == []


def test_the_manual_has_each_constant_with_its_value():
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    rows = [f"| `{name}` | {value} |" for name, value, _ in constants()]
    assert len(rows) > 50
    assert [row for row in rows if row not in manual] == []
