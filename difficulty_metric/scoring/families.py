"""The models and rating scales that are known by name. A calibration belongs to one of them."""

import re
from dataclasses import dataclass

from difficulty_metric.scoring.scales import Scale


@dataclass(frozen=True)
class Family:
    """`usual` bounds a working system's score, negated if lower is better: outside it, the
    numbers are on some other scale."""

    kind: str
    scale: Scale
    usual: tuple[float, float]
    aliases: str = ""


def _neural(knee: float, aliases: str) -> Family:
    return Family("neural", Scale("headroom", high=1, knee=knee), (-0.2, 1.1), aliases)


def _penalty(kind: str, knee: float, aliases: str) -> Family:
    return Family(kind, Scale("headroom", high=0, knee=knee), (-25, 0.5), aliases)


FAMILIES = {
    "bleu": Family("overlap", Scale("ratio", 0, 100), (0, 100.001), "sacrebleu"),
    "chrf": Family("overlap", Scale("ratio", 0, 100), (1, 100.001), "chrf2"),
    "ter": Family("overlap", Scale("linear", high=0), (-1000, 0)),
    "comet-22": _neural(0.04, "comet wmt22-comet-da"),
    "cometkiwi-22": _neural(0.04, "cometkiwi wmt22-cometkiwi-da"),
    "cometkiwi-xl": _neural(0.2, "wmt23-cometkiwi-da-xl"),
    "xcomet-xl": _neural(1, ""),
    "xcomet-xxl": _neural(0.08, ""),
    "metricx-23": _penalty("neural", 1, "metricx-23-xxl"),
    "metricx-24": _penalty("neural", 1, "metricx-24-hybrid-xl"),
    "da": Family("human", Scale("linear", 0, 100), (10, 100), "wmt-raw direct-assessment"),
    "da-sqm": Family("human", Scale("headroom", 0, 100, knee=8), (10, 100)),
    "mqm": _penalty("human", 1, ""),
}


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower()).removeprefix("unbabel/")


_NAMES = {_plain(n): key for key, f in FAMILIES.items() for n in [key, *f.aliases.split()]}


def family_name(metric: str) -> str:
    """The family that a metric's name stands for; for an unknown one, the name in lower case."""
    return _NAMES.get(_plain(metric), metric.strip().lower())


def is_penalty(metric: str) -> bool:
    """Whether the metric counts errors, which some files give as they are and others negated."""
    return _plain(metric).startswith(("metricx", "mqm"))
