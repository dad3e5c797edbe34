"""XML of a kind that no reader knows, which is refused by name."""

from collections.abc import Iterator

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader, not_plain_text
from difficulty_metric.inputs.xml_stream import root_name


def recognises(file: InputFile) -> bool:
    return root_name(file) is not None


def refuse(file: InputFile) -> Iterator[str]:
    raise not_plain_text(file, "XML")


READER = TextReader(recognises, refuse)
