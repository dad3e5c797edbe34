"""What fairseq-generate and fairseq-interactive print: `D-7<TAB>score<TAB>text`, in any order."""

import re
from collections import defaultdict

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader
from difficulty_metric.inputs.units import Absence, Contents, Field, Role, Unit, keys_of

_LINE = re.compile(r"(?:([DH])-(\d{1,9})\t\S+(?:\t|$)|([TS])-(\d{1,9})\t)(.*)", re.DOTALL)


def recognises(file: InputFile) -> bool:
    """The other lines are its log, and scores and alignments for each token."""
    return sum(bool(_LINE.match(line)) for line in file.head) > len(file.head) / 10


def read(file: InputFile) -> Contents:
    """A field for each kind of line, with the best of a segment's outputs."""
    texts: dict[int, dict[str, str]] = defaultdict(dict)
    for match in filter(None, map(_LINE.match, file.lines())):
        texts[int(match[2] or match[4])].setdefault(match[1] or match[3], match[5])
    units = [Unit(texts[number], number) for number in sorted(texts)]
    kinds = keys_of(units)
    output = "D" if "D" in kinds else "H"
    for number, unit in enumerate(units):
        if unit.number != number or (output in kinds and output not in unit.texts):
            raise InputError(
                f"{file} is fairseq's output, but has no line {output}-{number}. "
                "Translate every segment, and join the output of all shards."
            )
    roles = {"S": [Role.SOURCE], "T": [Role.REFERENCE], output: [Role.OUTPUT]}
    fields = [Field(kind, roles.get(kind, ()), absence=Absence.DAMAGE) for kind in kinds]
    return Contents(
        "fairseq's output",
        iter(units),
        lambda _: fields,
        is_preprocessed=True,
        usual_role=Role.OUTPUT,
    )


READER = TextReader(recognises, read)
