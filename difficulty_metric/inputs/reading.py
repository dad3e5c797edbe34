"""Read a text or a score file, in whichever format a reader recognises."""

from collections.abc import Iterable, Iterator

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.files import InputFile, display_name, split_field
from difficulty_metric.inputs.readers import ScoreReader, TextReader, find_reader
from difficulty_metric.inputs.scores import Scores
from difficulty_metric.inputs.segments import check_same_length, within_limit
from difficulty_metric.storage import StrPath


def iter_segments(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    """The segments of a file, a .gz file, '-' or FILE:FIELD, one at a time."""
    path, field = split_field(path)
    return _segments_of(InputFile(path, encoding, field))


def _segments_of(file: InputFile) -> Iterator[str]:
    reader = find_reader(TextReader, file)
    segments = reader.read(file)
    if file.field and not reader.has_fields:
        raise InputError(
            f"{file} has no field {file.field!r}: only JSONL and fairseq's output have."
        )
    return segments


def read_lines_with_columns(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """As `read_lines`, where each line may hold several systems' segments between tabs."""
    file = InputFile(path, encoding, may_have_columns=True)
    return within_limit(_segments_of(file), display_name(path))


def read_verbatim(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """All lines of a file that may have columns, such as document ids or several references."""
    return within_limit(InputFile(path, encoding).lines(), display_name(path))


def read_lines(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """All segments of a file."""
    return within_limit(iter_segments(path, encoding), display_name(path))


def read_parallel(paths: Iterable[StrPath], encoding: str = "utf-8") -> list[list[str]]:
    """The segments of files that must have the same number of lines."""
    paths = list(paths)
    texts = {path: read_lines(path, encoding) for path in dict.fromkeys(paths)}
    check_same_length({display_name(path): text for path, text in texts.items()})
    return [texts[path] for path in paths]


def read_scores(path: StrPath, segments: int, source: str, encoding: str = "utf-8") -> Scores:
    """Each system's scores for a test set of `segments` lines, whose source is called `source`."""
    file = InputFile(path, encoding)
    scores = find_reader(ScoreReader, file).read(file, segments)
    for system, values in scores.items():
        if len(values) != segments:
            whose = f" for {system}" if system else ""
            raise InputError(
                f"{path} has {len(values)} scores{whose} but {source} has {segments} lines."
            )
    return scores
