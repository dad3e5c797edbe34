"""Write the same segments as each tool exports them."""

import csv
import io
import json
from html import escape

XLIFF_1 = "urn:oasis:names:tc:xliff:document:1.2"
PREFIXES = (
    'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff" '
    'xmlns:m="http://www.memsource.com/mxlf/2.0"'
)


def xliff_1(*units, languages='source-language="en-US" target-language="de-DE"'):
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n<xliff version="1.2" xmlns="{XLIFF_1}" '
        f'{PREFIXES}>\n<file original="a.docx" {languages}><body>\n'
        + "\n".join(units)
        + "\n</body></file></xliff>\n"
    )


def xliff_2(*units):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" '
        'trgLang="de" xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0"><file id="f">\n'
        + "\n".join(units)
        + "\n</file></xliff>\n"
    )


def unit(own_id, source, target=None, mt=None, attributes="", more=""):
    """A trans-unit. Its texts are XML."""
    return (
        f'<trans-unit id="{own_id}" {attributes}><source>{source}</source>'
        + (f"<target>{target}</target>" if target is not None else "")
        + (f'<alt-trans origin="MT"><target>{mt}</target></alt-trans>' if mt is not None else "")
        + f"{more}</trans-unit>"
    )


def _escaped(rows):
    return [(number, *map(escape, row)) for number, row in enumerate(rows, 1)]


def _xlf(rows):
    return xliff_1(*(unit(*row) for row in _escaped(rows)))


def _xlf_2(rows):
    return xliff_2(
        *(
            f'<unit id="{n}"><mtc:matches><mtc:match type="mt" ref="#s"><source>{source}</source>'
            f'<target>{mt}</target></mtc:match></mtc:matches><segment id="s">'
            f"<source>{source}</source><target>{target}</target></segment></unit>"
            for n, source, target, mt in _escaped(rows)
        )
    )


def _mxliff(rows):
    more = (
        '<alt-trans origin="memsource-tm" match-quality="0.8"><target>Alt</target></alt-trans>'
        '<alt-trans origin="machine-trans" match-quality="0.0"><target>{}</target></alt-trans>'
    )
    return xliff_1(
        *(
            unit(f"job:{n}", source, target, None, 'm:confirmed="1"', more.format(mt))
            for n, source, target, mt in _escaped(rows)
        )
    )


def _mqxliff(rows):
    more = (
        '<mq:insertedmatch matchtype="1" source="MT / Own"><target>{}</target></mq:insertedmatch>'
    )
    return xliff_1(
        *(
            unit(n, source, target, None, 'mq:status="ManuallyConfirmed"', more.format(mt))
            for n, source, target, mt in _escaped(rows)
        )
    )


def _wmt_xml(rows):
    tags = ['src lang="en"', 'ref lang="de" translator="A"', 'hyp language="de" system="S"']
    sides = (
        f"<{tag}><p>"
        + "\n".join(f'<seg id="{row[0]}">{row[column]}</seg>' for row in _escaped(rows))
        + f"</p></{tag[:3]}>"
        for column, tag in enumerate(tags, 1)
    )
    return f'<?xml version="1.0"?>\n<dataset id="x"><doc id="a">{"".join(sides)}</doc></dataset>'


def _sgml(rows):
    return "".join(
        f'<{kind}set srclang="en" trglang="de">\n<doc docid="a" sysid="{kind}">\n'
        + "".join(f'<seg id="{row[0]}">{row[column]}</seg>\n' for row in _escaped(rows))
        + f"</doc></{kind}set>\n"
        for column, kind in enumerate(["src", "ref", "tst"], 1)
    ).replace("&#x27;", "'")


def _jsonl(rows):
    keys = ("src", "ref", "mt")
    return "".join(
        json.dumps({"lp": "en-de", **dict(zip(keys, r, strict=True))}) + "\n" for r in rows
    )


def _fairseq(rows):
    return "".join(
        f"S-{n}\t{source}\nT-{n}\t{target}\nH-{n}\t-1\tx@@ y\nD-{n}\t-1\t{mt}\n"
        for n, (source, target, mt) in reversed(list(enumerate(rows)))
    )


def with_header(rows):
    header = ["Segment ID", "Source (en-US)", "Post-edit (de-DE)", "MT"]
    return [header, *([f"s{n}", *row] for n, row in enumerate(rows, 1))]


def delimited(rows, **settings):
    content = io.StringIO()
    csv.writer(content, **settings).writerows(rows)
    return content.getvalue()


def workbook(**sheets):
    from openpyxl import Workbook

    book, content = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def tmx(*units, source="en-US"):
    """Each unit is XML by language."""
    body = "".join(
        f'<tu tuid="u{number}">'
        + "".join(f'<tuv xml:lang="{code}"><seg>{own[code]}</seg></tuv>' for code in own)
        + "</tu>\n"
        for number, own in enumerate(units, 1)
    )
    return (
        '<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n'
        f'<tmx version="1.4"><header srclang="{source}"/><body>\n{body}</body></tmx>'
    )


EXPORTS = {
    "a.xlf": _xlf,
    "two.xlf": _xlf_2,
    "a.mxliff": _mxliff,
    "a.mqxliff": _mqxliff,
    "a.xml": _wmt_xml,
    "a.sgm": _sgml,
    "a.jsonl": _jsonl,
    "a.fairseq": _fairseq,
    "a.csv": lambda rows: delimited([["Our export"], [], *with_header(rows)], delimiter=";"),
    "a.tsv": lambda rows: delimited(with_header(rows), delimiter="\t"),
    "a.xlsx": lambda rows: workbook(Notes=[["Read me"]], Job=with_header(rows)),
}
"""By a file's name, its content for rows of a source, a reference and an output."""


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
