"""What the audit says of a reference."""

from dataclasses import dataclass
from typing import Any, Literal

from difficulty_metric.posteditese.lead import Lead

Verdict = Literal["identical", "post-edited", "no sign", "cannot tell"]


@dataclass(frozen=True)
class Suspect:
    """A reference that looks post-edited from a system, and the reason as a sentence."""

    reference: str
    system: str
    message: str


@dataclass(frozen=True)
class Audit:
    """The verdict on one reference. The `message` gives the finding, or why there is none."""

    reference: str
    verdict: Verdict
    message: str
    segments: int
    """How many segments the figures rest on."""
    suspects: list[Suspect]
    """The likeliest origin comes first."""
    leads: dict[str, Lead]
    """By system, the closest first. It is empty if too few segments count."""
    reason: str | None = None
    """In a few words, why it cannot tell."""

    def to_dict(self) -> dict[str, Any]:
        """The audit as JSON data."""
        return {
            "reference": self.reference,
            "verdict": self.verdict,
            "reason": self.reason,
            "message": self.message,
            "segments": self.segments,
            "systems": [
                {
                    "system": system,
                    "kept": lead.kept,
                    "rival": lead.rival,
                    "lead": lead.value,
                    "low": lead.low,
                    "high": lead.high,
                    "limit": lead.limit,
                }
                for system, lead in self.leads.items()
            ],
        }
