"""The post-editese indicators of some texts, and what each says in words."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from math import inf
from typing import Any

from difficulty_metric.posteditese.audit_table import audit_table
from difficulty_metric.posteditese.edits import Edits
from difficulty_metric.posteditese.findings import Audit, Suspect
from difficulty_metric.results import Cell, Result, Table


@dataclass(frozen=True)
class Indicator:
    """How an indicator is shown and read. A lower value always points to the `tendency`."""

    title: str
    digits: int
    tendency: str
    lower: str
    higher: str
    bounds: tuple[float, float] = (0.0, inf)

    def reading(self, difference: float | None, p: float | None) -> str:
        """In words, which way a text's difference from the reference points."""
        if difference is None:
            return f"lower than in another translation of this source points to {self.tendency}"
        if p is None:
            return "too little text to tell it from the reference"
        if p >= 0.05:
            return "no clear difference from the reference"
        if difference < 0:
            return f"{self.lower}: points to {self.tendency}"
        return f"{self.higher}: points away from {self.tendency}"


_VARIETY = ("simplification", "less varied words", "more varied words")
INDICATORS = {
    "type_token_ratio": Indicator("Type-token ratio", 4, *_VARIETY, (0.0, 1.0)),
    "rarefied_type_token_ratio": Indicator(
        "Type-token ratio without replacement", 4, *_VARIETY, (0.0, 1.0)
    ),
    "mtld": Indicator("MTLD", 1, *_VARIETY),
    "lexical_density": Indicator(
        "Lexical density",
        4,
        "simplification",
        "fewer content words",
        "more content words",
        (0.0, 1.0),
    ),
    "length_ratio": Indicator(
        "Length ratio",
        4,
        "normalisation and interference",
        "closer to the source's length",
        "further from the source's length",
    ),
    "perplexity_difference": Indicator(
        "Perplexity difference",
        2,
        "interference",
        "tags more like the source language",
        "tags less like the source language",
        (-inf, inf),
    ),
}
CAVEAT = "These indicators describe style. They do not measure quality, or prove post-editing."


@dataclass(frozen=True)
class Measurement:
    """One indicator of one text with its 95% interval, and the same for text minus reference.

    Without a `value` there is a `reason`; with one there is a `reading`.
    """

    value: float | None = None
    low: float | None = None
    high: float | None = None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    p: float | None = None
    reading: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class MeasuredText:
    """A text's measurements, under the keys of `INDICATORS`."""

    name: str
    indicators: dict[str, Measurement]

    def to_dict(self) -> dict[str, Any]:
        """Each value under its indicator's key, and the rest under 'details'."""
        values = {key: measured.value for key, measured in self.indicators.items()}
        details = {key: asdict(measured) for key, measured in self.indicators.items()}
        return {"name": self.name, **values, "details": details}


@dataclass
class PostEditese(Result):
    """The indicators of each text and of the reference, and the reference's audit."""

    signature: str
    texts: list[MeasuredText]
    reference: MeasuredText | None
    suspect_references: list[Suspect]
    notes: list[str]
    audit: Audit | None = None
    """None without a reference."""
    edits: list[Edits] = field(default_factory=list)

    @property
    def all_texts(self) -> list[MeasuredText]:
        """The reference, if there is one, and then the texts."""
        return [self.reference, *self.texts] if self.reference else self.texts

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "texts": [text.to_dict() for text in self.texts],
            "reference": self.reference.to_dict() if self.reference else None,
            "suspect_references": list(map(asdict, self.suspect_references)),
            "edits": list(map(asdict, self.edits)),
            "audit": self.audit.to_dict() if self.audit else None,
            "notes": self.notes,
        }

    def records(self) -> Iterator[dict[str, Any]]:
        for text in self.all_texts:
            record = {"name": text.name, "role": "reference" if text is self.reference else "text"}
            for key, measured in text.indicators.items():
                fields = asdict(measured)
                record[key] = fields.pop("value")
                record |= {f"{key}_{name}": cell for name, cell in fields.items()}
            yield record | self._audit_record(text)

    def tables(self) -> list[Table]:
        tables = self.indicator_tables()
        if check := self.audit_table():
            tables.append(check)
        tables[-1].footer = [*tables[-1].footer, self.signature]
        return tables

    def indicator_tables(self) -> list[Table]:
        """A table for each of `INDICATORS`."""
        tables = [self._table(key, indicator) for key, indicator in INDICATORS.items()]
        uncorrected = ["p is not corrected for multiple comparisons."] if self.reference else []
        tables[-1].footer = [*tables[-1].footer, CAVEAT, *uncorrected]
        return tables

    def audit_table(self) -> Table | None:
        """The post-edit check, if there is a reference."""
        return audit_table(self.audit, self.edits) if self.audit else None

    def _audit_record(self, text: MeasuredText) -> dict[str, Any]:
        """The reference's row has the verdict, and each other text's has its edits."""
        if self.audit is None:
            return {}
        edits = next((edits for edits in self.edits if edits.system == text.name), None)
        return {
            "unchanged": edits.unchanged if edits else None,
            "ter": edits.ter if edits else None,
            "verdict": self.audit.verdict if text is self.reference else None,
        }

    def _table(self, key: str, indicator: Indicator) -> Table:
        columns, rows = ["Text", "Value", "Low", "High"], []
        for text in self.all_texts:
            measured = text.indicators[key]
            row: list[Cell] = [text.name, measured.value, measured.low, measured.high]
            reading = "(the reference)" if text is self.reference else measured.reading
            rows.append([*row, measured.difference, shown_p(measured.p), reading])
        if self.reference:
            columns += ["Difference", "p", "Against the reference"]
        reasons = (text.indicators[key].reason for text in self.all_texts)
        return Table(
            f"{indicator.title}, with 95% intervals (lower points to {indicator.tendency})",
            columns,
            [row[: len(columns)] for row in rows],
            indicator.digits,
            list(dict.fromkeys(filter(None, reasons))),
        )


def shown_p(p: float | None) -> str | None:
    """A p-value for a table, never rounded to 0."""
    return None if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"
