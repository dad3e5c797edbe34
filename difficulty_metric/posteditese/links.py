"""Between which test sets a suspect system is still a fair anchor.

A reference that was post-edited from a system raises that system's score. If two test sets raise it
alike, the difference between its scores still tells how they differ.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from difficulty_metric.posteditese.findings import Audit

LINK_GAP = 0.05
"""Leads this far apart are worth about 3 chrF, more than an anchor's usual interaction."""


class Favour(NamedTuple):
    """How far one test set's reference favours a system over its rivals."""

    lead: float = 0.0
    margin: float = 0.0
    is_suspect: bool = False


def favour_of(system: str, audits: Sequence[Audit]) -> Favour:
    """The most that any of a test set's references favours the system.

    Without a rival none is known, unless the reference is a copy. Closeness alone may be the test
    set's ease, which is just what an anchor is there to tell.
    """
    favours = []
    for audit in audits:
        is_suspect = any(suspect.system == system for suspect in audit.suspects)
        lead = audit.leads.get(system)
        if is_suspect and audit.verdict == "identical":
            favours.append(Favour(1.0, 0.0, True))
        elif lead is not None and lead.rival is not None:
            favours.append(Favour(lead.value, lead.margin, is_suspect))
    return max(favours, default=Favour())


def link_groups(favours: Sequence[Favour]) -> list[int]:
    """A number for each of one system's runs. Runs link if they have the same.

    From the least favoured up, a suspect run starts a new group if its lead is clearly more than
    `LINK_GAP` above the mean of the group so far. The margins are taken as independent.

    >>> link_groups([Favour(0.4, 0.03, True), Favour(0.0, 0.03), Favour(0.35, 0.03, True)])
    [1, 0, 1]
    """
    numbers = [0] * len(favours)
    number, group = 0, list[Favour]()
    for run in sorted(range(len(favours)), key=favours.__getitem__):
        favour = favours[run]
        if group and favour.is_suspect and _is_clearly_above(favour, group):
            number, group = number + 1, []
        group.append(favour)
        numbers[run] = number
    return numbers


def _is_clearly_above(favour: Favour, group: Sequence[Favour]) -> bool:
    mean = sum(other.lead for other in group) / len(group)
    margin_of_mean = math.hypot(*(other.margin for other in group)) / len(group)
    return favour.lead - mean - math.hypot(favour.margin, margin_of_mean) > LINK_GAP
