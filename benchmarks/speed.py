"""Time kmlearn and its peers on the same work, in turns, and print how many times faster it is.

    python benchmarks/speed.py [TABLE ...] [--seed N]

Needs the `bench` extra and an idle machine. Another seed gives other data and other starts.
"""

import argparse
import os
import platform
import time
import warnings
from functools import partial
from statistics import geometric_mean, median

import faiss
import kmedoids
import numpy as np
from bkmeans import BKMeans
from inputs import make
from sklearn import cluster, metrics

from kmlearn import BisectingKMeans, KMeans, KMedoids
from kmlearn.scores import silhouette


def race(**runners):
    """Each runner's median time and last result. They take turns, for up to seven rounds."""
    times, results = {name: [] for name in runners}, {}
    began = time.perf_counter()
    for _ in range(7):
        for name, run in runners.items():
            # Idle BLAS and OpenMP threads spin for a while, which would slow the next runner.
            time.sleep(0.12)
            for _ in range(10):  # Quick work is repeated, so that it is timed with a warm cache.
                start = time.perf_counter()
                results[name] = run()
                times[name].append(time.perf_counter() - start)
                if times[name][-1] > 0.01:
                    break
        if time.perf_counter() - began > 3:
            break
    return {name: median(taken) for name, taken in times.items()}, results


def same_start(X, k, rng):
    sparse = not isinstance(X, np.ndarray)
    start = KMeans(k, init="random", random_state=rng).steps(X).__next__().centers
    limit = 30 if X.shape[0] * X.shape[1] * k > 5e8 and not sparse else 300

    def peer(algorithm):
        model = cluster.KMeans(k, init=start, tol=0, max_iter=limit, algorithm=algorithm)
        return lambda: model.fit(X)

    ours = KMeans(k, init=start, max_iter=limit, metric="cosine" if sparse else "euclidean")
    times, fits = race(ours=lambda: ours.fit(X), lloyd=peer("lloyd"), elkan=peer("elkan"))
    if not sparse and np.array_equal(ours.labels_, fits["lloyd"].labels_):
        note = f"same labels, {ours.n_iter_} iterations"
    else:
        # scikit-learn counts the last assignment as an iteration when labels stop changing.
        rounds = {name: fit.n_iter_ + (name == "ours") for name, fit in fits.items()}
        times = {name: taken / rounds[name] * rounds["ours"] for name, taken in times.items()}
        note = "per iteration"
        if not sparse:
            note += f", SSE {ours.inertia_ / fits['lloyd'].inertia_ - 1:+.2%}"
    if not sparse:  # Single precision, so it is reported but not ranked.
        other = faiss.Kmeans(X.shape[1], k, niter=ours.n_iter_, max_points_per_centroid=len(X))
        other.cp.min_points_per_centroid = 1
        taken, _ = race(faiss=lambda: other.train(X, init_centroids=start.astype("float32")))
        note += f"; faiss {taken['faiss'] / times['ours']:.1f}x"
    return times, note


def default_fit(X, k, rng):
    seed = int(rng.integers(2**31))
    searches = {
        "ours": lambda seed: KMeans(k, random_state=seed).fit(X).inertia_,
        "bkmeans": lambda seed: BKMeans(n_clusters=k, random_state=seed).fit(X).inertia_,
        "ten starts": lambda seed: cluster.KMeans(k, n_init=10, random_state=seed).fit(X).inertia_,
    }
    times, first = race(**{name: partial(search, seed) for name, search in searches.items()})
    # All three are random searches, so their SSE is compared as a mean over five seeds.
    totals = {
        name: first[name] + sum(map(searches[name], range(seed + 1, seed + 5))) for name in first
    }
    gaps = {name: totals["ours"] / totals[name] - 1 for name in list(totals)[1:]}
    return times, "SSE " + ", ".join(f"{gap:+.3%} on {name}" for name, gap in gaps.items())


def fasterpam(X, k, rng):
    start = rng.choice(len(X), k, replace=False)
    times, fits = race(
        ours=lambda: KMedoids(k, init=start).fit(X).inertia_,
        kmedoids=lambda: kmedoids.fasterpam(metrics.pairwise_distances(X), start.copy()).loss,
    )
    return times, f"cost {fits['ours'] / fits['kmedoids'] - 1:+.2%}"


def bisecting(X, k, rng):
    # With k-means++ scikit-learn is slower still, so both take its default, random rows.
    shared = {"init": "random", "n_init": 10, "random_state": int(rng.integers(2**31))}
    times, fits = race(
        ours=lambda: BisectingKMeans(k, split="largest_sse", **shared).fit(X),
        sklearn=lambda: cluster.BisectingKMeans(k, tol=0, **shared).fit(X),
    )
    return times, f"SSE {fits['ours'].inertia_ / fits['sklearn'].inertia_ - 1:+.2%}"


