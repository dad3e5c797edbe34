"""Finished tables in LaTeX. They need booktabs alone, and are cut into parts that fit a page."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from difficulty_metric.report.escaping import latex, settable, shown
from difficulty_metric.results import PaperColumn, PaperScore, PaperTable
from difficulty_metric.storage import digest

# Widths are in digits and heights in rows, for the text block of LaTeX's article class.
_WIDTH = 86
"""At 7 points. From a text width of 380 points on, as many fit at 8."""
_WIDTH_AT_FULL_SIZE = 76
_HEIGHT = 50
_PADDING = 1.2
"""Between two columns."""
_CAPTION_A_ROW = 52
_SIGNATURE_A_ROW = 75
_FEWEST_ROWS = 10
_LONGEST_NAME = 22
_LONGEST_TITLE = 18
"""Longer ones go on in another line."""
_FLOATS_HELD = 12
"""LaTeX stops with an error when too many tables wait for a page."""


def latex_tables(tables: Sequence[PaperTable]) -> Iterator[str]:
    yield "% The preamble needs \\usepackage{booktabs}.\n"
    names = [name for t in tables for name in (*t.systems, *(c.title for c in t.columns))]
    for name in dict.fromkeys(names):
        if "[U+" in settable(name):
            yield f"% pdflatex has no font for {shown(name, 0)}, which is set as code points.\n"
    floats = (part for table in tables for part in _floats(table))
    for number, part in enumerate(floats):
        yield "\\clearpage\n" if number and not number % _FLOATS_HELD else ""
        yield f"{part}\n"


def latex_paragraph(text: str) -> str:
    return f"{{\\sloppy {_prose(text)}\\par}}"


def _prose(text: str) -> str:
    """Escaped, and with places to break a line in signatures and long names."""
    return " ".join(map(_breakable, settable(text).split()))


def _breakable(word: str) -> str:
    """A box keeps LaTeX from hyphenating a piece, which would change a signature."""
    if len(word) <= _LONGEST_NAME:
        return latex(word)
    pieces = re.findall(rf"[^|,]{{1,{_LONGEST_NAME}}}[|,]?|.", word)
    return r"\allowbreak".join(f"\\mbox{{{latex(piece)}}}" for piece in pieces)


def _floats(table: PaperTable) -> Iterator[str]:
    signature = _prose(table.signature)
    caption = f"{_prose(table.caption)} Signature: {{\\scriptsize {signature}}}"
    label = f"\\label{{tab:adjusted-{digest(table.title, table.signature)[:6]}}}\n"
    caption_rows = len(table.caption) / _CAPTION_A_ROW + len(table.signature) / _SIGNATURE_A_ROW
    for part in _side_by_side(table):
        size = _font_size(_table_width(part))
        systems = list(part.systems)
        while systems:
            header_rows = 2 + max(len(_lines(c.title, _LONGEST_TITLE)) for c in part.columns)
            count = _rows_that_fit(systems, part.ranks, _HEIGHT - header_rows - caption_rows)
            yield (
                f"\\begin{{table*}}[tp]\n\\centering\\sloppy\n{{{size}\\setlength{{\\tabcolsep}}{{.3em}}\n"
                f"{''.join(_tabular(part, systems[:count]))}}}\n"
                f"\\caption[{_prose(table.title)}]{{{caption}}}\n{label}\\end{{table*}}\n"
            )
            del systems[:count]
            caption, label, caption_rows = _prose(table.continued), "", 3


def _font_size(width: float) -> str:
    full_size = "\\fontsize{8}{10}\\selectfont\n"
    if width <= _WIDTH_AT_FULL_SIZE:
        return full_size
    return full_size + "\\ifdim\\textwidth<380pt\\fontsize{7}{9}\\selectfont\\fi\n"


def _side_by_side(table: PaperTable) -> list[PaperTable]:
    """Parts with as many columns as fit the page's width."""
    parts = [table.part(table.columns[:1])]
    for column in table.columns[1:]:
        wider = table.part([*parts[-1].columns, column])
        if _table_width(wider) <= _WIDTH:
            parts[-1] = wider
        else:
            parts.append(table.part([column]))
    return parts


