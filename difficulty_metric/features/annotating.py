"""Run a spaCy pipeline over segments: each distinct one once, and on all cores."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from difficulty_metric import parallel
from difficulty_metric.arrays import lengths
from difficulty_metric.features.chinese_words import chinese_docs
from difficulty_metric.features.pipelines import locate_pipeline
from difficulty_metric.features.shared_contexts import can_share_contexts, encode

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Result = TypeVar("Result")

_BYTES_A_BATCH = 40_000
"""By bytes, since a Chinese character takes about as long as three letters."""


def by_distinct_segment(
    work: Callable[[Sequence[str]], Iterable[Result]],
    segments: Iterable[str],
    language: str,
    seconds_a_byte: float,
    label: str,
) -> dict[str, Result]:
    """`work` gives a result for each of some segments, by the language's pipeline."""
    distinct = list(dict.fromkeys(segments))
    if not distinct:
        return {}
    locate_pipeline(language)  # It is fetched here, once, and not by each worker.
    sizes = lengths([segment.encode(errors="replace") for segment in distinct]) + 1
    tasks = [(distinct[rows],) for rows in parallel.batches(sizes, _BYTES_A_BATCH)]
    batches = parallel.run(work, tasks, sizes.sum() * seconds_a_byte, label)
    return dict(zip(distinct, chain.from_iterable(batches), strict=True))


def annotate(pipeline: "Language", pieces: Iterable[str], skipped: Collection[str]) -> list["Doc"]:
    """The docs that the pipeline makes of some texts without the skipped components."""
    if pipeline.lang == "zh":
        docs = chinese_docs(pipeline.tokenizer, list(pieces))
    else:
        docs = [pipeline.make_doc(piece) for piece in pieces]
    if not any(map(len, docs)):
        return docs
    components: list[tuple[str, Any]] = pipeline.pipeline
    for name, component in components:
        if name == "tok2vec" and can_share_contexts(pipeline):
            encode(docs, component.model)
        elif name not in skipped:
            docs = list(component.pipe(docs))
    return docs
