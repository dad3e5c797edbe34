"""What the estimator says of public test sets."""

from dataclasses import replace

import numpy as np

from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.evidence.estimator import find_estimators
from difficulty_metric.evidence.source import Evidence
from difficulty_metric.evidence.sources import make_context
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.scoring.lookup import make_metric
from difficulty_metric.scoring.scored import ScoredRun, ScoredRuns
from difficulty_metric.training.atlas.results import METRICS

Predictions = dict[str, Evidence]
"""By metric. One that the estimator does not help, or a language that it cannot read, has none."""


def predict_effects(testset: TestSet, calibration: Calibration) -> Predictions:
    """As a user who gave this test set would get them, without the arrays."""
    predictions = {}
    for name in METRICS if testset.references else ():
        definition = find_definition(name)
        calibrated_as = definition.calibrated_as or name
        metric = make_metric(calibrated_as, testset.pair)
        typical = abs(calibration.metrics[calibrated_as].noise.typical_score)
        run = ScoredRun(Run("typical", testset, metric=name, score=typical), typical, None)
        context = make_context(ScoredRuns(metric, [run], definition), calibration, alone=True)
        for estimator in find_estimators(context):
            evidence = estimator.evidence(testset, np.arange(len(testset)))
            predictions[name] = replace(evidence, influences=None, segment_effects=None)
    return predictions
