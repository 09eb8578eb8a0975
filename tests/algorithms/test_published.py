"""Results that other people have published."""

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_iris

from benchmarks.reference import BEST_SSE, FRANTI_SETS, labelled, p_median_problems, small
from kmlearn import KMeans, KMedoids
from kmlearn.scores import centroid_index


def data(request, name):
    return load_iris().data if name == "iris" else small(request.getfixturevalue("reference"), name)


def test_the_watermelon_run_in_zhous_textbook(reference):
    X = small(reference, "watermelon4")
    steps = list(KMeans(3, init=X[[5, 11, 26]]).steps(X))
    assert steps[1].centers.round(3).tolist() == [[0.473, 0.214], [0.394, 0.066], [0.623, 0.388]]
    assert steps[-1].cost == approx(0.699167, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "rows", "cost"),
    [
        ("ruspini", [17, 32, 52], 1619.469760),
        ("ruspini", [10, 32, 52, 70], 861.478111),
        ("ruspini", [10, 32, 47, 52, 70], 779.684302),
        ("iris", [8, 79, 113], 98.131155),
    ],
)
def test_pam_gives_the_medoids_of_r(request, name, rows, cost):
    model = KMedoids(len(rows), method="pam").fit(data(request, name))
    assert sorted(model.medoid_indices_ + 1) == rows
    assert model.inertia_ == approx(cost, abs=1e-6)


@pytest.mark.parametrize("name", BEST_SSE)
def test_the_default_reaches_the_best_known_sse(request, name):
    X = data(request, name)
    for k, best in enumerate(BEST_SSE[name], start=2):
        costs = [KMeans(k, random_state=seed).fit(X).inertia_ for seed in range(7)]
        assert best - 1e-6 <= min(costs) and np.median(costs) <= best * 1.005, k


def test_the_tutorials_80_points(reference):
    X = small(reference, "kmeans1")
    for seed in range(100):
        model = KMeans(4, random_state=seed).fit(X)
        assert model.inertia_ == approx(149.954304676, abs=1e-8)
        assert np.bincount(model.labels_).tolist() == [20] * 4
    for metric, cost in [("euclidean", 93.31518), ("manhattan", 120.440348)]:
        assert KMedoids(4, metric=metric, random_state=0).fit(X).inertia_ == approx(cost, abs=1e-5)


@pytest.mark.parametrize("name", FRANTI_SETS)
def test_the_default_finds_every_cluster(reference, name):
    X, truth = labelled(reference, name)
    seeds, allowed = (10, 0) if name == "birch1" else (100, 1)
    fits = (KMeans(len(truth), random_state=seed).fit(X) for seed in range(seeds))
    assert sum(centroid_index(fit.cluster_centers_, truth) > 0 for fit in fits) <= allowed


@pytest.mark.parametrize(("name", "k", "sse"), [("r15", 30, 65.80), ("aggregation", 200, 234.0)])
def test_as_low_as_fritzkes_breathing_k_means(reference, name, k, sse):
    X, _ = labelled(reference, name)
    assert np.mean([KMeans(k, random_state=s).fit(X).inertia_ for s in range(10)]) <= sse * 1.002


def test_default_medoids_reach_the_proven_p_median_optima(reference):
    gaps = [
        KMedoids(k, metric="precomputed", random_state=0).fit(D).inertia_ / optimum - 1
        for D, k, optimum in p_median_problems(reference)
    ]
    assert min(gaps) >= 0 and np.mean(gaps) <= 1e-4
