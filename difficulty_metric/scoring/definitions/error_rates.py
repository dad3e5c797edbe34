"""Error rates and edit distances from other tools, as fractions or as percentages."""

from difficulty_metric.scoring.definition import Definition, Direction
from difficulty_metric.scoring.scales import Scale

_ABBREVIATIONS = "h?(ter|wer|cer|per)|[mbi]ter|ter(p|com)|character|cder|eed|[sm]er|wil"
_IN_WORDS = ".*(errorrate|editrate|editdistance|levenshteindistance)|errors|edits"
_BEFORE = "mean|avg|average|eval|test|dev|val|corpus|sent|sentence|seg|segment|sacre|sacrebleu"
_AFTER = r"score|%|\(%\)|mean|avg|(no)?case|(un)?cased|lc|ci|norm|normali[sz]ed|↓"

DEFINITIONS = [
    Definition(
        "",
        direction=Direction.ERRORS,
        other_names=f"(({_BEFORE})[/.]?)?({_ABBREVIATIONS}|{_IN_WORDS})({_AFTER})*",
        scale=Scale(high=0),
        usual_range=(-1000, 0),
        limits=(None, 0),
    )
]
