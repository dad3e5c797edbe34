"""What every result offers, so that any of them can be printed in any format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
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


@dataclass(frozen=True)
class PaperScore:
    """A raw score, and the adjusted one with its margin of error, already rounded."""

    raw: str
    adjusted: str
    margin: str
    is_best: bool
    marks: str


@dataclass(frozen=True)
class PaperColumn:
    title: str
    scores: Mapping[str, PaperScore]
    """By system."""


@dataclass(frozen=True)
class PaperTable:
    """Systems by language pairs or test sets. `ranks` are those of the first column."""

    title: str
    caption: str
    signature: str
    systems: Sequence[str]
    ranks: Mapping[str, str]
    columns: Sequence[PaperColumn]

    @property
    def continued(self) -> str:
        """The caption of every part but the first."""
        return f"{self.title}, continued. The first part has the legend and the signature."

    def part(self, columns: Sequence[PaperColumn]) -> "PaperTable":
        """Some columns, with the systems that have a score in any of them."""
        systems = [s for s in self.systems if any(s in column.scores for column in columns)]
        ranks = self.ranks if columns[0] is self.columns[0] else {}
        return replace(self, systems=systems, ranks=ranks, columns=columns)


@dataclass(frozen=True)
class Paper:
    """What goes into a paper: finished tables, any plain ones, and what was done."""

    tables: Sequence[PaperTable]
    plain_tables: Sequence[Table]
    paragraph: str


class Result(ABC):
    """What a command gives. `notes` are what the user should know before citing it."""

    notes: list[str]

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The whole result as JSON data: unrounded, with None for what cannot be computed."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """The result as the text format shows it."""

    def paper(self) -> Paper | None:
        """The result as Markdown and LaTeX show it, if that is not as its `tables`."""
        return None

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
