"""Machine-translation scores adjusted for test-set difficulty.

Names are imported on first use, since imports cost more than a small job.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "InputError": "errors",
    "MeanMetric": "scoring.metric",
    "Metric": "scoring.metric",
    "Run": "inputs.runs",
    "TestSet": "inputs.runs",
    "adjust": "commands.adjust",
    "audit_reference": "posteditese.audit",
    "check_post_editing": "posteditese.audit",
    "correlate": "commands.correlate",
    "correlate_editions": "commands.correlate_editions",
    "device": "devices",
    "difficulty": "commands.difficulty",
    "fit": "commands.fit",
    "fit_tag_model": "posteditese.tag_model",
    "known_testsets": "commands.testsets",
    "leaderboard": "commands.leaderboard",
    "load_atlas": "atlas.atlas",
    "load_calibration": "calibration.loading",
    "load_tag_model": "posteditese.tag_model",
    "measure_posteditese": "posteditese.measure",
    "monitor": "commands.monitor",
    "read_lines": "inputs.reading",
    "read_runs": "commands.read_runs",
    "read_texts": "inputs.aligned",
    "render": "report.formats",
    "save": "report.files",
    "scheduler": "parallel",
    "stream_segments": "inputs.reading",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