def _rows_that_fit(systems: Sequence[str], ranked: Collection[str], room: float) -> int:
    """With about as many on each page, but a ranking stays whole if it can."""
    heights = [len(_lines(system, _LONGEST_NAME)) for system in systems]
    room = max(math.floor(room), _FEWEST_ROWS)
    share = math.ceil(sum(heights) / math.ceil(sum(heights) / room))
    ranking = sum(height for height, s in zip(heights, systems, strict=True) if s in ranked)
    if ranking <= room:
        share = max(share, ranking)
    return max(sum(height <= share for height in accumulate(heights)), 1)


def _lines(name: str, longest: int) -> list[str]:
    """Broken after a space, a separator or a code point where there is one."""
    lines = [""]
    for piece in re.findall(rf"[^ _/\]-]{{0,{longest - 1}}}.", settable(name)):
        if len(lines[-1] + piece) > longest:
            lines.append("")
        lines[-1] += piece
    return lines


def _text_width(name: str, longest: int) -> float:
    def of_character(character: str) -> float:
        if character in "MWmw@%&+<>=#":
            return 1.85
        return 1.45 if character.isupper() else 0.7 if character in "fijlrt.,:-[]() " else 1.05

    return max(sum(map(of_character, line)) for line in _lines(name, longest))


def _table_width(table: PaperTable) -> float:
    ranks = max(map(len, ["Rank.", *table.ranks.values()])) if table.ranks else 0
    names = max(_text_width(name, _LONGEST_NAME) for name in ["System", *table.systems])
    return ranks + names + sum(map(_width, table.columns))


def _width(column: PaperColumn) -> float:
    scores = column.scores.values()
    # A decimal point is narrower than a digit, and bold digits are wider.
    raw = max(4.4, *(len(score.raw) for score in scores)) - 0.4
    adjusted = max(len(score.adjusted) for score in scores) - 0.1
    margin = max(0.85 * (1.4 + len(score.margin)) + 0.9 * len(score.marks) for score in scores)
    title = _text_width(column.title, _LONGEST_TITLE)
    return max(raw + adjusted + margin + _PADDING, title) + _PADDING


def _tabular(table: PaperTable, systems: Sequence[str]) -> Iterator[str]:
    has_ranks = any(system in table.ranks for system in systems)
    stub = ["Rank", "System"] if has_ranks else ["System"]
    columns = table.columns
    alignment = "l" * len(stub) + " rr@{}l" * len(columns)
    yield f"\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}\n\\toprule\n"
    titles = [f"\\multicolumn{{3}}{{c}}{{{_name(c.title, _LONGEST_TITLE, 'b')}}}" for c in columns]
    yield _row([""] * len(stub) + titles)
    starts = range(len(stub) + 1, len(stub) + 3 * len(columns), 3)
    yield "".join(f"\\cmidrule(lr){{{start}-{start + 2}}}" for start in starts) + "\n"
    yield _row(stub + ["Raw & \\multicolumn{2}{c}{Adjusted}"] * len(columns))
    yield "\\midrule\n"
    for previous, system in zip([None, *systems], systems, strict=False):
        if previous in table.ranks and system not in table.ranks:
            yield "\\midrule\n"
        rank = [table.ranks.get(system, "").replace("-", "--")] if has_ranks else []
        scores = [_score(column.scores.get(system)) for column in columns]
        yield _row([*rank, _name(system, _LONGEST_NAME, "t"), *scores])
    yield "\\bottomrule\n\\end{tabular}"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + " \\\\\n"


def _name(name: str, longest: int, position: str) -> str:
    lines = list(map(latex, _lines(name, longest)))
    if len(lines) == 1:
        return lines[0]
    stacked = r"\\ ".join(lines)
    return f"\\begin{{tabular}}[{position}]{{@{{}}l@{{}}}}{stacked}\\end{{tabular}}"


def _score(score: PaperScore | None) -> str:
    if score is None:
        return "-- & -- &"
    raw, adjusted = (number.replace("-", "$-$") for number in (score.raw, score.adjusted))
    adjusted = f"\\textbf{{{adjusted}}}" if score.is_best else adjusted
    marks = f"^{{{latex(score.marks).replace('$', '')}}}" if score.marks else ""
    return f"{raw} & {adjusted} & $\\,{{\\scriptstyle\\pm{score.margin}}}{marks}$"
