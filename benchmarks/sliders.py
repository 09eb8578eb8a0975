"""Time from a slider's move to the new picture, in JupyterLab in Chromium.

    python -m benchmarks.sliders [WORDS FROM A ROW'S NAME]

Each explorer runs beside what other courses write: `interact`, a new pyplot figure and
scikit-learn, on the same data. The two take turns. Frames count from the very first move.
"""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser import CHROMIUM, jupyterlab

GOAL = 3
MOVES = 36
KERNEL = {"name": "python3", "display_name": "Python 3"}


class Row(NamedTuple):
    name: str
    ours: str  # a cell that shows an explorer
    theirs: str  # a cell that shows the same by `interact`; its first slider is moved
    slider: str = "k"  # the label of ours
    reach: int = 6  # it goes up this many notches, then down again


IMPORTS = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import IntSlider, interact
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits
threadpool_limits(1)  # on data this small, more threads only slow scikit-learn down
"""

KMEANS = "from kmlearn.explore.kmeans import explore_kmeans\nexplore_kmeans('penguins', k=3)"
PENGUINS = """
from kmlearn.explore.kmeans import load
X, names = load("penguins")
shuffled = np.random.default_rng(2).permutation(np.unique(X, axis=0))
"""
KMEANS_SAME_PANELS = """
@interact(k=IntSlider(3, min=1, max=12))
def show(k):
    trail, costs = [shuffled[:k]], []
    while len(trail) < 2 or not np.allclose(trail[-1], trail[-2]):
        model = KMeans(k, init=trail[-1], n_init=1, max_iter=1).fit(X)
        trail.append(model.cluster_centers_)
        costs.append(model.inertia_)
    trail = np.array(trail)
    _, ax = plt.subplot_mosaic("AAAAABBB;AAAAACCC", figsize=(9, 4))
    xs, ys = np.meshgrid(*np.linspace(X.min(0), X.max(0), 200).T)
    ax["A"].contourf(xs, ys, model.predict(np.c_[xs.flat, ys.flat]).reshape(xs.shape), alpha=0.1)
    ax["A"].scatter(*X.T, c=model.labels_, s=12)
    ax["A"].plot(trail[..., 0], trail[..., 1], "k.-")
    ax["A"].scatter(*trail[-1].T, c=range(k), s=150, edgecolors="k")
    ax["A"].set(xlabel=names[0], ylabel=names[1])
    ax["B"].plot(costs, "k.-")
    ax["B"].set(xlabel="iteration", ylabel="SSE")
    ax["C"].plot(np.linalg.norm(np.diff(trail, axis=0), axis=2), "o")
    ax["C"].axhline(0, ls="--")
    ax["C"].set(xlabel="iteration", ylabel="distance moved")
    plt.show()
"""
KMEANS_POINTS_ONLY = """
@interact(k=IntSlider(3, min=1, max=12))
def show(k):
    model = KMeans(k, init=shuffled[:k], n_init=1, tol=0).fit(X)
    _, ax = plt.subplots(figsize=(9, 4))
    ax.scatter(*X.T, c=model.labels_, s=12)
    ax.scatter(*model.cluster_centers_.T, c=range(k), s=150, edgecolors="k")
    ax.set(xlabel=names[0], ylabel=names[1])
    plt.show()
"""

SKIPPING = "from kmlearn.explore.scale import explore_skipping\nexplore_skipping().move(step=50)"
SKIPPING_SAME_PANELS = """
from scipy.spatial.distance import cdist
from kmlearn.explore.scale import sample
X = sample("no structure", 4000, 2)
@interact(k=IntSlider(8, min=2, max=24))
def show(k):
    centers, shares = X[np.random.default_rng(0).permutation(1000)[:k]], []
    labels, margins = np.full(len(X), -1), np.zeros(len(X))
    while True:
        before, measured = labels.copy(), margins <= 0
        table = cdist(X[measured], centers)
        labels[measured], margins[measured] = table.argmin(1), np.diff(np.sort(table))[:, 0]
        changed = labels != before
        shares.append((measured.mean(), changed.mean()))
        if not changed.any() or len(shares) > 50:
            break
        old, centers = centers, KMeans(k, init=centers, max_iter=1).fit(X).cluster_centers_
        moves = np.linalg.norm(centers - old, axis=1)
        margins -= np.array([moves[j] + np.delete(moves, j).max() for j in range(k)])[labels]
    _, ax = plt.subplot_mosaic("AAAAABBBB", figsize=(9, 3.8))
    for rows, style in [(~measured, "y."), (measured, "k."), (changed, "rx")]:
        ax["A"].plot(*X[rows].T, style)
    ax["A"].scatter(*centers.T, c=range(k), s=150, edgecolors="k", zorder=3)
    ax["A"].set(xlabel="x1", ylabel="x2")
    ax["B"].plot(100 * np.array(shares), ".-")
    ax["B"].set(xlabel="iteration", ylabel="% of points")
    plt.show()
"""

ROWS = [
    Row("1 k-means", KMEANS, PENGUINS + KMEANS_SAME_PANELS),
    Row("1 k-means, against a bare scatter plot", KMEANS, PENGUINS + KMEANS_POINTS_ONLY),
    Row("9 skipping", SKIPPING, SKIPPING_SAME_PANELS),
]

# Press a key on the slider, and wait until a different picture in its cell has loaded.
TIME_ONE_MOVE = """(knob, key) => new Promise(resolve => {
    const cell = knob.closest(".jp-Cell"), old = cell.querySelector(".jp-OutputArea img").src;
    const start = performance.now();
    cell.addEventListener("load", function loaded(event) {
        if (event.target.src == old) return;
        cell.removeEventListener("load", loaded, true);
        resolve(performance.now() - start);
    }, true);
    knob.dispatchEvent(new KeyboardEvent("keydown", {key}));
})"""


def measure(tab, row):
    """Each move's milliseconds: ours, and theirs."""
    tab.run_all()
    label = tab.page.get_by_text(row.slider, exact=True)
    sliders = [tab.show_cell(0).locator(".widget-slider", has=label), tab.show_cell(1)]
    for index in (0, 1):
        tab.show_cell(index).locator(".jp-OutputArea img").wait_for()
    times = [], []
    for move in range(MOVES):
        key = "Left" if move // row.reach % 2 else "Right"
        for slider, record in zip(sliders, times):
            tab.settle()
            record.append(slider.locator(".noUi-handle").first.evaluate(TIME_ONE_MOVE, key))
    return times


def main():
    if not CHROMIUM:
        sys.exit("This needs Chromium or Chrome on the PATH.")
    print(f"Median of {MOVES} moves, with the 90th percentile in brackets. The goal is {GOAL}x.\n")
    print("| Lesson | kmlearn, ms | interact, ms | Sooner by |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as home, jupyterlab(Path(home)) as open_notebook:
        for row in [row for row in ROWS if " ".join(sys.argv[1:]) in row.name]:
            cells = [new_code_cell(row.ours), new_code_cell(IMPORTS + row.theirs)]
            notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
            nbformat.write(notebook, Path(home, "course", "notebooks", "race.ipynb"))
            with open_notebook("race.ipynb", viewport={"width": 1400, "height": 1800}) as tab:
                times = measure(tab, row)
            ours, theirs = map(statistics.median, times)
            slow = [statistics.quantiles(each, n=10)[-1] for each in times]
            figures = f"{ours:.0f} ({slow[0]:.0f}) | {theirs:.0f} ({slow[1]:.0f})"
            print(f"| {row.name} | {figures} | {theirs / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
