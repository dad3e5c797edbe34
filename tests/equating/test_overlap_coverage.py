"""Intervals of BLEU and chrF hold on their ratio scale, with the bundled estimator on.

Outputs are references with some words replaced: as many as give, on average, the score that the
model sets. That is g(score) = g(system) + effect + interaction, where a test set's effect is the
estimator's prediction, give or take the calibration's own errors.
"""

from collections import defaultdict

import numpy as np
import pytest
from samples import demo
from scipy.special import expit

from difficulty_metric import Run, TestSet, adjust, leaderboard, load_calibration
from difficulty_metric.calibration.heads import summed
from difficulty_metric.commands.method import Method, equate
from difficulty_metric.evidence.prediction import predict
from difficulty_metric.scoring.scored import score_runs

SEEDS = 60
LEVELS = {"bleu": {"judged": 30, "anchor": 25}, "chrf": {"judged": 55, "anchor": 50}}
DESIGNS = {"estimator alone": False, "with an anchor": True}
LINES = {"easier": (slice(12), slice(6)), "harder": (slice(12, 30), slice(6, 24))}
"""Of the demo's manual and posts. The posts alone lie outside the calibration's range."""
LOG_ODDS = np.linspace(-2.5, 3.5, 7)
LOG_ODDS_A_UNIT = {"bleu": 2, "chrf": 6}
"""About what raises g(score) by 1, so that segments follow the estimator's predictions too."""


class Domain:
    """A test set on which a system can be given any expected score."""

    def __init__(self, name, metric, random):
        manual, posts = LINES[name]
        source, reference = (
            demo(f"manual.{language}")[manual] + demo(f"posts.{language}")[posts]
            for language in ("en", "de")
        )
        self.testset = TestSet(name, source, [reference], pair="en-de")
        self._words = np.array(" ".join(reference).split())
        self._ends = np.cumsum([len(segment.split()) for segment in reference])
        calibration = load_calibration("surface")
        self.scale = calibration.metrics[metric].scale
        fit = calibration.metrics[metric].fits[0]
        effects = fit.slope * summed(predict(calibration, fit.head, self.testset))
        self._predictable = LOG_ODDS_A_UNIT[metric] * (effects - effects.mean())

        published = adjust(source, "en-de", references=[reference], metric=metric, score=40)
        self.predicted = self.scale.link(published.raw) - self.scale.link(published.adjusted)
        self._curve = [self._expected(metric, log_odds, random) for log_odds in LOG_ODDS]

    def ease(self, random):
        """What each segment adds to the log odds that a word is kept, for every system."""
        return random.normal(self._predictable, 0.7)

    def run(self, system, value, ease, random):
        """A run whose expected g(score) is `value`."""
        log_odds = np.interp(value, self._curve, LOG_ODDS)
        return Run(system, self.testset, self._output(log_odds + ease, random))

    def _output(self, log_odds, random):
        chances = np.repeat(expit(log_odds), np.diff(self._ends, prepend=0))
        is_kept = random.random(len(chances)) < chances
        words = np.where(is_kept, self._words, random.permutation(self._words))
        return [" ".join(segment) for segment in np.split(words, self._ends[:-1])]

    def _expected(self, metric, log_odds, random):
        outputs = [self._output(log_odds + self.ease(random), random) for _ in range(30)]
        runs = [Run(str(number), self.testset, output) for number, output in enumerate(outputs)]
        return np.mean([self.scale.link(run.raw) for run in score_runs(runs, metric).runs])


@pytest.fixture(scope="module", params=LEVELS)
def world(request):
    random = np.random.default_rng(0)
    return request.param, [Domain(name, request.param, random) for name in LINES]


def play(metric, domains, has_anchor, random):
    """A board where one system has another name on each test set, and its true standard score."""
    calibrated = load_calibration("surface").metrics[metric]
    scale, interaction_sd = calibrated.scale, calibrated.noise.interaction_sd
    runs = []
    published = [Run(d.testset.name, d.testset, metric=metric, score=40) for d in domains]
    gathered = equate(score_runs(published, metric), Method.chosen(), alone=False).gathered
    shared = defaultdict(random.normal)
    for domain in domains:
        prior = gathered.priors[gathered.views.whole[domain.testset]]
        effect = domain.predicted + random.normal(0, prior.error)
        effect += sum(loading * shared[name] for name, loading in prior.shared_errors.items())
        ease = domain.ease(random)
        levels = {f"on {domain.testset.name}": LEVELS[metric]["judged"]}
        if has_anchor:
            levels["anchor"] = LEVELS[metric]["anchor"]
        for system, level in levels.items():
            value = scale.link(level) + effect + random.normal(0, interaction_sd)
            runs.append(domain.run(system, value, ease, random))
    truth = scale.moved(LEVELS[metric]["judged"], random.normal(0, interaction_sd))
    return leaderboard(runs, "en-de", metric), truth


@pytest.mark.parametrize("has_anchor", DESIGNS.values(), ids=DESIGNS)
def test_intervals_of_scores_and_differences_hold(world, has_anchor):
    metric, domains = world
    assert abs(domains[0].predicted - domains[1].predicted) > 0.05
    covered, differences, margins = [], [], []
    for seed in range(SEEDS):
        board, truth = play(metric, domains, has_anchor, np.random.default_rng(seed))
        covered += [s.low <= truth <= s.high for s in board.systems if s.system != "anchor"]
        (same,) = (c for c in board.comparisons if "anchor" not in (c.a, c.b))
        differences.append(same.difference)
        margins.append((same.high - same.low) / 2)
    score_coverage = np.mean(covered)
    difference_coverage = np.mean(np.abs(differences) <= margins)
    width = np.mean(margins) / np.sqrt(np.mean(np.square(differences)))
    print(f"{metric}: scores {score_coverage}, differences {difference_coverage}, width {width}")
    assert score_coverage >= 0.9
    assert difference_coverage >= 0.9
    # Above 1.96, since the intervals allow for other segments, and these are never redrawn.
    assert 1.6 < width < 3
