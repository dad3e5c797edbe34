"""sacreBLEU metrics that give adjusted scores.

They work wherever sacreBLEU's own do, `PairedTest` included. Two further columns of additive
statistics carry the test set's expected effect, so any resample of the segments has its own.
"""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, METRICS, TER
from sacrebleu.metrics.base import Metric as SacreMetric
from sacrebleu.metrics.base import Score, Signature, sacrelogger

from difficulty_metric.adjusting import AdjustedScore, adjust_run, standard_predictor
from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.estimators.calibration import Calibration, load_calibration
from difficulty_metric.estimators.priors import Predictor
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.text import as_references, as_segments, check_same_length
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.scoring.overlap import Bleu, Chrf, OverlapMetric, Ter
from difficulty_metric.scoring.registry import Scored
from difficulty_metric.storage import StrPath

References = Sequence[Sequence[str]] | None

_SHORT = 2000
"""Below this many characters, sacreBLEU counts a single segment faster than we do."""
_ABBREVIATIONS = {"estimator": "est", "calibration": "cal", "evidence": "ev"}


class Line(str):
    """A reference segment that remembers its line, whatever sacreBLEU filters or splits."""

    number: int


def numbered_lines(reference: Sequence[str]) -> list[Line]:
    """The reference's segments, each with its line counted from 0."""
    lines = list(map(Line, reference))
    for number, line in enumerate(lines):
        line.number = number
    return lines


