"""The audit's findings as sentences. `name` is the reference's."""

from collections.abc import Sequence

from difficulty_metric.posteditese.lead import Lead


def identical(name: str, system: str, has_long_segments: bool) -> str:
    """For a reference that is a system's output."""
    finding = f"{name} is identical to {system}: no segment was edited."
    if has_long_segments:
        return f"{finding} Scores against it say nothing of {system}'s quality."
    return f"{finding} With so few long segments, a translator could have agreed by chance."


def post_edited(name: str, system: str, lead: Lead, segments: int) -> str:
    """For a suspect, with the evidence that made it one."""
    if lead.is_clearly_ahead:
        evidence = _figures(system, lead, segments)
    else:
        evidence = (
            f"{lead.unchanged:.1%} of {segments:,} long segments are unchanged from it, where an "
            f"independent translation this close seldom passes {lead.unchanged_limit:.1%}"
        )
    sentences = [f"{name} looks post-edited from {system}, or from a system like it: {evidence}."]
    if lead.rival is None:
        sentences.append(
            "Formulaic text or an easy pair can look the same, which a second engine would show."
        )
    else:
        sentences.append("A system far better than its rivals can look the same.")
    sentences.append(f"Scores against it, BLEU and chrF above all, may overrate {system}.")
    return " ".join(sentences)


def with_others(message: str, systems: Sequence[str]) -> str:
    """A finding on one system, extended to any others."""
    return f"{message} The same holds for {', '.join(systems)}." if systems else message


def no_sign(name: str, closest: str, lead: Lead, segments: int) -> str:
    """For a lead that is clearly under its limit."""
    return (
        f"The audit found no sign that {name} was post-edited: "
        f"{_figures(closest, lead, segments)}. Heavy editing, or another engine, can go unseen."
    )


def near_the_limit(name: str, closest: str, lead: Lead, segments: int) -> str:
    """For a lead whose interval holds its limit."""
    remedy = "More text, or the output of another good engine, could settle it."
    return f"{_cannot_tell(name)}: {_figures(closest, lead, segments)}. {remedy}"


def close_to_several(name: str, closest: str, lead: Lead, segments: int) -> str:
    """For a reference that is unusually close to the outputs, but to none above all."""
    return (
        f"{_cannot_tell(name)}: {_figures(closest, lead, segments)}. That is unusually close to "
        "both, as with formulaic text, or a post-edit of several engines or of one not given."
    )


def too_little_text(name: str, segments: int, needed: int) -> str:
    """For too few segments that count."""
    return (
        f"{_cannot_tell(name)}: it needs {needed} segments of about eight words or more that are "
        f"neither repeats nor copies of the source, and has {segments}."
    )


def no_outputs(name: str) -> str:
    """For a reference with nothing to compare it with."""
    return f"{_cannot_tell(name)}: there is no system's output to compare it with."


def _cannot_tell(name: str) -> str:
    return f"The audit cannot tell whether {name} was post-edited"


def _figures(system: str, lead: Lead, segments: int) -> str:
    kept = f"in {segments:,} long segments it has {lead.kept:.0%} of the wording of {system}"
    if lead.rival is None:
        return (
            f"{kept} (95% interval {max(lead.low, 0):.0%} to {lead.high:.0%}), where independent "
            f"translations seldom pass {lead.limit:.0%}"
        )
    return (
        f"{kept} and {lead.rival_kept:.0%} of that of {lead.rival}, a lead of "
        f"{100 * lead.value:.0f} ± {100 * lead.margin:.0f} points, where independent translations "
        f"seldom pass {100 * lead.limit:.0f}"
    )
