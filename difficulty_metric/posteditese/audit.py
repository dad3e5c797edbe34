"""The reference audit: was a reference, or a delivery, post-edited from one of these outputs?"""

import unicodedata
from collections.abc import Mapping, Sequence

from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.posteditese import messages
from difficulty_metric.posteditese.findings import Audit, Suspect
from difficulty_metric.posteditese.lead import LIMIT_ALONE, Lead, find_leads
from difficulty_metric.posteditese.passages import count_passages
from difficulty_metric.posteditese.texts import as_named_texts

MIN_SEGMENTS = 10
"""With fewer segments that count, their spread gives no trustworthy interval."""


def check_post_editing(testset: TestSet, outputs: Mapping[str, Sequence[str]]) -> list[Audit]:
    """A verdict for each reference of the test set, from one system's output or from several.

    >>> job = TestSet("job", ["Good day"], [["Guten Tag"]])
    >>> [check_post_editing(job, {"mt": [mt]})[0].verdict for mt in ("Guten Tag", "Hallo")]
    ['identical', 'cannot tell']
    """
    return audit_checked_outputs(testset, as_named_texts(outputs, "outputs", testset.source))


def audit_checked_outputs(testset: TestSet, outputs: Mapping[str, Text]) -> list[Audit]:
    """`check_post_editing` for outputs that are known to fit the test set, as those of runs do."""
    outputs = dict(sorted(outputs.items()))
    return [
        _audit(name, testset.source, reference, outputs)
        for name, reference in zip(testset.reference_names, testset.references, strict=True)
    ]


def audit_reference(testset: TestSet, outputs: Mapping[str, Sequence[str]]) -> list[Suspect]:
    """Each reference of the test set that looks post-edited from one of the outputs.

    Duplicates of a suspect system are suspects too. An empty list does not clear a reference:
    `check_post_editing` says whether there was no sign, or no way to tell.
    """
    return [suspect for audit in check_post_editing(testset, outputs) for suspect in audit.suspects]


def is_unchanged(output_segment: str, reference_segment: str) -> bool:
    """Whether the two differ at most in white space, or in how accents are encoded."""
    output = unicodedata.normalize("NFC", "".join(output_segment.split()))
    return output == unicodedata.normalize("NFC", "".join(reference_segment.split()))


def _audit(name: str, source: Text, reference: Text, outputs: Mapping[str, Text]) -> Audit:
    if not outputs:
        return Audit(name, "cannot tell", messages.no_outputs(name), 0, [], {}, "no output")
    counts = count_passages(source, reference, list(outputs.values()))
    segments = counts.segments
    leads = find_leads(counts, list(outputs)) if segments >= MIN_SEGMENTS else {}

    if copied := _copied_systems(reference, outputs):
        suspects = [Suspect(name, s, messages.identical(name, s, bool(leads))) for s in copied]
        return Audit(name, "identical", _joined(suspects), segments, suspects, leads)
    if not leads:
        message = messages.too_little_text(name, segments, MIN_SEGMENTS)
        return Audit(name, "cannot tell", message, segments, [], {}, "too few long segments")

    suspects = [
        Suspect(name, system, messages.post_edited(name, system, lead, segments))
        for system, lead in leads.items()
        if lead.is_clearly_ahead or lead.is_often_unchanged
    ]
    if suspects:
        return Audit(name, "post-edited", _joined(suspects), segments, suspects, leads)
    return _without_suspect(name, leads, segments)


def _copied_systems(reference: Text, outputs: Mapping[str, Text]) -> list[str]:
    if not any(segment.strip() for segment in reference):
        return []
    return [system for system, text in outputs.items() if all(map(is_unchanged, text, reference))]


def _without_suspect(name: str, leads: dict[str, Lead], segments: int) -> Audit:
    closest, lead = next(iter(leads.items()))
    if lead.rival_kept > LIMIT_ALONE:
        message = messages.close_to_several(name, closest, lead, segments)
        return Audit(name, "cannot tell", message, segments, [], leads, "close to several engines")
    if lead.high > lead.limit:
        message = messages.near_the_limit(name, closest, lead, segments)
        return Audit(name, "cannot tell", message, segments, [], leads, "too near the limit")
    message = messages.no_sign(name, closest, lead, segments)
    return Audit(name, "no sign", message, segments, [], leads)


def _joined(suspects: Sequence[Suspect]) -> str:
    """The first suspect's message, with the names of the rest."""
    return messages.with_others(suspects[0].message, [other.system for other in suspects[1:]])
