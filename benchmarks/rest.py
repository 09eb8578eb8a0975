"""Time what has no peer to race: the first fit, each metric and start, files, and growth.

    python benchmarks/rest.py

Memory is read with the `resource` module, which Windows lacks.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from inputs import make

from kmlearn import KMeans, KMedoids, read_table
from kmlearn.starts import STARTS

rng = np.random.default_rng(0)


def seconds(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*arguments, **environment):
    command, environment = [sys.executable, *map(str, arguments)], os.environ | environment
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    ).stdout


def report(what, value):
    print(
        f"| {what} | {value:.3g} s |" if isinstance(value, float) else f"| {what} | {value} |",
        flush=True,
    )


def starting_up(folder):
    report("`import kmlearn`", seconds(lambda: python("-c", "import kmlearn")))
    report(
        "`from kmlearn import KMeans`", seconds(lambda: python("-c", "from kmlearn import KMeans"))
    )
    for name, shape in [("KMeans", (300, 2)), ("KMeans", (5000, 64)), ("KMedoids", (300, 2))]:
        code = (
            f"import time, numpy; from kmlearn import {name}; X = numpy.random.rand{shape};"
            f"t = time.perf_counter(); {name}(8).fit(X); print(time.perf_counter() - t)"
        )
        cache = str(folder / f"{name}{shape[1]}")
        first, later = (float(python("-c", code, NUMBA_CACHE_DIR=cache)) for _ in range(2))
        report(
            f"First `{name}(8)` ever, {shape[0]:,} x {shape[1]}",
            f"{first:.1f} s; later runs {later:.1f} s",
        )


def metrics_and_starts():
    X = make("blobs", 100_000, 16, 10, rng)
    for metric in ("euclidean", "manhattan", "cosine", "jaccard"):
        Y = X > 0 if metric == "jaccard" else X
        plain = KMeans(10, init="k-means++", metric=metric, random_state=0)
        each = seconds(lambda model=plain, Y=Y: model.fit(Y), 2) / (plain.n_iter_ + 1)
        default = seconds(lambda m=metric, Y=Y: KMeans(10, metric=m, random_state=0).fit(Y), 1)
        report(
            f"{metric}, 100,000 x 16, k = 10",
            f"{each * 1000:.1f} ms an iteration; default fit {default:.2f} s",
        )
    for init in STARTS:
        taken = seconds(lambda init=init: next(KMeans(10, init=init, random_state=0).steps(X)))
        report(f"The start `{init}` on the same rows", taken)


def growth():
    for n in (100_000, 1_000_000, 10_000_000):
        X = make("uniform", n, 4, 20, rng)
        taken = seconds(lambda X=X: KMeans(20, init=X[:20], max_iter=20).fit(X), 2)
        report(f"An iteration on {n:,} x 4, k = 20", f"{taken / 20 * 1000:.1f} ms")


def medoids():
    code = (
        "import resource, time, numpy; from kmlearn import KMedoids; {setup};"
        "X = numpy.random.default_rng(0).random(({n}, 2)); t = time.perf_counter(); {fit};"
        "peak = resource.getrusage(0).ru_maxrss / {unit};"
        "print(f'{{time.perf_counter() - t:.1f}} s, {{peak:,.0f}} MiB for the whole process')"
    )
    peer = "import kmedoids; from sklearn.metrics import pairwise_distances as table"
    KMedoids(2, init="random").fit(rng.random((3000, 2)))  # Compile.
    for what, n, setup, fit in [
        ("One FasterPAM run", 20_000, "pass", "KMedoids(10, init='random').fit(X)"),
        ("The same by `kmedoids`", 20_000, peer, "kmedoids.fasterpam(table(X), 10)"),
        ("Default `KMedoids(10)`", 100_000, "pass", "KMedoids(10).fit(X)"),
        ("Default `KMedoids(100)`", 100_000, "pass", "KMedoids(100).fit(X)"),
    ]:
        unit = 2**20 if sys.platform == "darwin" else 2**10
        report(
            f"{what}, {n:,} x 2",
            python("-c", code.format(n=n, setup=setup, fit=fit, unit=unit)).strip(),
        )


def files(folder):
    for n in (1_000, 1_000_000):
        path = folder / f"{n}.csv"
        pd.DataFrame(make("apart", n, 6, 4, rng).round(4), columns=list("abcdef")).to_csv(
            path, index=False
        )
        ours, theirs = (seconds(lambda f=f, path=path: f(path)) for f in (read_table, pd.read_csv))
        report(f"`read_table`, {n:,} x 6", f"{ours:.3f} s; `pandas.read_csv` {theirs:.3f} s")
        report(
            "`kmlearn cluster -k 4` on that file",
            seconds(lambda p=path: python("-m", "kmlearn", "cluster", p, "-k", 4), 2),
        )


if __name__ == "__main__":
    print("| Work | Time |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        starting_up(Path(scratch))
        medoids()  # Before this process grows: a child's peak memory starts at its parent's.
        growth()
        metrics_and_starts()
        files(Path(scratch))
