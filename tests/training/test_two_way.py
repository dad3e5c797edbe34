import numpy as np
import pytest

from difficulty_metric.training.two_way import fit_published

EFFECTS = np.array([0, 0.2, -0.1, 0.4, 0.1, -0.3])


def fitted(systems, lifted=(), noise=0.01):
    """`lifted` systems gain 0.6 on the first test set."""
    testsets = np.repeat(np.arange(len(EFFECTS)), len(systems))
    names = list(systems) * len(EFFECTS)
    values = EFFECTS[testsets] + np.random.default_rng(0).normal(0, noise, len(names))
    values += 0.6 * (np.isin(names, lifted) & (testsets == 0))
    return fit_published(testsets, names, values)


def test_a_wild_run_is_left_out_and_moves_nothing():
    fit = fitted("abcd", lifted=["a"])
    assert np.flatnonzero(np.isnan(fit.residuals)).tolist() == [0]
    assert fit.effects - fit.effects[0] == pytest.approx(EFFECTS, abs=0.02)


def test_relatives_count_once_and_two_families_cannot_outvote_each_other():
    relatives = ["a-small", "a-base", "a-large"]
    fit = fitted([*relatives, "b"], lifted=relatives, noise=0)
    assert np.isfinite(fit.residuals).all()
    assert fit.effects[0] - fit.effects[1] == pytest.approx(-0.2 + 0.6 / 2)
