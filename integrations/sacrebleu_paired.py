"""Whole intervals in sacreBLEU's `PairedTest`.

That test makes each ± from resampled scores alone, and asks the metric nothing. So its call is
wrapped, once an adjusted metric takes part in one. Other metrics' results pass through unchanged.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import wraps
from typing import Any

from .sacrebleu_bulk import References
from .wrapping import hook_gone

_MARK = "gives_whole_intervals"


class WholeInterval(ABC):
    """A metric whose scores are uncertain by more than sampling."""

    @abstractmethod
    def margin(self, hypotheses: Sequence[str], references: References) -> float:
        """The longer side of the 95% interval of an output's score."""


def wrap_paired_test() -> None:
    """Make `PairedTest` ask each `WholeInterval` for its ±. A second call does nothing."""
    from sacrebleu import significance

    test_class: Any = getattr(significance, "PairedTest", object)
    if "__call__" not in vars(test_class):
        raise hook_gone(significance, "PairedTest.__call__")
    original = test_class.__call__
    if hasattr(original, _MARK):
        return

    @wraps(original)
    def call(test: Any) -> Any:
        signatures, table = original(test)
        for name, metric in _hook(test, "metrics").items():
            if isinstance(metric, WholeInterval):
                _correct(table[name], metric, test)
        return signatures, table

    setattr(call, _MARK, True)
    test_class.__call__ = call


def clear_identical(cells: Sequence[Any], outputs: Sequence[Sequence[str]]) -> None:
    """Give p = 1 to an output that equals the baseline's. sacreBLEU gives it its smallest p."""
    baseline = list(outputs[0])
    for cell, output in zip(cells[1:], outputs[1:], strict=True):
        if list(output) == baseline:
            cell.p_value = 1.0


def _correct(cells: Sequence[Any], metric: WholeInterval, test: Any) -> None:
    outputs = [output for _, output in _hook(test, "named_systems")]
    for cell, output in zip(cells, outputs, strict=True):
        if _hook(cell, "ci") is not None:
            cell.ci = metric.margin(output, _hook(test, "references"))
    clear_identical(cells, outputs)


def _hook(owner: Any, name: str) -> Any:
    """An attribute of one of sacreBLEU's objects, which a later release may have dropped."""
    from sacrebleu import significance

    if not hasattr(owner, name):
        raise hook_gone(significance, f"{type(owner).__name__}.{name}")
    return getattr(owner, name)
