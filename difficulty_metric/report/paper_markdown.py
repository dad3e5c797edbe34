"""Finished tables in Markdown."""

from collections.abc import Iterator, Sequence

from difficulty_metric.report.escaping import markdown, shown
from difficulty_metric.results import PaperScore, PaperTable

_MOST_COLUMNS = 8
"""Pairs or test sets side by side. A wider table goes on below."""


def markdown_tables(tables: Sequence[PaperTable]) -> Iterator[str]:
    for table in tables:
        caption = f"{markdown(table.caption)} Signature: {_code(table.signature)}"
        for start in range(0, len(table.columns), _MOST_COLUMNS):
            yield from _rows(table.part(table.columns[start : start + _MOST_COLUMNS]))
            yield f"\n{markdown(table.continued) if start else caption}\n\n"


def _rows(table: PaperTable) -> Iterator[str]:
    titles = [f"{markdown(c.title)} {kind}" for c in table.columns for kind in ("raw", "adjusted")]
    stub = ["Rank", "System"] if table.ranks else ["System"]
    rows = [stub + titles, [":--"] * len(stub) + ["--:"] * len(titles)]
    for system in table.systems:
        scores = [cell for column in table.columns for cell in _cells(column.scores.get(system))]
        rank = [table.ranks.get(system, "")] if table.ranks else []
        rows.append([*rank, markdown(system), *scores])
    return (f"| {' | '.join(row)} |\n" for row in rows)


def _cells(score: PaperScore | None) -> list[str]:
    if score is None:
        return ["\N{EN DASH}"] * 2
    adjusted = f"**{score.adjusted}**" if score.is_best else score.adjusted
    return [score.raw, f"{adjusted} ±{score.margin}{score.marks}"]


def _code(text: str) -> str:
    return markdown(text) if "`" in text else f"`{shown(text, 0)}`"
