"""A text with one segment a line."""

from collections.abc import Iterator

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader, any_file
from difficulty_metric.inputs.segments import MAX_CHARACTERS, too_long


def read(file: InputFile) -> Iterator[str]:
    if file.field:
        raise no_fields(file)
    for number, line in enumerate(file.lines(), 1):
        if len(line) > MAX_CHARACTERS:
            raise too_long(f"{file}, line {number}", MAX_CHARACTERS)
        yield line


def no_fields(file: InputFile) -> InputError:
    """The error for FILE:FIELD, where the file is plain text."""
    return InputError(f"{file} is read as plain text, and has no field {file.field!r}.")


READER = TextReader(any_file, read)
