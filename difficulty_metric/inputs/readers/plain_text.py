"""A text with one segment a line."""

from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import TextReader, any_file

READER = TextReader(any_file, InputFile.lines)
