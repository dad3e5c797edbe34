"""sacreBLEU metrics that give adjusted scores.

They work wherever sacreBLEU's own do, `PairedTest` included. Two further columns of additive
statistics carry the test set's expected effect, so any resample of the segments has its own.
"""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from sacrebleu.metrics import METRICS
from sacrebleu.metrics.base import Score, Signature

from difficulty_metric.arrays import Array
from difficulty_metric.atlas.atlas import AtlasChoice
from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.commands.adjust import (
    anchor_runs,
    equate_alone,
    report_alone,
    signature_fields,
    testset_notes,
)
from difficulty_metric.commands.method import Method
from difficulty_metric.commands.probing import run_probes
from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.inputs.segments import (
    ABSENT,
    as_references,
    as_segments,
    check_same_length,
    pick,
)
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.report.adjusted import AdjustedScore
from difficulty_metric.scoring.overlap import reference_count
from difficulty_metric.storage import StrPath

from .sacrebleu_bulk import Bulk, BulkBLEU, BulkCHRF, BulkTER, References
from .sacrebleu_mover import Mover, effect_columns
from .sacrebleu_paired import WholeInterval, wrap_paired_test

_ABBREVIATIONS = {"estimator": "est", "calibration": "cal", "evidence": "ev", "scale": "sc"}


class Line(str):
    """A reference segment that remembers its line, whatever sacreBLEU filters or splits."""

    number: int


def numbered_lines(reference: Sequence[str]) -> list[Line]:
    """The reference's segments, each with its line counted from 0."""
    lines = list(map(Line, reference))
    for number, line in enumerate(lines):
        line.number = number
    return lines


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
        if result := self.result:
            self._verbose = (
                f"(95% interval {result.low:.{width}f} to {result.high:.{width}f}, "
                f"shift {result.shift:+z.{width}f} ± {result.shift_margin:.{width}f})"
            )
        text = super().format(width, score_only, signature, is_json)
        if not (result and is_json) or score_only:
            return text
        keys = ("raw", "low", "high", "shift", "shift_low", "shift_high")
        more = {key: round(getattr(result, key), width) + 0.0 for key in keys}
        name, score, *rest = json.loads(text).items()
        return json.dumps(dict([name, score, *more.items(), *rest]), indent=1, ensure_ascii=False)


