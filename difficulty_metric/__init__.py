"""Machine-translation scores adjusted for test-set difficulty.

Names are imported on first use, since imports cost more than a small job.
"""

from importlib import import_module

__version__ = "0.1.0"

_HOMES = {
    "InputError": "errors",
    "Run": "inputs.runs",
    "TestSet": "inputs.runs",
    "audit_reference": "posteditese.audit",
    "correlate": "study",
    "correlate_editions": "study",
    "fit_tag_model": "posteditese.tag_model",
    "load_tag_model": "posteditese.tag_model",
    "measure_posteditese": "posteditese.measure",
    "scheduler": "parallel",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
