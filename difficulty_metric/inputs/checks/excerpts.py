"""The part of a text that a check reads, so that checking takes no longer for a long text."""

from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text

LINES_READ = 200
"""Spread over the whole text, these show its language and form."""
CHARACTERS_READ = 300
"""The start of a paragraph stands for the rest."""


def excerpt(text: Text) -> list[str]:
    """The starts of evenly spaced lines, without blanks and repeats."""
    spaced = text[:: len(text) // LINES_READ + 1]
    return list(dict.fromkeys(line[:CHARACTERS_READ] for line in spaced if line.strip()))


def named_references(testset: TestSet) -> list[tuple[str, Text]]:
    """Each reference, with what messages call it."""
    return list(zip(testset.reference_names, testset.references, strict=False))


def fullest_reference(testset: TestSet) -> Text | None:
    """The first reference, with its blank lines filled from the others."""
    if len(testset.references) < 2:
        return next(iter(testset.references), None)
    return [next(filter(None, segments), "") for segments in zip(*testset.references, strict=True)]
