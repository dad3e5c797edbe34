"""Google's table of MQM annotations, with a row for each error that a rater marked."""

from dataclasses import dataclass

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.column_names import plain_name
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import ScoreReader
from difficulty_metric.inputs.scores import Rating, Scores, place_ratings, without_gaps

_COLUMNS = ("system", "rater", "category", "severity")
_SEGMENT_COLUMNS = ("globalsegid", "segid")

# The weights are those of Freitag et al. (2021), "Experts, Errors, and Context".
_BY_SEVERITY = {"critical": 5, "major": 5, "minor": 1, "neutral": 0, "noerror": 0}
_NON_TRANSLATION = 25
_MINOR_PUNCTUATION = 0.1
_NOT_THE_SYSTEMS_FAULT = ("sourceerror", "sourceissue", "accuracy/creativereinterpretation")
_ATTENTION_TEST = "hotwtest"


@dataclass
class _Total:
    """One rater's errors in one segment."""

    where: str
    errors: float = 0


def recognises(file: InputFile) -> bool:
    header = _header(file)
    return set(_COLUMNS) <= set(header) and any(name in header for name in _SEGMENT_COLUMNS)


def read(file: InputFile, segments: int) -> Scores:
    """Each rater's weighted errors are added up and negated, as in Google's table of averages."""
    header = _header(file)
    segment_column = next(name for name in _SEGMENT_COLUMNS if name in header)
    columns = [header.index(name) for name in (segment_column, *_COLUMNS)]
    totals: dict[tuple[str, str, str], _Total] = {}
    for number, line in enumerate(file.table_lines[1:], 2):
        if not line.strip():
            continue
        where, cells = f"{file}, line {number}", line.split("\t")  # Its quotes are text.
        if len(cells) <= max(columns):
            raise InputError(f"{where}: fewer columns than the header has.")
        segment, system, rater, category, severity = (cells[column].strip() for column in columns)
        if plain_name(severity) != _ATTENTION_TEST:
            total = totals.setdefault((system, segment, rater), _Total(where))
            total.errors += _weight(category, severity, where)
    ratings = [
        Rating(total.where, system, segment, str(0 - total.errors))
        for (system, segment, _), total in totals.items()
    ]
    return place_ratings(without_gaps(ratings, segments), file, segments)


def _header(file: InputFile) -> list[str]:
    return [plain_name(cell) for cell in file.table_lines[0].split("\t")]


def _weight(category: str, severity: str, where: str) -> float:
    kind, level = plain_name(category), plain_name(severity)
    if level not in _BY_SEVERITY:
        raise InputError(
            f"{where}: the severity {severity[:40]!r} has no weight. "
            "Use Critical, Major, Minor, Neutral or No-error."
        )
    if kind in _NOT_THE_SYSTEMS_FAULT:
        return 0
    if kind.startswith("nontranslation") and _BY_SEVERITY[level]:
        return _NON_TRANSLATION
    if kind == "fluency/punctuation" and level == "minor":
        return _MINOR_PUNCTUATION
    return _BY_SEVERITY[level]


READER = ScoreReader(recognises, read)
