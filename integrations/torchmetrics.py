"""A torchmetrics metric, for Lightning and plain PyTorch loops."""

import json
from collections.abc import Sequence
from typing import Any

from difficulty_metric import InputError
from difficulty_metric.errors import missing_extra
from difficulty_metric.integrations.training_loops import logged_scores, whole_references

try:
    import torch
    from torchmetrics import Metric
    from torchmetrics.utilities.data import dim_zero_cat
except ImportError as error:
    raise missing_extra("torchmetrics", "The torchmetrics metric") from error


class AdjustedScore(Metric):
    """Collects a test set, and gives its raw and adjusted score with the 95% interval.

    The `options` are those of `adjust`, such as `metric`. The texts are kept as the bytes of JSON
    lines, since only tensors are gathered from several processes.
    """

    is_differentiable = False
    full_state_update = False
    lines: Any

    def __init__(self, pair: str, **options: Any) -> None:
        super().__init__()
        self.pair = pair
        self.options = options
        self.add_state("lines", default=[], dist_reduce_fx="cat")

    def update(
        self, preds: Sequence[str], target: Sequence[str | Sequence[str]], source: Sequence[str]
    ) -> None:
        """Each has an item for each segment. That of `target` is a reference, or several."""
        columns = (preds, target, source)
        if any(isinstance(own, str) for own in columns) or len(set(map(len, columns))) > 1:
            raise InputError("preds, target and source must be lists of the same length.")
        lines = "".join(f"{json.dumps(row)}\n" for row in zip(*columns, strict=True))
        self.lines.append(torch.tensor(list(lines.encode()), dtype=torch.uint8, device=self.device))

    def forward(self, *args: Any, **kwargs: Any) -> None:
        """Only updates, since one step's few segments are no test set."""
        self.update(*args, **kwargs)

    def compute(self) -> dict[str, torch.Tensor]:
        lines = dim_zero_cat(self.lines).cpu().numpy().tobytes() if len(self.lines) else b""
        if not lines:
            raise InputError("There are no segments. Call update first.")
        output, target, source = zip(*map(json.loads, lines.splitlines()), strict=True)
        texts = {"hypothesis": output, "references": whole_references(target)}
        scores = logged_scores(source, self.pair, **texts, **self.options)
        return {name: torch.tensor(score, device=self.device) for name, score in scores.items()}