def predict(X, k, rng):
    start = X[rng.choice(len(X), k, replace=False)]
    ours = KMeans(k, init=start, max_iter=1).fit(X)
    peer = cluster.KMeans(k, init=start, max_iter=1).fit(X)
    peer.cluster_centers_ = ours.cluster_centers_
    times, labels = race(ours=lambda: ours.predict(X), sklearn=lambda: peer.predict(X))
    assert np.mean(labels["ours"] != labels["sklearn"]) < 1e-4  # Exact ties aside.
    return times, "same labels"


def silhouettes(X, k, rng):
    labels = KMeans(k, init="random", random_state=rng).fit_predict(X)
    times, scores = race(
        ours=lambda: silhouette(X, labels), sklearn=lambda: metrics.silhouette_score(X, labels)
    )
    assert abs(scores["ours"] - scores["sklearn"]) < 1e-9
    return times, "same score"


# A case is "data rows columns k".
TABLES = {
    "narrow": (
        same_start,
        "blobs 1000 2 3, uniform 1000 8 10, blobs 1000 16 100, blobs 10000 2 20, "
        "uniform 10000 16 3, uniform 10000 4 100, blobs 100000 8 10, uniform 100000 16 50, "
        "photo 273280 3 8, photo 273280 3 64, apart 1000000 16 3, uniform 1000000 2 10, "
        "blobs 1000000 4 100",
    ),
    "wide": (
        same_start,
        "digits 1797 64 10, blobs 1000 768 3, uniform 20000 64 100, blobs 100000 64 10, "
        "embedded 20000 384 30, apart 20000 256 100, embedded 50000 768 100, uniform 10000 768 5, "
        "documents 1000 10000 5, documents 10000 30000 20, documents 50000 50000 50, "
        "documents 2000 50000 3, documents 20000 5000 6",
    ),
    "default": (
        default_fit,
        "blobs 1000 2 3, uniform 1000 4 20, digits 1797 64 10, apart 5000 2 15, "
        "blobs 10000 8 50, uniform 20000 2 100, embedded 20000 128 20, photo 273280 3 16, "
        "apart 200000 16 5, blobs 100000 2 100",
    ),
    "fasterpam": (
        fasterpam,
        "blobs 1000 2 5, uniform 1000 16 50, blobs 1000 64 100, digits 1797 64 10, "
        "uniform 5000 3 100, blobs 5000 16 10, blobs 10000 64 30, blobs 20000 2 20, "
        "embedded 20000 64 10",
    ),
    "bisecting": (
        bisecting,
        "blobs 1000 2 5, digits 1797 64 10, uniform 10000 8 50, photo 273280 3 16, "
        "blobs 100000 16 10",
    ),
    "predict": (
        predict,
        "blobs 1000 2 3, blobs 10000 16 10, photo 273280 3 64, uniform 1000000 2 10, "
        "blobs 1000000 16 100, embedded 50000 384 30",
    ),
    "silhouette": (
        silhouettes,
        "blobs 1000 2 3, digits 1797 64 10, blobs 10000 8 20, embedded 5000 384 10",
    ),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", help=", ".join(TABLES))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print(f"{platform.platform()}, {os.cpu_count()} cores, seed {options.seed}")
    for name in options.tables or TABLES:
        contest, cases = TABLES[name]
        contest(make("blobs", 2000, 64, 10, rng := np.random.default_rng(0)), 10, rng)  # Compile.
        print(
            f"\n### {name}\n\n| Data | Rows | Columns | k | Ours | Fastest peer | Ratio | Check |"
        )
        print("|---|--:|--:|--:|--:|---|--:|---|")
        ratios = []
        for number, case in enumerate(cases.split(", ")):
            kind, n, d, k = [int(word) if word.isdigit() else word for word in case.split()]
            rng = np.random.default_rng([options.seed, number])
            times, note = contest(make(kind, n, d, k, rng), k, rng)
            ours, peer = times.pop("ours"), min(times, key=times.get)
            ratios.append(times[peer] / ours)
            print(
                f"| {kind} | {n:,} | {d:,} | {k} | {ours * 1000:,.2f} ms "
                f"| {peer}, {times[peer] * 1000:,.2f} ms | {ratios[-1]:.1f}x | {note} |",
                flush=True,
            )
        print(f"\nGeometric mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x.")


if __name__ == "__main__":
    main()
