"""The post-edit check as a table: each output's edits and lead, and the verdict below."""

from collections.abc import Sequence

from difficulty_metric.posteditese.edits import INDEPENDENT_TER, INDEPENDENT_UNCHANGED, Edits
from difficulty_metric.posteditese.findings import Audit
from difficulty_metric.results import Cell, Table

_COLUMNS = ["Text", "Unchanged %", "TER", "Kept %", "Lead", "Low", "High", "Limit"]


def audit_table(audit: Audit, edits: Sequence[Edits]) -> Table:
    """Shares are in percent. Without enough text for the leads, their columns are left out."""
    rows = []
    for edit in edits:
        row: list[Cell] = [edit.system, 100 * edit.unchanged, edit.ter]
        if lead := audit.leads.get(edit.system):
            figures = lead.kept, lead.value, lead.low, lead.high, lead.limit
            row += [100 * figure for figure in figures]
        rows.append(row)
    yardstick = (
        "Independent translations of running text have {:.0%} to {:.0%} of their segments "
        "unchanged, and a TER of {} to {}. Short or repeated strings agree more often."
    ).format(*INDEPENDENT_UNCHANGED, *INDEPENDENT_TER)
    footer = [audit.message, yardstick]
    if any(edit.ter is None for edit in edits):
        footer.append("TER is slow, so only the closest have it. sacreBLEU gives the rest.")
    return Table(
        title=f"Post-edit check of {audit.reference}: {audit.verdict}",
        columns=_COLUMNS if audit.leads else _COLUMNS[:3],
        rows=rows,
        digits=1,
        footer=footer,
    )
