import numpy as np
import pytest
from scipy import stats

from agenda_sim.analysis.compare import statistics


def skewed(seed, shape):
    return np.random.default_rng(seed).lognormal(8, 0.5, shape)


def test_the_interval_of_a_mean_is_scipys():
    steps = skewed(1, (1, 200))
    direct = stats.bootstrap((steps[0],), np.mean, rng=5).confidence_interval
    assert statistics.mean(steps).interval == pytest.approx(direct, rel=0.01)


def test_the_interval_of_a_speedup_is_scipys():
    baseline, steps = 2 * skewed(1, (1, 200)), skewed(2, (1, 200))
    direct = stats.bootstrap(
        (baseline[0], steps[0]), lambda a, b, axis: a.mean(axis) / b.mean(axis), paired=True, rng=5
    )
    found = statistics.speedup(baseline, steps)
    assert found.value == pytest.approx(baseline.mean() / steps.mean())
    assert found.interval == pytest.approx(direct.confidence_interval, rel=0.01)


def test_equal_arms_get_an_interval_that_holds_one_about_95_times_in_100():
    ends = [statistics.speedup(*skewed(seed, (2, 1, 15))).interval for seed in range(200)]
    assert 184 <= sum(low <= 1 <= high for low, high in ends) <= 198


def test_five_seeds_too_give_an_interval_that_holds_the_truth_about_95_times_in_100():
    ends = [statistics.speedup(*skewed(seed, (2, 1, 5))).interval for seed in range(1000)]
    assert 930 <= sum(low <= 1 <= high for low, high in ends) <= 975


def test_speedups_over_scenarios_combine_as_a_geometric_mean():
    baseline, steps = np.array([[800.0, 800], [50, 50]]), np.array([[100.0, 100], [100, 100]])
    assert statistics.speedup(baseline, steps).value == pytest.approx((8 * 0.5) ** 0.5)


def test_many_scenarios_are_resampled_though_no_seed_varies():
    ratios = np.random.default_rng(0).lognormal(0.5, 0.6, 30)
    direct = stats.bootstrap((ratios,), stats.gmean, rng=5).confidence_interval
    steps = np.full((30, 3), 1000.0)
    found = statistics.speedup(steps * ratios[:, None], steps)
    assert found.interval == pytest.approx(direct, rel=0.03)


def test_samples_that_never_vary_give_a_point_and_one_sample_gives_no_interval():
    assert statistics.mean(np.full((1, 20), 7.0)) == (7, (7, 7))
    assert statistics.mean(np.array([[7.0]])) == (7, None)
