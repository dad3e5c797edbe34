"""A Hugging Face `evaluate` module. It is loaded by path, so its imports are absolute."""

from typing import Any

import datasets
import evaluate

from difficulty_metric import adjust
from difficulty_metric.integrations.training_loops import whole_references

_DESCRIPTION = "BLEU, chrF or TER adjusted for the difficulty of the test set, with a 95% interval."
_INPUTS = """
Args:
    predictions: the system's output, a string for each segment.
    references: for each segment, a string or a list of strings.
    sources: a string for each segment.
    pair: the language pair, such as "en-de".
    metric: "chrf" (default), "bleu" or "ter".
    estimator: "surface" (default), "linguistic", "neural", or a calibration file.
    atlas, relative_to, anchors, probe: as for difficulty_metric.adjust.
Returns:
    score (the adjusted one), raw, low, high, shift, shift_low, shift_high, evidence, signature
    and notes.
"""


class AdjustedScore(evaluate.Metric):
    def _info(self) -> Any:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation="",
            inputs_description=_INPUTS,
            features=[
                datasets.Features({"predictions": text, "references": kind, "sources": text})
                for kind in (datasets.Sequence(text), text)
            ],
        )

    def _compute(
        self,
        predictions: list[str],
        references: list[Any],
        sources: list[str],
        pair: str,
        **options: Any,
    ) -> dict[str, Any]:
        texts = whole_references(references)
        result = adjust(
            list(sources), pair, hypothesis=list(predictions), references=texts, **options
        )
        return {"score": result.adjusted, **result.to_dict()}
