"""XLIFF 1.2 and 2, and the kinds that Trados, Phrase and memoQ write."""

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader
from difficulty_metric.inputs.units import Contents
from difficulty_metric.inputs.xml_stream import root_name

_SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mxliff", ".mqxliff")


def recognises(file: InputFile) -> bool:
    root = root_name(file)
    return root == "xliff" or (not root and file.suffix in _SUFFIXES)


def read(file: InputFile) -> Contents:
    from difficulty_metric.inputs.xliff.contents import read_contents

    return read_contents(file)


READER = TextReader(recognises, read)
