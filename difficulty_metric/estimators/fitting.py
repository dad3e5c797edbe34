"""From measured test sets to a calibration, and a report of its held-out error."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.errors import InputError
from difficulty_metric.estimators import evidence
from difficulty_metric.estimators.calibration import Calibration, Fit, Head, MetricCalibration
from difficulty_metric.estimators.prediction import apply_head
from difficulty_metric.estimators.regression import Regression, folds_of
from difficulty_metric.estimators.samples import Sample, Text, scale_of
from difficulty_metric.features.families import used_by
from difficulty_metric.results import Result, Table
from difficulty_metric.scoring.families import FAMILIES

QUALITY = "quality"
"""The head that neural metrics and human scores share, since each alone has little data."""
_TRIAGE = "triage"


@dataclass(frozen=True)
class HeldOut:
    """The error left in the test-set effects of one fold, by weights fitted without it."""

    metric: str
    left_out: str
    testsets: int
    error_ratio: float | None
    slope: float


@dataclass
class FitResult(Result):
    """A calibration, and how it did on what was left out in turn."""

    calibration: Calibration
    held_out: list[HeldOut] = field(default_factory=list)
    verdicts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def records(self) -> Iterator[dict[str, Any]]:
        return map(asdict, self.held_out)

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.calibration.signature(),
            "held_out": list(self.records()),
            "verdicts": self.verdicts,
        }

    def tables(self) -> list[Table]:
        return [
            Table(
                "Error in test-set effects, adjusted over raw, with each part of the data left out",
                ["Metric", "Left out", "Test sets", "Error ratio", "Slope"],
                [list(record.values()) for record in self.records()],
                footer=[
                    *(f"{metric}: {verdict}" for metric, verdict in self.verdicts.items()),
                    self.calibration.signature(),
                ],
            )
        ]


def fit_calibration(
    texts: Sequence[Text],
    samples: Sequence[Sample],
    features: str,
    only: Callable[[str], bool] = lambda _: True,
) -> FitResult:
    """Fit every metric that has samples. `only` picks features by name."""
    if not samples:
        raise InputError(
            "There is nothing to fit on. It takes systems' outputs with a reference, or segment "
            "scores, on test sets of at least 10 segments."
        )
    calibration = Calibration(features, sorted({text.edition for text in texts}), {}, {}, {}, "")
    result, pools = FitResult(calibration), defaultdict(list)
    for sample in samples:
        pooled = sample.metric in FAMILIES and FAMILIES[sample.metric].kind != "overlap"
        if not pooled and all(outcome.text.referenced for outcome in sample.outcomes):
            pools[f"{sample.metric}+reference", True].append(sample)
        pools[QUALITY if pooled else sample.metric, False].append(sample)
    for (name, reference), members in sorted(pools.items(), key=lambda p: (not p[0][1], p[0][0])):
        regression = _regression(members, reference, only)
        calibration.heads[name] = _head(regression, regression.weights(), reference, texts)
        _fit_metrics(name, regression, members, result)
    judged = [s for s in samples if s.metric in FAMILIES and FAMILIES[s.metric].kind == "human"]
    if judged:
        calibration.heads[_TRIAGE] = _triage_head(judged, texts, only)
    sources = [name for name, head in calibration.heads.items() if not head.reference]
    calibration.triage = next(name for name in [_TRIAGE, QUALITY, *sources] if name in sources)
    calibration.percentiles = _percentiles(calibration.heads[calibration.triage], texts)
    return result


def rounded(values: Any) -> Any:
    """Numbers to four significant digits, which keeps files small and readable."""
    return np.vectorize(lambda value: float(f"{value:.4g}"))(values).tolist()


def _regression(
    samples: list[Sample], reference: bool, only: Callable[[str], bool], triage: bool = False
) -> Regression:
    features = samples[0].outcomes[0].text.features
    names = [name for name in features if only(name) and used_by(reference, name)]
    mixed = reference and len({sample.outcomes[0].text.pair.unspaced for sample in samples}) > 1
    twice = [name for name in names if mixed and features[name].ndim == 1]
    return Regression(samples, names, twice, by_segment=triage)


def _head(
    regression: Regression, coefficients: Array, reference: bool, texts: Sequence[Text]
) -> Head:
    texts = [text for text in texts if text.size and (text.referenced or not reference)]
    shapes = [texts[0].features[name].shape[1:] for name in regression.names]
    *parts, rest = np.split(coefficients, np.cumsum([int(np.prod(s)) for s in shapes]))
    weights = {
        n: rounded(p.reshape(s)) for n, p, s in zip(regression.names, parts, shapes, strict=True)
    }
    head = Head(
        reference, weights, dict(zip(regression.twice, map(rounded, rest), strict=True)), {}, {}
    )
    aspects = list(apply_head(head, texts[0].features))
    means = {
        t: np.array(list(apply_head(head, t.features, t.pair.unspaced).values()))
        @ t.weights
        / t.weights.sum()
        for t in texts
    }
    members: dict[str, dict[tuple[str, str], list[Text]]] = defaultdict(lambda: defaultdict(list))
    for text in texts:
        for key in [str(text.pair)] + [text.pair.source] * (not reference):
            members[key][text.edition, text.pair.target].append(text)
    levels = {
        key: np.mean([_whole(parts, means) for parts in editions.values()], axis=0)
        for key, editions in sorted(members.items())
    }
    head.levels = {
        key: dict(zip(aspects, rounded(level), strict=True)) for key, level in levels.items()
    }
    gaps = np.array([means[text] - levels[str(text.pair)] for text in texts])
    reach = np.abs(np.column_stack([gaps, gaps.sum(axis=1)])).max(axis=0).clip(0.5)
    head.reach = dict(zip([*aspects, "total"], rounded(reach), strict=True))
    return head


def _triage_head(judged: list[Sample], texts: Sequence[Text], only: Callable[[str], bool]) -> Head:
    """The mean of a fit to each rating scale, so that the one with most data does not decide."""
    fits = [
        _regression([_ranked(s) for s in judged if s.metric == metric], False, only, triage=True)
        for metric in sorted({sample.metric for sample in judged})
    ]
    return _head(fits[0], np.mean([fit.weights() for fit in fits], axis=0), False, texts)


def _whole(parts: list[Text], means: dict[Text, Array]) -> Array:
    """The mean prediction for a test set from those for its domains."""
    sizes = [text.size * text.weights.mean() for text in parts]
    whole: Array = np.average([means[text] for text in parts], axis=0, weights=sizes)
    return whole


def _fit_metrics(
    head: str, regression: Regression, samples: list[Sample], result: FitResult
) -> None:
    """Give each metric of a head its slope and error, from predictions for held-out folds."""
    weights_without = cache(regression.weights)
    members = {m: [s for s in samples if s.metric == m] for m in sorted(regression.units)}
    found: dict[str, list[evidence.Contrast]] = {metric: [] for metric in members}
    for metric, own in members.items():
        for fold in folds_of(own):
            for sample in own:
                if any(fold.holds(outcome.text) for outcome in sample.outcomes):
                    weights = weights_without(fold) * regression.units[metric]
                    predictions = [regression.matrix(o.text) @ weights for o in sample.outcomes]
                    found[metric] += evidence.contrasts(sample, fold, predictions)
    slopes = [evidence.estimate_slope(contrasts) for contrasts in found.values() if contrasts]
    expected = 1.0 if all(m in FAMILIES and FAMILIES[m].kind == "overlap" for m in members) else 0.7
    if len(slopes) > 2:
        pooled = np.average([s for s, _ in slopes], weights=[1 / (v + 0.2) for _, v in slopes])
        expected = min(float(pooled), 1.0)
    for metric, contrasts in found.items():
        slope = evidence.shrunk_slope(contrasts, expected)
        if metric not in result.calibration.metrics:
            noise = evidence.estimate_noise(members[metric], contrasts)
            noise = replace(noise, **{key: rounded(value) for key, value in asdict(noise).items()})
            result.calibration.metrics[metric] = MetricCalibration(
                scale_of(metric), noise, [], {}, members[metric][0].higher_is_better
            )
            _report(metric, contrasts, slope, result)
        entry = result.calibration.metrics[metric]
        error = entry.noise.testset
        error = evidence.unexplained(contrasts, slope, error) if slope else error
        entry.fits.append(Fit(head, rounded(slope * regression.units[metric]), rounded(error)))


def _report(metric: str, found: list[evidence.Contrast], slope: float, result: FitResult) -> None:
    for fold in dict.fromkeys(contrast.fold for contrast in found):
        held = [contrast for contrast in found if contrast.fold == fold]
        ratio = evidence.error_ratio(held, slope)
        result.held_out.append(HeldOut(metric, str(fold), len(held), ratio, slope))
    ratio = evidence.error_ratio(found, slope) if found else np.nan
    result.held_out.append(
        HeldOut(metric, "each in turn", len(found), ratio if found else None, slope)
    )
    if not found:
        verdict = "cannot be checked, as no system ran on two test sets. Its shift is zero."
    elif not slope:
        verdict = "does not clearly beat not adjusting. Its shift is zero."
    else:
        verdict = f"beats not adjusting, and removes {1 - ratio:.0%} of the held-out error."
    result.verdicts[metric] = verdict


def _ranked(sample: Sample) -> Sample:
    """The sample with ranks for values, so that a few very poor segments count less."""
    from scipy.stats import rankdata

    values = np.concatenate([np.where(o.weights > 0, o.values, np.nan) for o in sample.outcomes])
    ranks = np.nan_to_num(rankdata(values, nan_policy="omit") / np.isfinite(values).sum())
    parts = np.split(ranks, np.cumsum([len(outcome.values) for outcome in sample.outcomes]))
    outcomes = [
        replace(outcome, values=part, effect=outcome.weights @ part)
        for outcome, part in zip(sample.outcomes, parts, strict=False)
    ]
    return replace(sample, outcomes=outcomes)


def _percentiles(head: Head, texts: Sequence[Text]) -> dict[str, list[float]]:
    """Of minus the head's prediction. A source that several pairs share counts once."""
    found: dict[str, list[Array]] = defaultdict(list)
    for text in texts:
        if text.size:
            hardness = -np.sum(list(apply_head(head, text.features).values()), axis=0)
            for key in (text.pair.source, "all"):
                found[key].append(hardness)
    return {
        key: rounded(np.percentile(np.unique(np.concatenate(parts).round(5)), range(101)))
        for key, parts in sorted(found.items())
    }
