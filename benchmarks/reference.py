"""Published results, and readers for the outside data that KMLEARN_REFERENCE_DATA points to."""

import csv

import numpy as np
from scipy.sparse.csgraph import shortest_path
from sklearn.datasets import load_iris

# The best known SSE for k = 2 to 10, unscaled.
BEST_SSE = {
    "iris": [152.347952, 78.851441, 57.228473, 46.446182, 39.039987, 34.298230, 29.988944,
             27.786092, 25.834055],
    "ruspini": [89337.832143, 51063.475046, 12881.051236, 10126.719788, 8575.406876, 7126.198543,
                6149.639019, 5181.651840, 4446.282143],
}  # fmt: skip

FRANTI_SETS = ["a1", "a3", "s1", "s2", "s4", "unbalance", "dim32", "birch1"]


def small(folder, name):
    if name == "iris":
        return load_iris().data
    if name == "kmeans1":
        return np.loadtxt(folder / "benchmarks/small/kmeans1.txt")
    return np.loadtxt(folder / f"benchmarks/small/{name}.csv", delimiter=",", skiprows=1)[:, -2:]


def labelled(folder, name):
    """The rows of a benchmark set, and the means of its true clusters."""
    path = folder / "benchmarks" / ("sipu" if name in FRANTI_SETS else "other")
    X, labels = np.loadtxt(path / f"{name}.data.gz"), np.loadtxt(path / f"{name}.labels.gz")
    return X, np.array([X[labels == label].mean(axis=0) for label in np.unique(labels)])


def p_median_problems(folder):
    """Yield the distance matrix, k and proven optimum of each OR-Library problem that is there."""
    path = folder / "benchmarks/pmed"
    optima = (path / "optima.tsv").read_text(encoding="utf-8").splitlines()
    for problem in csv.DictReader(optima, delimiter="\t"):
        (n, _, k), *edges = np.loadtxt(path / f"{problem['name']}.txt", dtype=int)
        graph = np.zeros((n, n))
        for i, j, cost in edges:  # On a repeated edge, the last cost wins.
            graph[i - 1, j - 1] = graph[j - 1, i - 1] = cost
        yield shortest_path(graph), k, float(problem["optimum"])
