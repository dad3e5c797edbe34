"""What fairseq-generate and fairseq-interactive print: `D-7<TAB>score<TAB>text`, in any order."""

import re
from collections import defaultdict
from collections.abc import Iterator

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader

KINDS = "DHTS"
"""In order of preference: the detokenized output, the output, the reference and the source."""

_LINE = re.compile(r"(?:([DH])-(\d{1,9})\t\S+(?:\t|$)|([TS])-(\d{1,9})\t)(.*)", re.DOTALL)


def recognises(file: InputFile) -> bool:
    """The other lines are its log, and scores and alignments for each token."""
    return sum(bool(_LINE.match(line)) for line in file.head) > len(file.head) / 10


def read(file: InputFile) -> Iterator[str]:
    """The best output for each segment, or the lines of the kind that the field names."""
    texts: dict[str, dict[int, str]] = defaultdict(dict)
    segment_count = 0
    for match in filter(None, map(_LINE.match, file.lines())):
        kind = match[1] or match[3]
        number = int(match[2] or match[4])
        texts[kind].setdefault(number, match[5])
        segment_count = max(segment_count, number + 1)
    kinds = [kind for kind in KINDS if kind in texts]
    kind = file.field or kinds[0]
    if kind not in kinds:
        raise InputError(f"{file} is fairseq's output, with {', '.join(kinds)} but no {kind}.")
    for number in range(segment_count):
        if number not in texts[kind]:
            raise InputError(
                f"{file} is fairseq's output, but has no line {kind}-{number}. "
                "Translate every segment, and join the output of all shards."
            )
    return (texts[kind][number] for number in range(segment_count))


READER = TextReader(recognises, read, has_fields=True)
