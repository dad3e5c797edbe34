"""The forecast of a batch, on simulated documents whose truth is known."""

import numpy as np
import pytest

from difficulty_metric.equating.forecast import Documents, Scored, forecast
from difficulty_metric.equating.novelty import novelty

LEVEL, DOCUMENT_SD, SEGMENT_SD = 50.0, 4.0, 9.0


def batch(random, documents=20, batch_sd=0.0, slope=0.0, text_weight=0.0, centre=0.0, level=LEVEL):
    sizes = random.integers(1, 15, documents)
    text = random.normal(0, 0.3, (documents, 4)) + centre
    predictor = random.normal(0, 1, (documents, 1)) + random.normal()
    noise = random.normal(0, np.sqrt(DOCUMENT_SD**2 + SEGMENT_SD**2 / sizes))
    scores = level + random.normal(0, batch_sd) + noise
    scores += slope * predictor[:, 0] + text_weight * text[:, 0]
    return Scored(Documents(sizes.astype(float), int(sizes.sum()), text, predictor), scores)


def predict(earlier, new, expected_slope=0.0):
    return forecast(earlier, new.documents, np.array([expected_slope]), SEGMENT_SD + 1)


def trials(count, history=7, expected_slope=0.0, **world):
    """The share of scores outside the 95% interval, and its mean half-width."""
    random = np.random.default_rng(0)
    outside, widths = [], []
    for _ in range(count):
        *earlier, new = (batch(random, **world) for _ in range(history + 1))
        predicted = predict(earlier, new, expected_slope)
        low, high = predicted.quantile(0.025), predicted.quantile(0.975)
        outside.append(not low < new.documents.shares @ new.scores < high)
        widths.append((high - low) / 2)
    return np.mean(outside), np.mean(widths)


def test_like_batches_get_the_interval_that_their_noise_allows():
    outside, width = trials(200)
    assert 0.01 < outside < 0.08
    assert width == pytest.approx(1.96 * 1.33, rel=0.2)


@pytest.mark.parametrize("world", [{"history": 1}, {"documents": 1}, {"batch_sd": 4.0}], ids=str)
def test_intervals_hold_with_little_history_and_with_batches_that_vary(world):
    assert trials(120, **world)[0] < 0.12


def test_a_predictor_that_helps_is_learnt_and_one_that_does_not_is_unlearnt():
    _, without = trials(30)
    for slope, expected_slope in [(5.0, 0.0), (0.0, 5.0)]:
        outside, width = trials(30, slope=slope, expected_slope=expected_slope)
        assert outside < 0.15
        assert width < 1.25 * without


def test_the_text_explains_a_batch_of_one_known_kind():
    random = np.random.default_rng(1)
    earlier = [batch(random, 60, text_weight=-20) for _ in range(7)]
    new = batch(random, 60, text_weight=-20, centre=np.array([0.3, 0, 0, 0]))
    expected = LEVEL - 20 * new.documents.shares @ new.documents.text[:, 0]
    assert predict(earlier, new).quantile(0.5) == pytest.approx(expected, abs=1)


def test_only_the_last_era_sets_the_level():
    random = np.random.default_rng(2)
    earlier = [batch(random) for _ in range(6)] + [batch(random, level=30)._replace(era=1)]
    predicted = predict(earlier, batch(random))
    assert predicted.quantile(0.5) == pytest.approx(30, abs=3)
    assert predicted.quantile(0.975) < 37


def test_batches_with_only_a_whole_score_are_forecast_too():
    random = np.random.default_rng(3)
    earlier = [batch(random) for _ in range(12)]
    wholes = [own._replace(scores=own.documents.shares[None] @ own.scores) for own in earlier]
    predicted = predict(wholes, batch(random))
    assert LEVEL - 5 < predicted.quantile(0.025) < LEVEL - 2
    assert LEVEL + 2 < predicted.quantile(0.975) < LEVEL + 5


@pytest.mark.parametrize("documents", [1, 20])
def test_only_text_of_a_new_kind_is_novel(documents):
    random = np.random.default_rng(4)
    earlier = random.normal(0, 0.1, (140, 30))
    new = random.normal(0, 0.1, (documents, 30))
    shares = np.full(documents, 1 / documents)
    assert novelty(earlier, np.ones(140), new, shares) == 0
    assert novelty(earlier, np.ones(140), new + 0.2, shares) == 1
    assert novelty(np.vstack([earlier, earlier[:40] + 0.2]), np.ones(180), new + 0.2, shares) < 0.5


def test_new_text_widens_the_interval():
    random = np.random.default_rng(5)
    earlier = [batch(random) for _ in range(7)]
    like, new = (predict(earlier, batch(random, centre=centre)) for centre in (0, 0.6))
    assert new.quantile(0.975) - new.quantile(0.025) > 2 * (
        like.quantile(0.975) - like.quantile(0.025)
    )
