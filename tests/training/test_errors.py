import numpy as np
import pytest

from difficulty_metric.calibration.noise import cautious_noise
from difficulty_metric.training.errors import fit_errors
from difficulty_metric.training.folds import Fold
from difficulty_metric.training.held_out import Contrast


def contrasts(count, error, growth):
    random = np.random.default_rng(0)
    return [
        Contrast(
            fold=Fold("year"),
            edition="year",
            corpus="panel",
            is_public=True,
            source_language="en",
            predicted=0.0,
            observed=random.normal(0, np.hypot(error, growth * distance)),
            group_size=5,
            distance_square=distance**2,
            effect_square=0.0,
        )
        for distance in random.uniform(0, 0.8, count)
    ]


def test_an_error_and_its_growth_with_distance_are_recovered():
    errors = fit_errors(
        contrasts(2000, error=1, growth=4),
        slope=1,
        noise=cautious_noise(4, 50),
        public_interaction=1.2,
    )
    assert errors == pytest.approx((1, 4), rel=0.12)


def test_few_test_sets_give_one_error_for_all():
    errors = fit_errors(
        contrasts(20, error=1, growth=4),
        slope=1,
        noise=cautious_noise(4, 50),
        public_interaction=1.2,
    )
    assert errors.growth == 0
    assert errors.error > 1.2
