"""Texts and simulations that tests share."""

import shutil

import numpy as np

from difficulty_metric import Run, TestSet, read_lines
from difficulty_metric.calibration.calibration import Calibration, MetricCalibration
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.scoring.scales import Scale
from difficulty_metric.storage import DATA

DEMO = DATA / "demo"


def demo(name):
    return read_lines(DEMO / f"{name}.txt")


def demo_testset(name):
    return TestSet(name, demo(f"{name}.en"), [demo(f"{name}.de")])


def demo_runs():
    manual, posts = demo_testset("manual"), demo_testset("posts")
    systems = [("wordwise", manual), ("baseline", manual), ("baseline", posts), ("fluent", posts)]
    return [Run(system, testset, demo(f"{testset.name}.{system}")) for system, testset in systems]


def copy_demo(folder):
    shutil.copytree(DEMO, folder, dirs_exist_ok=True)
    return folder


TESTSET, INTERACTION, COMMON, OWN = 3.0, 1.0, 8.0, 4.0
KNOWN_NOISE = Calibration(
    "surface",
    [],
    {},
    {"sim": MetricCalibration(Scale(), Noise(TESTSET, INTERACTION, 80**0.5, 0.8, 1, 50), [])},
    {},
    "",
)


class World:
    """score = system + test set + interaction + segment + noise, with the deviations above."""

    def __init__(self, seed, segments=120):
        self.random, self.segments = np.random.default_rng(seed), segments
        self.testsets, self.effects, self._hardness = {}, {}, {}

    def testset(self, name):
        if name not in self.testsets:
            self.testsets[name] = TestSet(
                name, [f"Line {n} of the set {name}" for n in range(self.segments)]
            )
            self.effects[name] = self.random.normal(0, TESTSET)
            self._hardness[name] = self.random.normal(0, COMMON, self.segments)
        return self.testsets[name]

    def run(self, system, quality, name, interaction=INTERACTION):
        testset = self.testset(name)
        level = quality + self.effects[name] + self.random.normal(0, interaction)
        scores = level + self._hardness[name] + self.random.normal(0, OWN, self.segments)
        return Run(system, testset, metric="sim", scores=scores.tolist())
