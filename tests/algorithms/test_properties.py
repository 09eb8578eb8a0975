"""What is always true, checked against SciPy, a plain NumPy loop and brute force."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.preprocessing import normalize

from kmlearn import BisectingKMeans, KMeans, KMedoids, Metric, metrics
from kmlearn.kernels import runtime
from kmlearn.starts import STARTS

SCIPY = {
    "euclidean": "euclidean",
    "manhattan": "cityblock",
    "cosine": "cosine",
    "jaccard": "jaccard",
}
MODELS = [(KMeans, {})]
MODELS += [(KMedoids, {"method": method}) for method in ("fasterpam", "pam", "alternate")]
MODELS += [(BisectingKMeans, {"split": s, "n_init": 2}) for s in ("best_gain", "largest_sse")]
seeds = st.integers(0, 2**32 - 1)


@st.composite
def problems(draw, metric, most_rows=14):
    """Small whole numbers, so that ties and repeated rows are common, and a k that they allow."""
    n, d = draw(st.integers(1, most_rows)), draw(st.integers(1, 4))
    values = st.integers(0, 1) if metric == "jaccard" else st.integers(-5, 5)
    X = draw(arrays(np.int64, (n, d), elements=values, fill=st.nothing())).astype(float)
    if metric == "cosine":
        X[~X.any(axis=1)] = 1
    weights = draw(arrays(float, n, elements=st.sampled_from([1, 1, 0, 2, 0.5])))
    weights[0] = 1
    apart = cdist(X[weights > 0], X[weights > 0], SCIPY[metric]) > 1e-9
    return X, weights, draw(st.integers(1, len(np.unique(apart, axis=0))))


def costs_at(X, centers, metric, squared):
    return cdist(X, centers, "sqeuclidean" if squared and metric == "euclidean" else SCIPY[metric])


@pytest.mark.parametrize("metric", SCIPY)
@pytest.mark.parametrize(("make", "options"), MODELS)
@settings(max_examples=40)
@given(data=st.data(), seed=seeds, init=st.sampled_from(["relocate", *STARTS]), few=st.booleans())
def test_always_true(make, options, metric, data, seed, init, few):
    X, weights, k = data.draw(problems(metric))
    given_X = data.draw(st.sampled_from([np.array, sparse.csr_array]))(X)
    given_weights = weights.copy()
    model = make(
        k, init=init, metric=metric, max_iter=1 if few else 300, random_state=seed, **options
    )
    steps = list(model.steps(given_X, given_weights))
    model.fit(given_X, sample_weight=given_weights)

    for step in steps:
        table = costs_at(X, step.centers, metric, make is not KMedoids)
        own = table[np.arange(len(X)), step.labels]
        assert step.cost == approx(weights @ own, abs=1e-9)
        assert np.bincount(step.labels, weights, len(step.centers)).all()
        if make is not BisectingKMeans and step.kind != "update":
            assert own == approx(table.min(axis=1), abs=1e-9)
    assert all(after.cost <= before.cost + 1e-9 for before, after in pairwise(steps))
    assert [step.stop_reason for step in steps] == [None] * (len(steps) - 1) + [model.stop_reason_]

    assert len(model.cluster_centers_) == k and model.inertia_ == steps[-1].cost
    assert np.array_equal(model.cluster_centers_, steps[-1].centers)
    assert np.array_equal(model.labels_, model.predict(given_X))
    assert model.score(given_X, sample_weight=weights) == approx(-model.inertia_, abs=1e-9)
    assert model.transform(given_X) == approx(
        cdist(X, model.cluster_centers_, SCIPY[metric]), abs=1e-9
    )
    assert (given_X != X).sum() == 0 and np.array_equal(given_weights, weights)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "jaccard"])
@given(data=st.data())
def test_ties_go_to_the_lowest_index(metric, data):
    X, weights, k = data.draw(problems(metric))
    for model in (
        KMeans(k, init="uniform", metric=metric),
        KMedoids(k, method="pam", metric=metric),
    ):
        for step in model.steps(X, weights):
            if step.kind != "update":
                table = costs_at(X, step.centers, metric, squared=True)
                assert np.array_equal(step.labels, table.argmin(axis=1))


@pytest.mark.parametrize(("make", "options"), MODELS)
@settings(max_examples=10)
@given(data=st.data(), metric=st.sampled_from(list(SCIPY)))
def test_dtype_and_layout_change_nothing(make, options, data, metric):
    X, weights, k = data.draw(problems(metric))
    frozen = X.copy()
    frozen.flags.writeable = False
    forms = [X.astype(np.int8), X.astype(np.float32), np.asfortranarray(X), X.tolist(), frozen]
    model = make(k, metric=metric, random_state=0, **options)
    expected = model.fit(X, sample_weight=weights).cluster_centers_
    for form in [*forms, X.repeat(2, axis=1)[:, ::2]]:
        assert np.array_equal(model.fit(form, sample_weight=weights).cluster_centers_, expected)


@pytest.mark.parametrize(("make", "options"), MODELS)
@pytest.mark.parametrize(("metric", "d"), [("euclidean", 3), ("euclidean", 40), ("cosine", 40)])
def test_the_number_of_threads_changes_nothing(make, options, metric, d, monkeypatch):
    X = np.random.default_rng(0).normal(size=(2_100 if make is KMedoids else 12_000, d))
    model, results = (
        make(9, init="random", metric=metric, max_iter=4, random_state=0, **options),
        [],
    )
    for threads in (1, 4):
        monkeypatch.setattr(runtime, "THREADS", threads)
        results.append((model.fit(X).inertia_, model.cluster_centers_.tolist()))
    assert results[0] == results[1]


@pytest.mark.parametrize(("make", "options"), MODELS)
@settings(max_examples=10)
@given(seed=seeds, metric=st.sampled_from(["euclidean", "manhattan"]), d=st.sampled_from([2, 30]))
def test_an_offset_changes_nothing(make, options, seed, metric, d):
    X = np.random.default_rng(seed).integers(2**20, size=(60, d)).astype(float)
    model = make(3, init="k-means++", metric=metric, random_state=seed, **options)
    assert np.array_equal(model.fit_predict(X), model.fit_predict(X + 2.0**36))


def plain_kmeans(X, weights, centers, unit=False):
    while True:
        centers = normalize(centers) if unit else centers
        labels = cdist(X, centers, "sqeuclidean").argmin(axis=1)
        assume(len(set(labels)) == len(centers))
        yield centers, labels
        groups = [labels == j for j in range(len(centers))]
        centers = np.array([np.average(X[g], axis=0, weights=weights[g]) for g in groups])


@given(
    seed=seeds,
    size=st.sampled_from([(50, 1, 3), (700, 2, 9), (300, 5, 20), (4000, 3, 60), (1500, 70, 25)]),
    scale=st.sampled_from([1e-30, 1, 1e30]),
    outlier=st.sampled_from([0, 1e4, 1e45]),
)
@settings(max_examples=30)
def test_every_step_agrees_with_a_plain_loop(seed, size, scale, outlier):
    (n, d, k), rng = size, np.random.default_rng(seed)
    X, weights = rng.normal(size=(n, d)) * scale, rng.uniform(0.5, 2, n)
    X[0] += outlier * scale
    steps = KMeans(k, init=X[:k], max_iter=25).steps(X, weights)
    assigned = (step for step in steps if step.kind == "assign")
    for step, (centers, labels) in zip(assigned, plain_kmeans(X, weights, X[:k])):
        assert np.array_equal(step.labels, labels)
        np.testing.assert_allclose(step.centers, centers, rtol=1e-10, atol=1e-12 * scale)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@given(seed=seeds, size=st.sampled_from([(60, 4, 1), (3000, 3, 6), (900, 12, 7), (900, 30, 19)]))
@settings(max_examples=20)
def test_every_step_on_sparse_rows_agrees_with_a_plain_loop(metric, seed, size):
    (n, d, k), rng = size, np.random.default_rng(seed)
    X, weights = rng.normal(size=(n, d)) * (rng.random((n, d)) < 0.7), rng.uniform(0.5, 2, n)
    X[:, 0] = rng.normal(size=n)
    X[:k] = rng.normal(size=(k, d))
    X = normalize(X) if metric == "cosine" else X
    steps = KMeans(k, init=X[:k], metric=metric).steps(sparse.csr_array(X), weights)
    assigned = [step for step in steps if step.kind == "assign"]
    for step, (centers, labels) in zip(
        assigned, plain_kmeans(X, weights, X[:k], metric == "cosine")
    ):
        assert np.array_equal(step.labels, labels)
        np.testing.assert_allclose(step.centers, centers, atol=1e-12)
        assert step.cost == approx(weights @ costs_at(X, centers, metric, True).min(axis=1))


@pytest.mark.parametrize("k", [3, 9, 20])
def test_a_sparse_rows_distances_do_not_depend_on_the_other_rows(k):
    X = sparse.csr_array(normalize(np.random.default_rng(k).random((500, 11))))
    centers = X[:k].toarray()
    assert np.array_equal(metrics.cosine(X, centers)[:20], metrics.cosine(X[:20], centers))


@given(seed=seeds, gap=st.sampled_from([0, 1e-12, 1e-8, 1e-6, 1e-4]))
@settings(max_examples=15)
def test_single_precision_decides_no_near_tie(seed, gap):
    rng = np.random.default_rng(seed)
    centers = rng.integers(-50, 50, (20, 64)).astype(float)
    X = centers[rng.integers(20, size=(2, 3000))].mean(axis=0) + gap * rng.normal(size=(3000, 64))
    model = KMeans(20, init=centers).fit(centers)
    assert np.array_equal(model.predict(X), cdist(X, centers, "sqeuclidean").argmin(axis=1))


@pytest.mark.parametrize(("n", "d", "k"), [(500, 2, 4), (30_000, 3, 40), (3_000, 100, 12)])
def test_the_labels_of_scikit_learn(n, d, k):
    X = np.random.default_rng(1).normal(size=(n, d))
    ours, theirs = KMeans(k, init=X[:k]).fit(X), cluster.KMeans(k, init=X[:k], tol=0).fit(X)
    assert np.array_equal(ours.labels_, theirs.labels_) and ours.inertia_ == approx(theirs.inertia_)


@given(problems("euclidean", most_rows=7), seeds)
def test_default_k_means_matches_brute_force(problem, seed):
    X, weights, k = problem[0], problem[1], min(problem[2], 3)
    member = np.eye(k)[list(product(range(k), repeat=len(X)))] * weights[:, None]
    sums, totals = np.einsum("pik,id->pkd", member, X), np.maximum(member.sum(axis=1), 1e-9)
    best = weights @ (X**2).sum(axis=1) - ((sums**2).sum(axis=2) / totals).sum(axis=1).max()
    assert KMeans(k, random_state=seed).fit(X, sample_weight=weights).inertia_ == approx(
        best, abs=1e-9
    )


@given(data=st.data(), seed=seeds, metric=st.sampled_from(list(SCIPY)))
def test_default_medoids_match_brute_force(data, seed, metric):
    X, weights, k = data.draw(problems(metric, most_rows=9))
    D = cdist(X, X, SCIPY[metric])
    best = min(
        weights @ D[:, rows].min(axis=1) for rows in combinations(np.flatnonzero(weights), k)
    )
    model = KMedoids(k, metric=metric, random_state=seed).fit(X, sample_weight=weights)
    assert model.inertia_ == approx(best, abs=1e-9)


@given(seed=seeds, k=st.integers(1, 4), method=st.sampled_from(["pam", "fasterpam"]))
@settings(max_examples=20)
def test_swaps_against_trying_every_one(seed, k, method):
    D = np.random.default_rng(seed).random((25, 25)) * (1 - np.eye(25))  # Not even symmetric.

    def best_after_a_swap(rows):
        return min(
            D[:, [*rows[:j], new, *rows[j + 1 :]]].min(axis=1).sum()
            for j in range(k)
            for new in range(25)
        )

    steps = list(
        KMedoids(k, method=method, init="random", metric="precomputed", random_state=seed).steps(D)
    )
    assert steps[-1].cost == approx(best_after_a_swap(steps[-1].medoids))
    for before, after in pairwise(steps[:-1]):
        assert (
            before.medoids[after.swap.cluster],
            after.medoids[after.swap.cluster],
        ) == after.swap[1:]
        assert after.moves.sum() == D[after.swap.old, after.swap.new]
        if method == "pam":
            assert after.cost == approx(best_after_a_swap(before.medoids))


@pytest.mark.parametrize("method", ["pam", "fasterpam", "alternate"])
@pytest.mark.parametrize(("n", "d"), [(40, 2), (2_200, 30)])
def test_points_a_matrix_and_a_function_give_the_same_medoids(method, n, d):
    X = np.random.default_rng(0).normal(size=(n, d))
    ways = [("euclidean", X), (Metric(cdist), X), ("precomputed", cdist(X, X))]
    ways += [(lambda a, b: np.linalg.norm(a - b), X)] if n < 100 else []
    fits = [
        KMedoids(4, method=method, init="random", metric=m, random_state=0).fit(Y) for m, Y in ways
    ]
    for fit, (_, Y) in zip(fits, ways):
        assert np.array_equal(fit.medoid_indices_, fits[0].medoid_indices_)
        assert np.array_equal(fit.predict(Y[:7]), fits[0].labels_[:7])
        assert fit.score(Y) == approx(-fits[0].inertia_)


@given(problems("manhattan"), st.sampled_from([np.array, sparse.csr_array]))
def test_no_value_beats_the_weighted_median(problem, form):
    X, weights = problem[0], problem[1] + 0.5
    center = metrics.median(form(X), weights, X[0])
    best = np.min([weights @ abs(X - row) for row in X], axis=0)
    assert weights @ abs(X - center) == approx(best)


@given(problems("jaccard"), st.sampled_from([np.array, sparse.csr_array]))
def test_no_set_of_commonest_traits_beats_the_jaccard_centre(problem, form):
    X, weights = problem[0], problem[1] + 0.5
    rank = np.argsort(np.argsort(-(weights @ X), kind="stable"))
    sets = [X[0], *(rank < j for j in range(X.shape[1] + 1))]
    center = metrics.commonest_traits(form(X), weights, X[0])
    assert weights @ cdist(X, [center], "jaccard") == approx(
        (weights @ cdist(X, sets, "jaccard")).min()
    )


@given(seed=seeds, metric=st.sampled_from(["euclidean", "manhattan", "cosine"]))
@settings(max_examples=20)
def test_a_weight_counts_as_repeats(seed, metric):
    rng = np.random.default_rng(seed)
    X, weights = rng.normal(size=(40, 3)), rng.integers(1, 4, 40)
    model = KMeans(3, init=X[:3], metric=metric)
    weighted = model.fit(X, sample_weight=weights).cluster_centers_
    assert weighted == approx(model.fit(X.repeat(weights, axis=0)).cluster_centers_)


def test_the_old_jaccard_centre_stays_where_no_set_of_commonest_traits_is_as_good():
    X = np.array([[1, 1, 0, 1, 1], [0, 1, 0, 0, 0], [0, 1, 1, 1, 0]])
    assert KMeans(1, init=X[2:], metric="jaccard").fit(X).inertia_ == approx(3 / 5 + 2 / 3)


@pytest.mark.parametrize("d", [2, 20])  # At this size, only the wider rows' distances are kept.
@pytest.mark.parametrize("seed", range(3))
def test_keeping_distances_changes_no_swap(d, seed):
    X = np.random.default_rng(seed).random((2_500, d))
    runs = [
        [step.swap for step in KMedoids(20, init=np.arange(20), metric=metric).steps(given)]
        for metric, given in [("euclidean", X), ("precomputed", cdist(X, X))]
    ]
    assert runs[0] == runs[1]
