"""Training data as arrays: each segment's features, and how well working systems did on it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array, numbered
from difficulty_metric.estimators.corpus import Group, Part
from difficulty_metric.estimators.prediction import text_batches
from difficulty_metric.features.families import FEATURE_FAMILIES, needs_reference
from difficulty_metric.features.surface import Features
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.languages import Pair
from difficulty_metric.scoring.families import FAMILIES
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.scales import Scale

_FEWEST_SCORED = 10


@dataclass(eq=False)
class Text:
    """A test set's features. `weights` are what its segments count for in each metric."""

    edition: str
    pair: Pair
    testset: TestSet
    features: Features
    documents: Array
    size: float
    synthetic: bool
    weights: Array

    @property
    def name(self) -> str:
        return self.testset.name

    @property
    def referenced(self) -> bool:
        return any(map(needs_reference, self.features))


@dataclass(eq=False)
class Outcome:
    """One metric on one test set, on the metric's scale, with the systems' own levels taken out."""

    text: Text
    effect: float
    """The test set's, against the others that share its systems."""
    values: Array
    """Each segment's; their mean under `weights` is `effect`."""
    weights: Array
    residuals: Array
    """Each system's score, less its own effect and the test set's."""
    variances: Array
    """Each system's sampling variance by document."""
    common: float
    segment_variance: float
    """The systems' median sampling variance by segment."""
    raw: float


@dataclass(eq=False)
class Sample:
    """Outcomes that shared systems link, so that their effects can be compared."""

    metric: str
    outcomes: list[Outcome]
    freedom: int
    """Of the residuals."""
    higher_is_better: bool


def scale_of(metric: str) -> Scale:
    """The scale that a metric is fitted on."""
    return FAMILIES[metric].scale if metric in FAMILIES else Scale()


def measure_group(group: Group, features: str) -> tuple[list[Text], list[Sample]]:
    """The features of a group's test sets, and the outcomes of each metric on them."""
    texts = {part: _text(group, part, features) for part in group.parts}
    samples = [
        _sample(name, metric, {texts[part]: (part, tables) for part, tables in linked.items()})
        for name, metric in group.metrics.items()
        for linked in _linked(name, metric, group.parts)
    ]
    return list(texts.values()), samples


def _text(group: Group, part: Part, features: str) -> Text:
    family, testset = FEATURE_FAMILIES[features], part.testset
    reference = testset.references[0] if testset.references and family.reads_reference else None
    found = [family.measure(*texts) for texts in text_batches(testset.source, reference)]
    return Text(
        group.edition,
        group.pair,
        testset,
        {name: np.concatenate([f[name] for f in found], dtype=np.float32) for name in found[0]},
        numbered(testset.documents or range(len(testset))),
        part.size,
        part.synthetic,
        np.array([len(segment) + 1.0 for segment in (testset.references or [testset.source])[0]]),
    )


def _linked(name: str, metric: Metric, parts: list[Part]) -> Iterator[dict[Part, dict[str, Array]]]:
    """The sets of parts that chains of shared systems connect, with their usable tables."""
    waiting = {}
    for part in parts:
        tables = part.tables.get(name, {})
        if usable := {s: t for s, t in tables.items() if metric.scored(t).sum() >= _FEWEST_SCORED}:
            waiting[part] = usable
    while waiting:
        linked: dict[Part, dict[str, Array]] = {}
        systems = set(next(iter(waiting.values())))
        while joining := [part for part, tables in waiting.items() if systems & tables.keys()]:
            linked |= {part: waiting.pop(part) for part in joining}
            systems.update(system for part in joining for system in linked[part])
        yield linked


def _sample(name: str, metric: Metric, parts: dict[Text, tuple[Part, dict[str, Array]]]) -> Sample:
    """Fit score = system + test set by least squares, then spread each effect over segments."""
    scale = scale_of(name)
    cells = [(t, s, table) for t, (_, tables) in parts.items() for s, table in tables.items()]
    raws = np.array([metric.sign * metric.score(table.sum(axis=0)) for *_, table in cells])
    text_of, system_of = (numbered([cell[i] for cell in cells]) for i in (0, 1))
    design = np.hstack([np.eye(index.max() + 1)[index] for index in (text_of, system_of)])
    effects, _, rank, _ = np.linalg.lstsq(design, scale.link(raws), rcond=None)
    residuals = scale.link(raws) - design @ effects
    outcomes = []
    for number, (text, (part, tables)) in enumerate(parts.items()):
        rows = text_of == number
        psi = np.array([influence(metric, table) for table in tables.values()])
        psi *= metric.sign * scale.slope(raws[rows])[:, None]
        scored = np.array([metric.scored(table) for table in tables.values()])
        shares = scored * metric.weights(part.testset)
        shares /= shares.sum(axis=1, keepdims=True)
        weights = shares.mean(axis=0)
        by_document = np.array([np.bincount(text.documents, row) for row in psi])
        covariance = by_document @ by_document.T
        variances, pairs = np.diag(covariance), len(psi) * (len(psi) - 1)
        shared = (covariance.sum() - variances.sum()) / pairs if pairs else np.nan
        outcomes.append(
            Outcome(
                text,
                effects[number],
                effects[number] + psi.mean(axis=0) / np.maximum(weights, 1e-12),
                weights,
                residuals[rows],
                variances,
                shared / max(variances.mean(), 1e-300),
                float(np.median((psi**2).sum(axis=1) / (shares**2).sum(axis=1))),
                float(np.median(raws[rows])),
            )
        )
    return Sample(name, outcomes, len(cells) - int(rank), metric.higher_is_better)
