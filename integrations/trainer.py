"""A `compute_metrics` for Hugging Face's `Seq2SeqTrainer`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from difficulty_metric import InputError, TestSet
from difficulty_metric.integrations.training_loops import logged_scores

_CHARACTERS_COMPARED = 20


def make_compute_metrics(
    tokenizer: Any,
    source: Sequence[str],
    references: Sequence[Sequence[str]],
    pair: str,
    **options: Any,
) -> Callable[[Any], dict[str, float]]:
    """Score the Trainer's predictions for these texts, which are in the evaluation set's order.

    The references are given as text, in sacreBLEU's shape, since labels are truncated and
    normalised. The `options` are those of `adjust`, such as `metric`.
    """
    testset = TestSet("the evaluation set", source, references, pair=pair)

    def compute_metrics(prediction: Any) -> dict[str, float]:
        output = _decoded(prediction.predictions, tokenizer)
        if prediction.label_ids is not None:
            _check_order(_decoded(prediction.label_ids, tokenizer), testset, tokenizer)
        return logged_scores(source, pair, hypothesis=output, references=references, **options)

    return compute_metrics


def _decoded(tokens: Any, tokenizer: Any) -> list[str]:
    """The Trainer pads with -100."""
    tokens = tokens[0] if isinstance(tokens, tuple) else tokens
    if np.ndim(tokens) != 2:
        raise InputError(
            "The predictions are not translations. Use Seq2SeqTrainer, with "
            "predict_with_generate=True."
        )
    rows = [row[row >= 0].tolist() for row in np.asarray(tokens)]
    return [text.strip() for text in tokenizer.batch_decode(rows, skip_special_tokens=True)]


def _check_order(labels: Sequence[str], testset: TestSet, tokenizer: Any) -> None:
    """Stop unless most labels begin as a reference of their own line does."""
    for reference in testset.references if len(labels) == len(testset) else []:
        tokens = tokenizer(text_target=list(reference))["input_ids"]
        texts = tokenizer.batch_decode(tokens, skip_special_tokens=True)
        pairs = zip(texts, labels, strict=True)
        matches = sum(text.strip().startswith(own[:_CHARACTERS_COMPARED]) for text, own in pairs)
        if matches > len(labels) / 2:
            return
    raise InputError(
        f"The Trainer's {len(labels):,} labels are not the {len(testset):,} references in their "
        "order. Give the texts of the set that is evaluated, and do not group it by length."
    )
