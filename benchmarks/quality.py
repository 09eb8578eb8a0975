"""Print how good the default results are, beside published optima and the peers.

    python benchmarks/quality.py

Needs the `bench` extra, and KMLEARN_REFERENCE_DATA set to the outside data (see docs/quality.md).
"""

import os
import sys
import time
from pathlib import Path

import kmedoids
import numpy as np
from bkmeans import BKMeans
from reference import BEST_SSE, FRANTI_SETS, labelled, p_median_problems, small
from sklearn import cluster, datasets

from kmlearn import KMeans, KMedoids
from kmlearn.scores import centroid_index

MODELS = {
    "kmlearn": lambda k, seed: KMeans(k, random_state=seed),
    "scikit-learn": lambda k, seed: cluster.KMeans(k, random_state=seed),
    "scikit-learn, ten starts": lambda k, seed: cluster.KMeans(k, n_init=10, random_state=seed),
    "bkmeans": lambda k, seed: BKMeans(n_clusters=k, random_state=seed),
}


def fits(name, X, k, seeds):
    for seed in range(seeds):
        model = MODELS[name](k, seed)
        model.fit(X)
        yield model


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def best_known(folder):
    heading(
        "Above the best known SSE: the median of 11 seeds, at the worst k of 2 to 10",
        "Data",
        *MODELS,
    )
    for data, bests in BEST_SSE.items():
        X = small(folder, data)
        gaps = [
            max(
                np.median([fit.inertia_ for fit in fits(name, X, k, 11)]) / best - 1
                for k, best in enumerate(bests, start=2)
            )
            for name in MODELS
        ]
        row(data, *(f"{abs(gap):.2%}" for gap in gaps))


def clusters_found(folder):
    heading("Runs that find every cluster (centroid index 0)", "Data", "k", *MODELS)
    for data in FRANTI_SETS:
        X, truth = labelled(folder, data)
        cells = []
        for name in MODELS:
            seeds = 100 if name in ("kmlearn", "scikit-learn") else 20  # The others are slow.
            seeds //= 10 if data == "birch1" else 1
            runs = fits(name, X, len(truth), seeds)
            found = sum(centroid_index(fit.cluster_centers_, truth) == 0 for fit in runs)
            cells.append(f"{found}/{seeds}")
        row(data, len(truth), *cells)


def mean_sse(folder):
    names = [name for name in MODELS if name != "bkmeans"]
    heading("Mean SSE over 10 seeds, against that of bkmeans", "Data", "k", *names)
    cases = [("r15", 30), ("aggregation", 200), ("s1", 100), ("a1", 200), ("yeast", 10)]
    cases += [("yeast", 50), ("statlog", 7), ("statlog", 50), ("wine", 10), ("digits", 10)]
    cases += [("breast_cancer", 8), ("diabetes", 20), ("heavy tails", 10), ("heavy tails", 40)]
    for data, k in cases:
        if bundled := getattr(datasets, f"load_{data}", None):
            X = bundled().data
        elif data == "heavy tails":
            X = np.random.default_rng(k).standard_t(2, (3000, 3))
        else:
            X = labelled(folder, data)[0]
        sse = {name: np.mean([fit.inertia_ for fit in fits(name, X, k, 10)]) for name in MODELS}
        row(data, k, *(f"{sse[name] / sse['bkmeans'] - 1:+.2%}" for name in names))


def medoids(folder):
    methods = {
        "kmlearn, default": lambda D, k: (
            KMedoids(k, metric="precomputed", random_state=0).fit(D).inertia_
        ),
        "kmlearn, PAM": lambda D, k: (
            KMedoids(k, metric="precomputed", method="pam").fit(D).inertia_
        ),
        "kmedoids, best of ten FasterPAM runs": lambda D, k: min(
            kmedoids.fasterpam(D, int(k), random_state=seed).loss for seed in range(10)
        ),
    }
    problems = list(p_median_problems(folder))
    heading(
        f"Above the proven optimum of {len(problems)} p-median problems",
        "Method",
        "Mean",
        "Worst",
        "Longest fit",
    )
    for name, method in methods.items():
        method(*problems[0][:2])  # Compile.
        gaps, seconds = [], []
        for D, k, optimum in problems:
            start = time.perf_counter()
            gaps.append(method(D, k) / optimum - 1)
            seconds.append(time.perf_counter() - start)
        row(name, f"{np.mean(gaps):.4%}", f"{max(gaps):.3%}", f"{max(seconds):.2f} s")


if __name__ == "__main__":
    if "KMLEARN_REFERENCE_DATA" not in os.environ:
        sys.exit(__doc__)
    for table in (best_known, clusters_found, mean_sse, medoids):
        table(Path(os.environ["KMLEARN_REFERENCE_DATA"]))
