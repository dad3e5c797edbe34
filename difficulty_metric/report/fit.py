"""What fitting gives: a calibration, and its error on what was left out."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.results import Result, Table


@dataclass(frozen=True)
class HeldOut:
    """The error left in the test-set effects of one fold, by weights and a slope fitted without it.

    The row for all folds, "each in turn", has the calibration's slope: 0 after a failed verdict.
    """

    metric: str
    left_out: str
    testsets: int
    error_ratio: float | None
    slope: float


@dataclass
class FitResult(Result):
    """A calibration, and how it did on what was left out in turn."""

    calibration: Calibration
    held_out: list[HeldOut] = field(default_factory=list)
    verdicts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def records(self) -> Iterator[dict[str, Any]]:
        return map(asdict, self.held_out)

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.calibration.signature(),
            "held_out": list(self.records()),
            "verdicts": self.verdicts,
        }

    def tables(self) -> list[Table]:
        return [
            Table(
                "Error in test-set effects, adjusted over raw, with each part of the data left out",
                ["Metric", "Left out", "Test sets", "Error ratio", "Slope"],
                [list(record.values()) for record in self.records()],
                footer=[
                    *(f"{metric}: {verdict}" for metric, verdict in self.verdicts.items()),
                    self.calibration.signature(),
                ],
            )
        ]
