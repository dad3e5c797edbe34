"""Results as text, JSON, TSV, Markdown or LaTeX, written piece by piece. Users' text stays text."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from tabulate import tabulate

from difficulty_metric.errors import InputError
from difficulty_metric.report.escaping import latex, markdown
from difficulty_metric.report.escaping import shown as shown
from difficulty_metric.report.paper_latex import latex_paragraph, latex_tables
from difficulty_metric.report.paper_markdown import markdown_tables
from difficulty_metric.results import Cell, PaperTable, Result, Table

_PAGE = 5000


def render(result: Result, format: str = "text") -> str:
    """A result in one of the formats text, json, tsv, markdown and latex."""
    if format not in FORMATS:
        raise InputError(
            f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}. "
            "For CSV, use result.to_frame().to_csv()."
        )
    return "".join(FORMATS[format](result))


def _pages(rows: Iterable[Any]) -> Iterator[list[Any]]:
    rows = iter(rows)
    return iter(lambda: list(islice(rows, _PAGE)), [])


def _cells(table: Table, escape: Callable[[str], str]) -> tuple[list[bool], Iterator[list[str]]]:
    """Which columns hold text, and the rows as strings."""
    rows = iter(table.rows)
    first = list(islice(rows, _PAGE))
    textual = [any(isinstance(row[i], str) for row in first) for i in range(len(table.columns))]

    def strings(row: Sequence[Cell]) -> list[str]:
        return [escape(shown(c, 0)) if isinstance(c, str) else shown(c, table.digits) for c in row]

    return textual, map(strings, chain(first, rows))


def _text(table: Table) -> Iterator[str]:
    textual, rows = _cells(table, str)
    yield f"{shown(table.title, 0)}\n"
    for page in _pages(rows):
        align = ["left" if text else "right" for text in textual]
        yield tabulate(page, table.columns, disable_numparse=True, colalign=align) + "\n"
    yield from (f"{shown(line, 0)}\n" for line in table.footer)


def _markdown(table: Table) -> Iterator[str]:
    textual, rows = _cells(table, markdown)
    rule = [":--" if text else "--:" for text in textual]
    yield f"**{markdown(table.title)}**\n\n"
    for row in chain([list(map(markdown, table.columns)), rule], rows):
        yield f"| {' | '.join(row)} |\n"
    yield from (f"\n{markdown(line)}\n" for line in table.footer)


def _latex(table: Table) -> Iterator[str]:
    textual, rows = _cells(table, latex)
    yield f"% {shown(table.title, 0)}\n"
    yield f"\\begin{{tabular}}{{{''.join('l' if text else 'r' for text in textual)}}}\n\\toprule\n"
    yield " & ".join(map(latex, table.columns)) + " \\\\\n\\midrule\n"
    yield from (" & ".join(row) + " \\\\\n" for row in rows)
    yield "\\bottomrule\n\\end{tabular}\n"
    yield from (f"% {shown(line, 0)}\n" for line in table.footer)


def _each_table(write: Callable[[Table], Iterator[str]]) -> Callable[[Result], Iterator[str]]:
    def tables(result: Result) -> Iterator[str]:
        for number, table in enumerate(result.tables()):
            yield "\n" if number else ""
            yield from write(table)

    return tables


def _for_paper(
    write_finished: Callable[[Sequence[PaperTable]], Iterator[str]],
    write_plain: Callable[[Table], Iterator[str]],
    write_prose: Callable[[str], str],
) -> Callable[[Result], Iterator[str]]:
    def document(result: Result) -> Iterator[str]:
        paper = result.paper()
        if paper is None:
            yield from _each_table(write_plain)(result)
            return
        yield from write_finished(paper.tables)
        for table in paper.plain_tables:
            yield from write_plain(table)
            yield "\n"
        yield f"{write_prose(paper.paragraph)}\n"

    return document


def _tsv_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = shown(cell, 0)
    # A spreadsheet runs a cell that starts like a formula, and unwraps one in quotes.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", '"')) else text


def _tsv(result: Result) -> Iterator[str]:
    for number, record in enumerate(result.records()):
        if not number:
            yield "\t".join(record) + "\n"
        yield "\t".join(map(_tsv_cell, record.values())) + "\n"


def _json(result: Result) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    for number, (key, value) in enumerate(result.json_parts().items()):
        yield f"{',' if number else '{'}\n {encode(key)}: "
        if isinstance(value, list | Iterator):
            yield "["
            yield from (f"{',' if i else ''}\n  {encode(row)}" for i, row in enumerate(value))
            yield "\n ]"
        else:
            yield encode(value)
    yield "\n}\n"


FORMATS: dict[str, Callable[[Result], Iterator[str]]] = {
    "text": _each_table(_text),
    "json": _json,
    "tsv": _tsv,
    "markdown": _for_paper(markdown_tables, _markdown, markdown),
    "latex": _for_paper(latex_tables, _latex, latex_paragraph),
}