class _Adjusted(Bulk, WholeInterval):
    def __init__(
        self,
        source: Sequence[str],
        pair: str,
        *,
        references: References = None,
        documents: Sequence[str] | None = None,
        estimator: StrPath | Calibration = "surface",
        atlas: AtlasChoice = "bundled",
        relative_to: str | None = None,
        anchors: Mapping[str, Sequence[str]] | None = None,
        probe: str | None = None,
        **settings: Any,
    ) -> None:
        languages = parse_pair(pair)
        super().__init__(**self._settings_for(languages) | settings)
        self._pair = languages
        self._method = Method.chosen(estimator, atlas, relative_to)
        self._anchors = dict(anchors or {})
        self._probe = probe
        self._source, self._documents = as_segments(source, "source"), documents
        self._testset: TestSet | None = None
        self._mover: Mover | None = None
        self._signature = self._method.calibration.signature_fields(pair=str(languages))
        self._effects: list[list[float]] | None = None
        self.notes: list[str] = []
        """What to know of the test sets scored so far."""
        if references is not None:
            self._references = self._remember(references).references

    @classmethod
    def for_testset(cls, testset: TestSet, **settings: Any) -> Self:
        """The metric for a test set that is already read and checked."""
        metric = cls(testset.source, str(testset.pair), **settings)
        metric._testset = testset
        metric._references = testset.references
        metric.num_refs = reference_count(testset.references)
        return metric

    @staticmethod
    def _settings_for(pair: Pair) -> dict[str, Any]:
        """sacreBLEU's settings that depend on the language, unless the caller gives them."""
        return {}

    def _remember(self, references: Sequence[Sequence[str]]) -> TestSet:
        if self._testset is None or self._testset.references != references:
            testset = TestSet(
                "the test set", self._source, references, self._documents, pair=self._pair
            )
            check_texts([testset])
            self._testset = testset
            self._effects = None
            self.num_refs = reference_count(testset.references)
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

    def _adjust(
        self, hypotheses: Sequence[str], references: References, by_segment: bool = False
    ) -> tuple[AdjustedScore, Array]:
        """An output's result, and its statistics with the two further columns."""
        whole, lines = self._locate(references)
        testset = whole if lines is None else whole.part(whole.name, lines)
        hypotheses = as_segments(hypotheses, "hypotheses")
        check_same_length({"the source": testset, "hypotheses": hypotheses})
        outputs = {
            n: text if lines is None else pick(text, lines) for n, text in self._anchors.items()
        }
        equated = equate_alone(
            Run("The output", testset, hypotheses),
            self._core(),
            self._method,
            anchor_runs(outputs, testset, self._method),
            run_probes(self._probe, None, [testset], self._method.atlas),
            by_segment,
        )
        self.num_refs = reference_count(testset.references)
        self.notes = list(dict.fromkeys([*self.notes, *testset_notes(equated)]))
        self._signature = signature_fields(equated)
        self._mover = Mover.of(equated)
        self._effects = None
        table = np.asarray(equated.gathered.context.scored.runs[0].table)
        return report_alone(equated), np.column_stack([table, effect_columns(equated)])

    def _extract_corpus_statistics(self, hypotheses: Sequence[str], references: References) -> Any:
        """Only a `PairedTest` calls this, and it does so before it runs."""
        wrap_paired_test()
        _, statistics = self._adjust(hypotheses, references)
        return statistics.tolist()

    def _compute_score_from_stats(self, stats: Any) -> SacreScore:
        assert self._mover
        *own, effect, weight = map(float, stats)
        raw = super()._compute_score_from_stats(own)
        return SacreScore(f"adj-{raw.name}", self._mover.adjusted(raw.score, effect / weight))

    def _aggregate_and_compute(self, stats: Any) -> SacreScore:
        return self._compute_score_from_stats(np.sum(stats, axis=0))

    def corpus_score(
        self, hypotheses: Sequence[str], references: References = None, n_bootstrap: int = 1
    ) -> SacreScore:
        """The adjusted score. With `n_bootstrap`, its ± covers more than sampling."""
        result, stats = self._adjust(hypotheses, references)
        score = self._aggregate_and_compute(stats)
        score.result = result
        if n_bootstrap > 1:
            from sacrebleu.significance import _bootstrap_resample

            self.n_bootstrap = n_bootstrap
            self.seed, resamples = _bootstrap_resample(stats.tolist(), self, n_bootstrap)
            score.estimate_ci(resamples)
            score._ci = score.result.margin
        return score

    def margin(self, hypotheses: Sequence[str], references: References) -> float:
        result, _ = self._adjust(hypotheses, references)
        return result.margin

    def sentence_score(
        self, hypothesis: str, references: Sequence[str | None], line: int | None = None
    ) -> SacreScore:
        """One segment's adjusted score, without an interval. `line` counts from 0.

        Give the metric its references first. Without `line`, they must tell which segment this is.
        As in sacreBLEU, None is a reference that this segment lacks.
        """
        self._check_sentence_score_args(hypothesis, references)
        segments = [ABSENT if reference is None else reference for reference in references]
        if all(segment is ABSENT for segment in segments):
            raise InputError("Every reference of this segment is None. It needs at least one.")
        if self._testset is None and len(self._source) == 1:
            self._remember([[segment] for segment in segments])
        if self._testset is None:
            raise InputError(
                "For sentence scores, give the metric its references when you make it."
            )
        line = self._line_of(self._testset, segments) if line is None else line
        if not 0 <= line < len(self._source) or any(
            text[line] != given
            for text, given in zip(self._testset.references, segments, strict=False)
        ):
            raise InputError(f"These are not the references of line {line}, counted from 0.")
        effects = self._segment_effects(self._testset)
        present = [[segment] for segment in segments if segment is not ABSENT]
        (own,) = super()._extract_corpus_statistics([hypothesis], present)
        return self._compute_score_from_stats([*own, *effects[line]])

    def sentence_scores(self, hypotheses: Sequence[str]) -> list[SacreScore]:
        testset, _ = self._locate(None)
        effects = self._segment_effects(testset)
        rows = zip(self._rows(hypotheses, testset.references), effects, strict=True)
        return [self._compute_score_from_stats(own + effect) for own, effect in rows]

    def _segment_effects(self, testset: TestSet) -> list[list[float]]:
        """The two further columns. They hold for any output, so the reference stands for one."""
        if self._effects is None:
            whole = testset.references
            _, statistics = self._adjust(whole[0], whole, by_segment=True)
            self._effects = statistics[:, -2:].tolist()
        return self._effects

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
        for key, value in self._signature.items():
            signature.update(key, value)
            signature._abbr[key] = _ABBREVIATIONS.get(key, key)
        return signature


class AdjustedBLEU(_Adjusted, BulkBLEU):
    """BLEU on the standard test set's scale: `AdjustedBLEU(source, "en-de", **BLEU's settings)`."""

    @staticmethod
    def _settings_for(pair: Pair) -> dict[str, Any]:
        return {"trg_lang": pair.target}


class AdjustedCHRF(_Adjusted, BulkCHRF):
    """chrF on the standard test set's scale: `AdjustedCHRF(source, "en-de", **CHRF's settings)`."""


class AdjustedTER(_Adjusted, BulkTER):
    """TER on the standard test set's scale: `AdjustedTER(source, "en-de", **TER's settings)`."""

    @staticmethod
    def _settings_for(pair: Pair) -> dict[str, Any]:
        return {"normalized": pair.unspaced, "asian_support": pair.unspaced}


ADJUSTED: dict[str, Any] = {"BLEU": AdjustedBLEU, "CHRF": AdjustedCHRF, "TER": AdjustedTER}


def register(**settings: Any) -> None:
    """Add ADJ-BLEU, ADJ-CHRF and ADJ-TER to sacreBLEU's registry.

    sacreBLEU's own `main()` passes a metric no source. To use them there, give `source` and `pair`.
    """
    for name, kind in ADJUSTED.items():
        METRICS[f"ADJ-{name}"] = partial(kind, **settings) if settings else kind