class _Bulk(SacreMetric):
    """A sacreBLEU metric with the same numbers, whose corpus statistics are counted in bulk."""

    _KIND: type[OverlapMetric]
    _TOOL: Any

    def __init__(self, references: References = None, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except (ImportError, RuntimeError) as error:  # A tokenizer's packages are missing.
            raise InputError(" ".join(str(error).split())) from error
        self._settings = dict(vars(self))
        self._references = references
        self._pair = Pair("und", "und")
        if references:
            self.num_refs = len(references)

    def _core(self) -> OverlapMetric:
        """The plain metric with the same settings."""
        tool = object.__new__(self._TOOL)
        vars(tool).update(self._settings)
        return self._KIND(tool, self._pair)

    def _table(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Array:
        self.num_refs = len(references)
        return self._core().statistics(TestSet("", references[0], references), [hypotheses])[0]

    def _extract_corpus_statistics(self, hypotheses: Sequence[str], references: References) -> Any:
        references = references or self._references or []
        if len(hypotheses) == 1 and len(hypotheses[0]) + len(references[0][0]) < _SHORT:
            return super()._extract_corpus_statistics(hypotheses, references)
        if not self._force and sum(segment.endswith(" .") for segment in hypotheses) >= 100:
            sacrelogger.warning("100 lines end in ' .': detokenize the output, or pass --force.")
        table = self._table(hypotheses, references)
        return (table if self._TOOL is TER else table.astype(int)).tolist()

    def _compute_score_from_stats(self, stats: Any) -> Any:
        """sacreBLEU's JSON cannot print the float32 that its paired tests would give."""
        score = super()._compute_score_from_stats(stats)
        score.score = float(score.score)
        return score


class BulkBLEU(_Bulk, BLEU):
    _KIND, _TOOL = Bleu, BLEU


class BulkCHRF(_Bulk, CHRF):
    _KIND, _TOOL = Chrf, CHRF


class BulkTER(_Bulk, TER):
    _KIND, _TOOL = Ter, TER


class SacreScore(Score):
    """An adjusted score as sacreBLEU prints it. `result` has the raw score, shift and intervals."""

    result: AdjustedScore | None = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or self.result is None:
            raise AttributeError(name)
        return getattr(self.result, name)

    def format(
        self, width: int = 2, score_only: bool = False, signature: str = "", is_json: bool = False
    ) -> str:
        if found := self.result:
            self._verbose = (
                f"(95% interval {found.low:.{width}f} to {found.high:.{width}f}, "
                f"shift {found.shift:+z.{width}f} ± {found.shift_margin:.{width}f})"
            )
        text = super().format(width, score_only, signature, is_json)
        if not (found and is_json) or score_only:
            return text
        keys = ("raw", "low", "high", "shift", "shift_low", "shift_high")
        more = {key: round(getattr(found, key), width) + 0.0 for key in keys}
        name, score, *rest = json.loads(text).items()
        return json.dumps(dict([name, score, *more.items(), *rest]), indent=1, ensure_ascii=False)


class _Adjusted(_Bulk):
    def __init__(
        self,
        source: Sequence[str],
        pair: str,
        *,
        references: References = None,
        documents: Sequence[str] | None = None,
        estimator: StrPath | Calibration = "surface",
        **settings: Any,
    ) -> None:
        languages = parse_pair(pair)
        if self._TOOL is BLEU:
            settings["trg_lang"] = languages.target
        elif self._TOOL is TER and languages.unspaced:
            settings = {"normalized": True, "asian_support": True} | settings
        super().__init__(**settings)
        self._pair, self._calibration = languages, load_calibration(estimator)
        self._source, self._documents = as_segments(source, "source"), documents
        self._testset: TestSet | None = None
        self._predictor: Predictor | None = None
        self._effects: list[list[float]] | None = None
        self.notes: list[str] = []
        """What to know of the test sets scored so far."""
        if references is not None:
            self._references = self._remember(references).references

    def _remember(self, references: Sequence[Sequence[str]]) -> TestSet:
        if self._testset is None or self._testset.references != references:
            self._testset = TestSet("the test set", self._source, references, self._documents)
            self._predictor, self._effects, self.num_refs = None, None, len(references)
        return self._testset

    def _locate(self, references: References) -> tuple[TestSet, list[int] | None]:
        """The whole test set, and the lines of it that these references are; None for all."""
        if not (references := references or self._references):
            raise InputError("Give references, to the metric or with the hypotheses.")
        first = references[0]
        if (
            self._testset
            and len(first) < len(self._source)
            and all(isinstance(s, Line) for s in first)
        ):
            return self._testset, [segment.number for segment in first]  # type: ignore[attr-defined]
        return self._remember(as_references(references, len(self._source))), None

    def _scored(
        self, hypotheses: Sequence[str], references: References
    ) -> tuple[Scored, Predictor, Array]:
        """The run, its predictor, and the two further columns."""
        whole, lines = self._locate(references)
        testset = whole if lines is None else whole.part(whole.name, lines)
        hypotheses = as_segments(hypotheses, "hypotheses")
        check_same_length({"the source": testset, "hypotheses": hypotheses})
        table, metric = self._table(hypotheses, testset.references), self._core()
        scored = Scored(
            Run("The output", testset, hypotheses), metric.score(table.sum(axis=0)), table
        )
        if self._predictor is None or metric.family is None:
            self._predictor, notes = standard_predictor(
                self._calibration, metric, scored, self._pair
            )
            self.notes = list(dict.fromkeys(self.notes + notes))
        weights = metric.weights(testset)
        prior = self._predictor.prior(self._predictor.aspects(testset), weights)
        self.notes = list(dict.fromkeys([*self.notes, *prior.notes(testset)]))
        return scored, self._predictor, np.column_stack([weights * prior.segments, weights])

    def _extract_corpus_statistics(self, hypotheses: Sequence[str], references: References) -> Any:
        scored, _, columns = self._scored(hypotheses, references)
        return np.column_stack([np.asarray(scored.table), columns]).tolist()

    def _compute_score_from_stats(self, stats: Any) -> SacreScore:
        assert self._predictor
        *own, effect, weight = map(float, stats)
        raw, sign = super()._compute_score_from_stats(own), 1 if self._KIND.higher_is_better else -1
        shift = -self._predictor.bounded(effect / weight)
        return SacreScore(
            f"adj-{raw.name}",
            sign * float(self._predictor.scale.moved(sign * raw.score, shift)) + 0.0,
        )

    def _aggregate_and_compute(self, stats: Any) -> SacreScore:
        return self._compute_score_from_stats(np.sum(stats, axis=0))

    def corpus_score(
        self, hypotheses: Sequence[str], references: References = None, n_bootstrap: int = 1
    ) -> SacreScore:
        """The adjusted score. With `n_bootstrap`, its ± covers more than sampling."""
        scored, predictor, columns = self._scored(hypotheses, references)
        stats = np.column_stack([np.asarray(scored.table), columns])
        score = self._aggregate_and_compute(stats)
        score.result = adjust_run(self._core(), predictor, scored, self._pair, self.notes)
        if n_bootstrap > 1:
            from sacrebleu.significance import _bootstrap_resample

            self.n_bootstrap = n_bootstrap
            self.seed, resamples = _bootstrap_resample(stats.tolist(), self, n_bootstrap)
            score.estimate_ci(resamples)
            score._ci = score.result.margin
        return score

    def sentence_score(
        self, hypothesis: str, references: Sequence[str], line: int | None = None
    ) -> SacreScore:
        """One segment's adjusted score, without an interval. `line` counts from 0.

        Give the metric its references first. Without `line`, they must tell which segment this is.
        """
        self._check_sentence_score_args(hypothesis, references)
        if self._testset is None and len(self._source) == 1:
            self._remember([[reference] for reference in references])
        if self._testset is None:
            raise InputError(
                "For sentence scores, give the metric its references when you make it."
            )
        line = self._line_of(self._testset, references) if line is None else line
        if not 0 <= line < len(self._source) or any(
            text[line] != given
            for text, given in zip(self._testset.references, references, strict=False)
        ):
            raise InputError(f"These are not the references of line {line}, counted from 0.")
        if self._effects is None:
            *_, columns = self._scored(self._testset.references[0], self._testset.references)
            self._effects = columns.tolist()
        (own,) = super()._extract_corpus_statistics([hypothesis], [[r] for r in references])
        return self._compute_score_from_stats([*own, *self._effects[line]])

    def _line_of(self, testset: TestSet, references: Sequence[str]) -> int:
        if isinstance(references[0], Line):
            return references[0].number
        lines = [n for n, segment in enumerate(testset.references[0]) if segment == references[0]]
        if len({testset.source[line] for line in lines}) != 1:
            raise InputError(
                "This reference does not tell its source. Pass line=N, counted from 0."
            )
        return lines[0]

    def get_signature(self) -> Signature:
        signature: Signature = super().get_signature()
        evidence = "estimator" if self._predictor is None or self._predictor.fit else "none"
        own = self._calibration.signature(f"pair:{self._pair}", f"evidence:{evidence}")
        for key, value in (field.split(":") for field in own.split("|")):
            signature.update(key, value)
            signature._abbr[key] = _ABBREVIATIONS.get(key, key)
        return signature


class AdjustedBLEU(_Adjusted, BLEU):
    """BLEU on the standard test set's scale: `AdjustedBLEU(source, "en-de", **BLEU's settings)`."""

    _KIND, _TOOL = Bleu, BLEU


class AdjustedCHRF(_Adjusted, CHRF):
    """chrF on the standard test set's scale: `AdjustedCHRF(source, "en-de", **CHRF's settings)`."""

    _KIND, _TOOL = Chrf, CHRF


class AdjustedTER(_Adjusted, TER):
    """TER on the standard test set's scale: `AdjustedTER(source, "en-de", **TER's settings)`."""

    _KIND, _TOOL = Ter, TER


ADJUSTED: dict[str, Any] = {"BLEU": AdjustedBLEU, "CHRF": AdjustedCHRF, "TER": AdjustedTER}


def register(**settings: Any) -> None:
    """Add ADJ-BLEU, ADJ-CHRF and ADJ-TER to sacreBLEU's registry.

    sacreBLEU's own `main()` passes a metric no source. To use them there, give `source` and `pair`.
    """
    for name, kind in ADJUSTED.items():
        METRICS[f"ADJ-{name}"] = partial(kind, **settings) if settings else kind
