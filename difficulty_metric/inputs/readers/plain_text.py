"""A text with one segment a line."""

from collections.abc import Iterator
from itertools import chain, islice

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader, any_file
from difficulty_metric.inputs.segments import MAX_CHARACTERS, too_long

_BATCH = 200


def read(file: InputFile) -> Iterator[str]:
    if file.field:
        raise no_fields(file)
    return chain.from_iterable(_checked_batches(file))


def _checked_batches(file: InputFile) -> Iterator[list[str]]:
    lines, lines_before = file.lines(), 0
    while batch := list(islice(lines, _BATCH)):
        longest = max(batch, key=len)
        if len(longest) > MAX_CHARACTERS:
            number = lines_before + batch.index(longest) + 1
            raise too_long(f"{file}, line {number}", MAX_CHARACTERS)
        lines_before += len(batch)
        yield batch


def no_fields(file: InputFile) -> InputError:
    """The error for FILE:FIELD, where the file is plain text."""
    return InputError(f"{file} is read as plain text, and has no field {file.field!r}.")


READER = TextReader(any_file, read)
