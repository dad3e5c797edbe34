"""A new source of evidence, or a new kind of head, needs no change to the stages."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from samples import KNOWN_NOISE, demo, demo_runs, demo_testset

from difficulty_metric import Run, adjust, leaderboard
from difficulty_metric.calibration.calibration import Fit
from difficulty_metric.calibration.heads import TOTAL, Head
from difficulty_metric.evidence import sources
from difficulty_metric.evidence.source import Evidence, EvidenceSource, Provenance
from difficulty_metric.features.sets import FEATURE_SETS

PROVENANCE = Provenance("survey", "a survey", "v1")


class Survey(EvidenceSource):
    """Effects by the test set's name."""

    def __init__(self, effects, error, is_relative=False):
        self.effects, self.error, self.is_relative = effects, error, is_relative

    def evidence(self, testset, lines):
        if testset.name not in self.effects:
            return None
        return Evidence(self.effects[testset.name], self.error, PROVENANCE)


@pytest.fixture
def register(monkeypatch):
    """register(find) makes that the one addition to the registry."""
    built_in = list(sources.SOURCES)
    return lambda find: monkeypatch.setattr(sources, "SOURCES", [*built_in, find])


def by_testset(board):
    return {row.testset: row for row in board.testsets}


def test_an_absolute_source_is_combined_with_the_estimator_by_precision(register):
    run = demo_runs()[0]
    expected = {}

    def find(context):
        (estimator,) = sources.find_estimators(context)
        (testset,) = context.scored.testsets
        own = estimator.evidence(testset, np.arange(len(testset)))
        # Half the error is four times the precision, so the mean moves 4/5 of the way.
        error = np.linalg.norm([own.error, *own.shared_errors.values()])
        effect = own.effect + 0.8 * error
        scale = context.calibrated.scale
        expected.update(scale=scale, effect=effect)
        return [Survey({"manual": own.effect + error}, error / 2)]

    (before,) = leaderboard([run], "en-de", "chrf").runs
    register(find)
    board = leaderboard([run], "en-de", "chrf")
    (after,) = board.runs
    link = expected["scale"].link
    assert link(after.raw) - link(after.adjusted) == pytest.approx(expected["effect"])
    assert after.high - after.low < before.high - before.low
    assert "estimator" in after.evidence and "a survey" in after.evidence
    (signature,) = board.signatures.values()
    assert "|evidence:estimator+survey|survey:v1|" in signature


def test_a_source_that_knows_nothing_changes_nothing(register):
    before = leaderboard(demo_runs(), "en-de", "chrf")
    register(lambda context: [Survey({}, 1.0), Survey({}, 1.0, is_relative=True)])
    after = leaderboard(demo_runs(), "en-de", "chrf")
    assert (after.runs, after.signatures) == (before.runs, before.signatures)


def test_a_relative_source_links_test_sets_that_share_no_system(register):
    runs = [
        Run(system, demo_testset(name), metric="sim", scores=[49.0, 51.0] * 15)
        for system, name in [("one", "manual"), ("other", "posts")]
    ]

    def board_with(effects):
        register(lambda context: [Survey(effects, 0.1, is_relative=True)])
        return leaderboard(runs, "en-de", estimator=KNOWN_NOISE, relative_to="manual")

    unlinked = by_testset(board_with({}))["posts"]
    board = board_with({"manual": 2.0, "posts": -2.0})
    linked = by_testset(board)["posts"]
    assert unlinked.shift == pytest.approx(0)
    assert linked.shift == pytest.approx(4, abs=0.2)
    assert linked.high - linked.low < (unlinked.high - unlinked.low) / 2
    assert {row.evidence for row in board.testsets} == {"a survey"}
    assert "|evidence:survey|survey:v1|" in board.signatures["sim"]

    only_differences_count = by_testset(board_with({"manual": 12.0, "posts": 8.0}))["posts"]
    assert only_differences_count.shift == pytest.approx(linked.shift)


@dataclass(kw_only=True)
class StepHead(Head):
    """A segment is hard if one feature passes a threshold."""

    feature: str
    threshold: float

    def predict(self, features, pair):
        return {"step": -1.0 * (features[self.feature].values > self.threshold)}


def test_a_head_need_not_be_linear():
    source = demo("manual.en")
    features = FEATURE_SETS["surface"].measure(source, None)
    name = next(n for n, f in features.items() if f.values.ndim == 1 and f.values.std())
    values = features[name].values
    head = StepHead(
        feature=name,
        threshold=float(values.mean()),
        reads_reference=False,
        levels={"en-de": {"step": 0.0}},
        largest_gaps={"step": 1.0, TOTAL: 1.0},
    )
    metric = replace(KNOWN_NOISE.metrics["sim"], fits=[Fit("step", slope=5.0, error=1.0)])
    calibration = replace(KNOWN_NOISE, heads={"step": head}, metrics={"sim": metric})

    result = adjust(source, "en-de", metric="sim", score=50.0, estimator=calibration)
    assert result.shift == pytest.approx(5 * np.mean(values > head.threshold))
    assert result.low < result.adjusted < result.high
