"""Refuse texts that are plainly not in the languages of their pair.

Common words raise the suspicion, and an identifier, which is slow to load, must confirm it.
"""

from collections import Counter

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.common_words import alike, common_words, language_shares
from difficulty_metric.inputs.checks.excerpts import excerpt, named_references
from difficulty_metric.inputs.checks.languages import FEWEST_LINES, SURE_SHARE, long_lines, votes
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import UNKNOWN_PAIR

LEAST_SHARE = 0.1
"""A language's common words make up more than this of any running text in it."""
LEAD = 1.3
"""How many times the stated language's share another must have, to raise suspicion."""
STRAY_VOTES = 0.1
"""The share of lines that may seem to be in the stated language, in a text that is not."""
PASS_FOR_ARABIC = {"acm", "acq", "aeb", "ajp", "apc", "ars", "ary", "arz", "kr"}
"""Beside romanised Arabic, a text in one of these would look like a reversed pair."""


def check_stated_pair(testset: TestSet) -> None:
    pair = testset.pair
    if pair == UNKNOWN_PAIR:
        return
    source = excerpt(testset.source)
    references = {name: excerpt(text) for name, text in named_references(testset)}
    first_reference = next(iter(references.values()), [])
    source_seems = _seeming(source, pair.source, first_reference, pair.target)
    references_seem = {
        name: _seeming(lines, pair.target, source, pair.source)
        for name, lines in references.items()
    }
    faults = [(testset.source_name, source_seems, pair.source)]
    faults += [(name, language, pair.target) for name, language in references_seem.items()]
    causes = [
        f"{name} seems to be in '{language}', not '{stated}'"
        for name, language, stated in faults
        if language
    ]
    if causes:
        remedy = "Check -l, and which file is given as what."
        if source_seems == pair.target or pair.source in references_seem.values():
            remedy = "Check that source and reference are neither swapped nor the same text"
            remedy += f", or write -l {pair.target}-{pair.source}."
        raise InputError(f"The texts are not {pair}: {'; '.join(causes)}. {remedy}")


def check_source_language(lines: list[str], name: str, language: str) -> None:
    """`check_stated_pair` for an excerpt of a source alone."""
    check_language(lines, name, language, "the source's language")


def check_language(lines: list[str], name: str, language: str, what: str = "its language") -> None:
    """Stop if an excerpt is surely in another language. `what` is what the remedy calls it."""
    if language in common_words() and (seeming := _other_language(lines, language)):
        raise InputError(
            f"Cannot use {name}: it seems to be in '{seeming}', not '{language}'. "
            f"Name {what} with -l."
        )


def _seeming(lines: list[str], stated: str, other_side: list[str], partner: str) -> str | None:
    """The language that one side is wrongly in.

    A language that is beyond the check may resemble any other, as Bhojpuri does Hindi. It is
    wrong only if the pair's other language is on this side, and not on its own.
    """
    if stated in common_words():
        return _other_language(lines, stated)
    if partner == "ar" and stated in PASS_FOR_ARABIC:
        return None
    if len(other_side) < FEWEST_LINES or language_shares(other_side).get(partner, 0) > LEAST_SHARE:
        return None
    return partner if _other_language(lines, stated) == partner else None


def _other_language(lines: list[str], stated: str) -> str | None:
    """The language that the lines are surely in, if that is not the stated one."""
    shares = language_shares(lines)
    if len(lines) < FEWEST_LINES or not shares:
        return None
    stated_share = max(shares.get(language, 0) for language in alike(stated))
    largest_share = max(shares.values())
    if largest_share < max(LEAST_SHARE, LEAD * stated_share):
        return None

    counts = votes(long_lines(lines))
    ((language, _),) = counts.most_common(1)
    if _vote_share(counts, language) < SURE_SHARE or _vote_share(counts, stated) > STRAY_VOTES:
        return None
    its_share = max(shares.get(name, 0) for name in alike(language))
    return language if LEAD * its_share >= largest_share else None


def _vote_share(counts: Counter[str], language: str) -> float:
    return sum(counts[name] for name in alike(language)) / counts.total()
