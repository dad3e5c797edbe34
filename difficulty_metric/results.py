"""What every result offers, so that any of them can be printed in any format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Cell = str | float | int | None


@dataclass
class Table:
    """Rows for people to read. Numbers are shown with `digits` decimals."""

    title: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    digits: int = 2
    footer: Sequence[str] = ()


class Result(ABC):
    """What a command gives. `notes` are what the user should know before citing it."""

    notes: list[str]

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The whole result as JSON data: unrounded, with None for what cannot be computed."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """The result as the text, Markdown and LaTeX formats show it."""

    @abstractmethod
    def records(self) -> Iterable[dict[str, Any]]:
        """The main rows, flat and with the same keys: the TSV format and the data frame."""

    def to_frame(self) -> "pd.DataFrame":
        """The main rows as a pandas data frame."""
        import pandas as pd

        return pd.DataFrame(self.records())

    def json_parts(self) -> dict[str, Any]:
        """`to_dict`, but a long list may be an iterator."""
        return self.to_dict()
