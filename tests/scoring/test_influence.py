import numpy as np
import pytest

from difficulty_metric.inputs.editions import find_pair
from difficulty_metric.scoring.influence import influence
from difficulty_metric.scoring.lookup import make_metric
from difficulty_metric.scoring.metric import MeanMetric, mean_statistics


def test_for_a_mean_it_is_each_scored_segments_deviation_over_their_number():
    psi = influence(MeanMetric("m"), mean_statistics([1.5, None, -2.0, 9.5]))
    assert psi == pytest.approx([-0.5, 0, -5 / 3, 13 / 6], rel=0.15)


@pytest.mark.parametrize("name", ["bleu", "chrf", "ter"])
@pytest.mark.parametrize("system", ["ONLINE-B", "NLLB_Greedy"])
def test_its_variance_is_the_bootstraps(shared, name, system):
    data = find_pair(shared("wmt23"), "en-cs")
    metric = make_metric(name, data.pair)
    (table,) = metric.statistics(data.testset(), [data.outputs()[system]])
    counts = np.random.default_rng(0).multinomial(
        len(table), np.ones(len(table)) / len(table), 1500
    )
    bootstrap = np.std([metric.score(total) for total in counts @ table])
    assert np.linalg.norm(influence(metric, table)) == pytest.approx(bootstrap, rel=0.08)
