"""Measure the post-editese indicators of translations of one source."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from difficulty_metric import __version__
from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.excerpts import fullest_reference
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import as_segments, check_same_length
from difficulty_metric.jackknife import MIN_GROUPS, Estimate, estimate, group_segments
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.posteditese.audit import check_post_editing
from difficulty_metric.posteditese.corpus import Corpus, Replicates
from difficulty_metric.posteditese.edits import start_edits
from difficulty_metric.posteditese.result import INDICATORS, MeasuredText, Measurement, PostEditese
from difficulty_metric.posteditese.tag_model import TagModel, bundled_model
from difficulty_metric.posteditese.texts import (
    as_named_texts,
    check_measurable,
    fault_notes,
    text_notes,
)


def measure_posteditese(
    source: Sequence[str],
    texts: Mapping[str, Sequence[str]],
    pair: str | Pair,
    reference: Sequence[str] | None = None,
    *,
    reference_name: str = "reference",
    documents: Sequence[str] | None = None,
    sample_size: int | None = None,
    source_model: TagModel | None = None,
    target_model: TagModel | None = None,
) -> PostEditese:
    """Each text's indicators with intervals and, given a human reference, paired tests against it.

    `documents` has a document id for each segment. `sample_size` is the number of tokens at which
    type-token ratios are taken; by default, the shortest text's. The models replace bundled ones.

    >>> result = measure_posteditese(["Good day"], {"mt": ["Dobrý den!"]}, "en-cs")
    >>> result.texts[0].indicators["length_ratio"].value
    0.25
    """
    pair, source = parse_pair(pair), as_segments(source, "The source")
    if not (texts := as_named_texts(texts, "texts", source)):
        raise InputError("texts is empty. Give at least one translation.")
    named = list(texts.items())
    references = []
    if reference is not None:
        reference = as_segments(reference, "The reference")
        check_same_length({"the source": source, "The reference": reference})
        named.insert(0, (reference_name, reference))
        references.append(reference)
    testset = TestSet(
        "the texts", source, references, documents, [reference_name], pair, "the source"
    )
    check_measurable(testset, texts.values())
    groups = group_segments(len(source), testset.documents)
    models = _model(source_model, pair.source), _model(target_model, pair.target)
    corpus = Corpus(source, [text for _, text in named], pair, groups, models, sample_size)
    audit = None
    if reference is not None:
        # A pattern such as *.txt can name the reference among the texts too.
        others = {name: text for name, text in texts.items() if name != reference_name} or texts
        (audit,) = check_post_editing(testset, others)
        finish_edits = start_edits(testset, others, audit)
    measured = _measured([name for name, _ in named], corpus.replicates(), reference is not None)
    notes = text_notes(source, named) + fault_notes(testset, texts)
    notes += corpus.notes() + _interval_notes(groups, testset.documents)
    signature = f"posteditese|{corpus.settings()}|version:{__version__}"
    if audit is None:
        return PostEditese(signature, measured, None, [], notes)
    if audit.verdict != "no sign":
        notes.append(audit.message)
    edits = finish_edits()
    return PostEditese(signature, measured[1:], measured[0], audit.suspects, notes, audit, edits)


def measure_testset(testset: TestSet, outputs: Mapping[str, Sequence[str]]) -> PostEditese:
    """`measure_posteditese` for outputs on a test set, against its first reference, if any."""
    return measure_posteditese(
        testset.source,
        outputs,
        testset.pair,
        fullest_reference(testset),
        reference_name=next(iter(testset.reference_names), ""),
        documents=testset.documents,
    )


def _model(given: TagModel | None, language: str) -> TagModel | None:
    if given is None:
        return bundled_model(language)
    if not isinstance(given, TagModel):
        raise InputError("A tag model must come from fit_tag_model or load_tag_model.")
    if given.language != language:
        raise InputError(f"A tag model of '{given.language}' was given for '{language}'.")
    return given


def _measured(
    names: list[str], replicates_by_indicator: dict[str, list[Replicates]], first_is_reference: bool
) -> list[MeasuredText]:
    texts = [MeasuredText(name, {}) for name in names]
    for key, column in replicates_by_indicator.items():
        baseline = column[0] if first_is_reference else None
        for row, (text, replicates) in enumerate(zip(texts, column, strict=True)):
            text.indicators[key] = _measurement(key, replicates, baseline if row else None)
    for text in texts:
        _allow_for_length(text.indicators)
    return texts


def _allow_for_length(indicators: dict[str, Measurement]) -> None:
    """Draws with replacement repeat more of a shorter text, which alone can lower its ratio."""
    drawn, rarefied = indicators["type_token_ratio"], indicators["rarefied_type_token_ratio"]
    if drawn.p is not None and drawn.p < 0.05 and drawn.reading != rarefied.reading:
        reading = "unclear: not confirmed without replacement, so perhaps due to length"
        indicators["type_token_ratio"] = replace(drawn, reading=reading)


def _measurement(key: str, replicates: Replicates, baseline: Replicates | None) -> Measurement:
    if isinstance(replicates, str):
        return Measurement(reason=replicates)
    value, low, high, _ = estimate(replicates)
    if value is None:
        return Measurement(reason=f"{INDICATORS[key].title} is not defined for so few words.")
    paired = Estimate(None)
    if baseline is not None and not isinstance(baseline, str):
        paired = estimate(replicates - baseline)
        if not (replicates - baseline)[0] and paired.p is None:
            paired = Estimate(0.0, p=1.0)
    if low is not None and high is not None:
        floor, ceiling = INDICATORS[key].bounds
        low, high = max(low, floor), min(high, ceiling)
    reading = INDICATORS[key].reading(paired.value, paired.p)
    return Measurement(value, low, high, *paired, reading=reading)


def _interval_notes(groups: Array, documents: Sequence[str] | None) -> list[str]:
    if len(groups) < MIN_GROUPS:
        return [f"With fewer than {MIN_GROUPS} segments, values are rough and have no intervals."]
    if documents is not None and len(set(documents)) < MIN_GROUPS:
        return [
            f"With fewer than {MIN_GROUPS} documents, intervals rest on runs of segments. "
            "They hold for more text from these documents, not for other documents."
        ]
    return []
