"""Error rates and edit distances from other tools, as fractions or as percentages."""

from difficulty_metric.scoring.definition import Definition, Direction
from difficulty_metric.scoring.scales import Scale

_ABBREVIATIONS = "h?(ter|wer|cer|per)|[mbi]ter|ter(p|com)|character|cder|eed|[sm]er|wil"
_IN_WORDS = ".*(errorrate|editrate|editdistance|levenshteindistance)|errors|edits"

DEFINITIONS = [
    Definition(
        "",
        direction=Direction.ERRORS,
        other_names=rf"({_ABBREVIATIONS}|{_IN_WORDS})(score|%|\(%\))?",
        scale=Scale(high=0),
        usual_range=(-1000, 0),
        limits=(None, 0),
    )
]
