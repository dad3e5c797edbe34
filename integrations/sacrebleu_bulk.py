"""sacreBLEU's metrics with the same numbers, whose corpus statistics are counted in bulk."""

from collections.abc import Sequence
from typing import Any

from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric as SacreMetric
from sacrebleu.metrics.base import sacrelogger

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import UNKNOWN_PAIR
from difficulty_metric.scoring.definitions.bleu import Bleu
from difficulty_metric.scoring.definitions.chrf import Chrf
from difficulty_metric.scoring.definitions.ter import Ter
from difficulty_metric.scoring.overlap import OverlapMetric, reference_count

References = Sequence[Sequence[str]] | None

_SHORT = 2000
"""Below this many characters, sacreBLEU counts a single segment faster than we do."""


class Bulk(SacreMetric):
    """`_TOOL` is sacreBLEU's class, and `_KIND` the one that counts for it."""

    _KIND: type[OverlapMetric]
    _TOOL: Any
    _STATISTIC: type = int

    def __init__(self, references: References = None, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except (ImportError, RuntimeError) as error:  # A tokenizer's packages are missing.
            raise InputError(" ".join(str(error).split())) from error
        self._settings = dict(vars(self))
        self._references = references
        self._pair = UNKNOWN_PAIR
        if references:
            self.num_refs = len(references)

    def _core(self) -> OverlapMetric:
        """The plain metric with the same settings."""
        tool = object.__new__(self._TOOL)
        vars(tool).update(self._settings)
        return self._KIND(tool, self._pair)

    def _table(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Array:
        testset = TestSet("", hypotheses, references)
        self.num_refs = reference_count(testset.references)
        return self._core().statistics(testset, [hypotheses])[0]

    def _extract_corpus_statistics(self, hypotheses: Sequence[str], references: References) -> Any:
        references = references or self._references or []
        if len(hypotheses) == 1 and len(hypotheses[0]) + len(references[0][0] or "") < _SHORT:
            return super()._extract_corpus_statistics(hypotheses, references)
        if not self._force and sum(segment.endswith(" .") for segment in hypotheses) >= 100:
            sacrelogger.warning("100 lines end in ' .': detokenize the output, or pass --force.")
        return self._rows(hypotheses, references)

    def _rows(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> list[Any]:
        rows: list[Any] = self._table(hypotheses, references).astype(self._STATISTIC).tolist()
        return rows

    def sentence_scores(self, hypotheses: Sequence[str]) -> list[Any]:
        """`sentence_score` for each segment, against the references that the metric has."""
        rows = self._rows(hypotheses, self._references or [])
        return list(map(self._compute_score_from_stats, rows))

    def _compute_score_from_stats(self, stats: Any) -> Any:
        """sacreBLEU's JSON cannot print the float32 that its paired tests would give."""
        score = super()._compute_score_from_stats(stats)
        score.score = float(score.score)
        return score


class BulkBLEU(Bulk, BLEU):
    _KIND, _TOOL = Bleu, BLEU


class BulkCHRF(Bulk, CHRF):
    _KIND, _TOOL = Chrf, CHRF


class BulkTER(Bulk, TER):
    _KIND, _TOOL = Ter, TER
    _STATISTIC = float


BULK: dict[str, Any] = {"BLEU": BulkBLEU, "CHRF": BulkCHRF, "TER": BulkTER}
