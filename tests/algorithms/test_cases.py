"""Awkward inputs, with values worked out on paper."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse
from scipy.spatial.distance import cdist

from kmlearn import BisectingKMeans, Canopy, KMeans, KMedoids, Metric, metrics
from kmlearn.checks import as_points
from kmlearn.scores import silhouette, silhouettes
from kmlearn.starts import STARTS

MEANS = [KMeans, BisectingKMeans, partial(BisectingKMeans, split="largest_sse")]
MEDOIDS = [partial(KMedoids, method=method) for method in ("fasterpam", "pam", "alternate")]
every_model = pytest.mark.parametrize("make", MEANS + MEDOIDS)
every_start = pytest.mark.parametrize("init", ["relocate", *STARTS])


def column(*values):
    return np.array(values)[:, None]


def centers(model):
    return sorted(model.cluster_centers_.ravel().tolist())


@every_model
@every_start
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_more_clusters_than_distinct_points(make, init, metric):
    with pytest.raises(ValueError, match="k=3 .* 2 distinct points"):
        make(3, init=init, metric=metric).fit(column(2, 2, 2, 7, 7))


@every_model
def test_points_are_distinct_only_with_weight_and_if_the_metric_parts_them(make):
    with pytest.raises(ValueError, match="2 distinct"):
        make(3).fit(column(1, 2, 3), sample_weight=[1, 0, 1])
    with pytest.raises(ValueError, match="2 distinct"):
        make(3, metric="cosine").fit([[1, 3], [0.1, 0.3], [7, 21], [1, 0]])
    with pytest.raises(ValueError, match="2 distinct"):
        make(3).fit(column(0.1, 0.1, 0.1, 0.7, 0.7, 0.7))


@every_model
def test_k_at_its_ends(make):
    X = column(1, 2, 6)
    one = make(1).fit(X)
    assert (centers(one), one.inertia_) == (([3], 14) if make in MEANS else ([2], 5))
    assert make(3).fit(X).inertia_ == 0
    for k in (4, 0, 2.5, "2", True, None):
        with pytest.raises(ValueError, match="clusters"):
            make(k).fit(X)


def test_a_cluster_goes_empty():
    model = KMeans(3, init=column(0, 11, 100)).fit(column(0, 1, 10, 13))
    assert (centers(model), model.inertia_) == ([0.5, 10, 13], 0.5)


@every_start
def test_repeated_rows_as_starts(init):
    X = column(*[5] * 8, 6, 9)
    for seed in range(100):
        assert centers(KMeans(3, init=init, random_state=seed).fit(X)) == [5, 6, 9]
    for make in MEDOIDS + MEANS:
        assert centers(make(3, init=init, random_state=0).fit(X)) == [5, 6, 9]


@every_model
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("blank_columns", [0, 40])
def test_timestamps(make, form, blank_columns):
    X = form(np.pad(1.7e12 + column(0, 1, 2, 10, 11, 12), [(0, 0), (0, blank_columns)]))
    model = make(2, random_state=0).fit(X)
    assert model.inertia_ == 4
    assert model.predict(X).tolist() == model.labels_.tolist()
    assert sorted(model.transform(X)[0]) == [1, 11]
    assert silhouette(X, model.labels_) == approx(857 / 990, rel=1e-14)


def test_a_huge_value_passing_through_a_cluster_leaves_no_trace():
    X = column(0.1, 0.2, 0.6, 1e18, *[1.6e18] * 9)
    model = KMeans(2, init=column(0, 3e18)).fit(X)
    assert centers(model)[0] == approx(0.3, rel=1e-15)


@every_model
def test_pixels(make):
    model = make(2, random_state=0).fit(column(0, 16, 240, 255).astype(np.uint8))
    if make in MEANS:
        assert (centers(model), model.inertia_) == ([8, 247.5], 240.5)
    else:
        assert model.inertia_ == 31


@pytest.mark.parametrize(
    ("rule", "reason"),
    [({"max_iter": 1}, "max_iter"), ({"threshold": 3}, "threshold"), ({"min_gain": 0.5}, "gain")],
)
def test_stopped_early(rule, reason):
    # The first iteration moves a centre by exactly 3, and takes the SSE from 65 to 33.
    model = KMeans(2, init=column(0, 2), **rule).fit(column(0, 2, 3, 10))
    assert (centers(model), model.labels_.tolist(), model.inertia_) == ([0, 5], [0, 0, 1, 1], 33)
    assert reason in model.stop_reason_ and model.n_iter_ == 1


@pytest.mark.parametrize("rule", [{"threshold": 2.99}, {"min_gain": 0.49}])
def test_not_stopped_early(rule):
    assert KMeans(2, init=column(0, 2), **rule).fit(column(0, 2, 3, 10)).n_iter_ > 1


@pytest.mark.parametrize("s", [2.0**-30, 1, 2.0**30])
def test_any_unit(s):
    model = KMeans(2, init=s * column(0, 2)).fit(s * column(0, 2, 3, 10))
    assert centers(model) == [5 * s / 3, 10 * s] and model.n_iter_ == 3


@every_model
@every_start
def test_weights(make, init):
    model = make(2, init=init, random_state=0)
    model.fit(column(0, 2, 10, 12, 1000), sample_weight=[1, 1, 1, 1, 0])
    assert max(centers(model)) <= 12
    if make in MEANS:
        assert (centers(model), model.inertia_) == ([1, 11], 4)


@every_model
@pytest.mark.parametrize("weights", [[0, 0, 0], [1, -1, 1], [1, np.nan, 1], [1, 1]])
def test_bad_weights(make, weights):
    with pytest.raises(ValueError, match="weight"):
        make(1).fit(column(1, 2, 3), sample_weight=weights)


def test_a_poor_start():
    X = [[0, 0], [0, 2], [3, 0], [3, 2]]
    assert {KMeans(2, random_state=seed).fit(X).inertia_ for seed in range(200)} == {4}


def test_the_centre_fits_the_metric():
    model = KMeans(1, metric="manhattan").fit(column(0, 1, 11))
    assert (centers(model), model.inertia_) == ([1], 11)
    model = KMeans(1, metric="cosine").fit([[100, 0], [0, 1]])
    assert centers(model) == approx([0.5**0.5] * 2)
    assert (model.inertia_, model.cohesion_) == approx((2 - 2**0.5, 2**0.5))
    # A majority vote would give the empty set, at cost 3.
    assert KMeans(1, metric="jaccard").fit(np.eye(3)).inertia_ == approx(2)


def test_directions_that_cancel():
    model = KMeans(1, metric="cosine").fit([[1, 0], [-1, 0]])
    assert np.linalg.norm(model.cluster_centers_) == 1 and model.inertia_ == 2


@every_model
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_rows_that_the_metric_cannot_take(make, form):
    with pytest.raises(ValueError, match="row 1"):
        make(2, metric="cosine").fit(form([[3, 0], [0, 0], [0, 4]]))
    with pytest.raises(ValueError, match="X > 0"):
        make(2, metric="jaccard").fit(form([[2, 3, 0], [5, 3, 1]]))
    assert make(2, metric="jaccard").fit(form([[0, 0], [0, 0], [1, 0]])).inertia_ == 0


@pytest.mark.parametrize("make", MEDOIDS)
def test_medoid_labels(make):
    X = column(0, 1, 2, 20, 21, 22)
    model = make(2, random_state=0).fit(X)
    assert (centers(model), model.inertia_) == ([1, 21], 4)
    assert model.predict(X).tolist() == model.labels_.tolist()


@pytest.mark.parametrize(("method", "cost"), [("pam", 6), ("fasterpam", 6), ("alternate", 40)])
def test_alternating_is_not_pam(method, cost):
    X = column(0, 3, 20, 21, 22, 40, 41)
    for init in (column(0, 3, 22), [0, 1, 4]):
        assert KMedoids(3, method=method, init=init).fit(X).inertia_ == cost
    on_matrix = KMedoids(3, method=method, init=[0, 1, 4], metric="precomputed")
    assert on_matrix.fit(cdist(X, X)).inertia_ == cost


def test_many_rows():
    KMedoids(2).fit(column(0, 1, 2))  # Compiling takes memory too.
    tracemalloc.start()
    model = KMedoids(2, random_state=0).fit(np.arange(100_000)[:, None])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert model.inertia_ == approx(1_250_000_000, rel=1e-4)
    assert "sample" in model.stop_reason_ and peak < 2**28


def test_what_cannot_finish_is_refused_with_the_alternative():
    X = np.arange(100_000)[:, None]
    with pytest.raises(ValueError, match="fasterpam"):
        KMedoids(2, method="pam").fit(X)
    with pytest.raises(ValueError, match="alternate"):
        KMedoids(50_000).fit(X)


@pytest.mark.parametrize("split", ["best_gain", "largest_sse"])
def test_nothing_to_split(split):
    assert centers(BisectingKMeans(3, split=split).fit(column(4, 4, 4, 4, 4, 20, 23))) == [
        4,
        20,
        23,
    ]


def test_bisecting_labels_follow_the_tree():
    X = column(0, 1, 9, 14, 15, 25, 26)
    model = BisectingKMeans(3, random_state=0).fit(X)
    groups = sorted(X[model.labels_ == j].ravel().tolist() for j in range(3))
    assert groups == [[0, 1, 9], [14, 15], [25, 26]] and model.inertia_ == approx(149 / 3)
    assert model.predict(X).tolist() == model.labels_.tolist()
    assert model.predict([[9]]) == model.labels_[0]


@pytest.mark.parametrize(("split", "cost"), [("best_gain", 70), ("largest_sse", 80)])
def test_the_split_rules_disagree(split, cost):
    X = column(0, 2, 4, 6, 8, 10, 100, 100, 108, 108)
    step = list(BisectingKMeans(3, split=split, random_state=0).steps(X))[-1]
    assert step.cost == cost
    assert sorted((c.cost, c.gain) for c in step.split.candidates) == [(64, 64), (70, 54)]


def test_the_silhouettes_corners():
    X = column(0, 2, 10)
    assert silhouettes(X, [0, 0, 1]).tolist() == [0.8, 0.75, 0]
    for labels in ([0, 0, 0], [0, 1, 2]):
        with pytest.raises(ValueError, match="not defined"):
            silhouettes(X, labels)


def test_canopy():
    X = column(0, 1, 3, 10, 11)
    canopies = list(Canopy(4, 2, shuffle=False).canopies(as_points(X)))
    assert [X[row, 0] for row, _ in canopies] == [0, 3, 10]
    assert X[canopies[0][1], 0].tolist() == [0, 1, 3]
    for k, start in [(2, [0, 3]), (4, [0, 3, 10, 1])]:  # The fullest, and then by max-min.
        first = next(KMeans(k, init=Canopy(4, 2, shuffle=False)).steps(X))
        assert first.centers.ravel().tolist() == start
    for t1, t2 in [(2, 4), (4, 0), (4, -1)]:
        with pytest.raises(ValueError, match="T2"):
            Canopy(t1, t2)


@every_model
@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.array([[1, 2], [3, np.nan]]), "(?s)contains NaN.*Row 1, column 1 is missing"),
        ([[1, np.inf], [3, 4]], "(?s)infinity.*Row 0, column 1"),
        ([[1, 2], [None, 4]], "Row 1, column 0 is missing"),
        (np.ma.masked_equal([[1, 2], [-9, 4]], -9), "Row 1, column 0 is missing"),
        (pd.DataFrame({"a": [1, 2], "b": [1, "x"]}), "(?s)convert string.*Row 1, column 'b'"),
        (pd.DataFrame({"a": pd.array([1, None], "Int64")}), "Row 1, column 'a' is missing"),
        (sparse.csr_array([[1, 0], [0, np.nan]]), "row 1, column 1"),
        (np.empty((0, 2)), "(?s)0 sample.*no rows"),
        ([[1, 2], [3]], "Row 1 has 1 values"),
        (np.array([1, 2, 3]), "Reshape your data"),
        (column(1e200, 2e200), "Change its units"),
        (column(1e-200, 2e-200), "Change its units"),
    ],
)
def test_not_numbers(make, X, message):
    with pytest.raises(ValueError, match=message):
        make(1).fit(X)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (KMeans(2, init="kmeans++"), "'k-means\\+\\+'"),
        (KMeans(2, init=[[1, 2]]), r"shape \(2, 1\)"),
        (KMeans(2, init=[[1], [np.nan]]), "init"),
        (KMeans(2, metric="l1"), "'manhattan'"),
        (KMeans(2, metric=lambda a, b: 0), "needs a centre"),
        (KMeans(2, metric=Metric(lambda a, b: a[:, 0], metrics.mean)), "one number for each pair"),
        (KMeans(2, threshold=-1), "threshold"),
        (KMeans(2, threshold=np.nan), "threshold"),
        (KMeans(2, min_gain=5), "min_gain"),
        (KMeans(2, max_iter=0), "max_iter"),
        (KMeans(2, n_init="auto"), "n_init"),
        (KMeans(2, random_state=-1), "random_state"),
        (KMedoids(2, method="clara"), "'alternate'"),
        (KMedoids(2, init=[0, 7]), "row numbers from 0 to 2"),
        (KMedoids(2, metric="precomputed"), "square"),
        (KMedoids(2, metric=lambda a, b: (a - b)[0]), "at least 0"),
        (BisectingKMeans(2, split="biggest"), "'best_gain'"),
        (BisectingKMeans(2, init=[[1], [2]]), "init"),
    ],
)
def test_bad_parameters(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(column(1, 2, 6))


def test_similarities_are_not_distances():
    with pytest.raises(ValueError, match="similarities"):
        KMedoids(2, metric="precomputed").fit([[1, 0.2], [0.2, 1]])


def test_a_failed_fit_leaves_the_earlier_one():
    model = KMeans(2, init="maxmin").fit(column(0, 10))
    with pytest.raises(ValueError, match="distinct"):
        model.fit([[1, 1], [1, 1]])
    assert model.predict([[9]]) == model.labels_[1]
