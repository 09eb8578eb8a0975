"""Lesson 4's main explorer: three ways to find medoids, from the same start."""

from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

from kmlearn import KMedoids, datasets
from kmlearn.explore.controls import Counter, Stepper, choice, slider
from kmlearn.explore.explorer import Controls, Explorer, Now
from kmlearn.explore.kmeans import Run
from kmlearn.plots import clusters, medoids, runs
from kmlearn.plots.picture import Panels

EARTH_RADIUS = 6371  # km


@lru_cache
def load(name: str) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Where to draw each point, the distance matrix, and what to call each point."""
    if name == "cities":
        cities = datasets.cities()
        D = EARTH_RADIUS * haversine_distances(np.radians(cities[["latitude", "longitude"]]))
        return cities[["longitude", "latitude"]].to_numpy(), D, list(cities["name"])
    X = datasets.blobs() if name == "four blobs" else datasets.SHAPES[name]()
    return X, cdist(X, X), [f"row {i}" for i in range(len(X))]


def explore_kmedoids(method: str = "alternate", k: int = 5, *, seed: int = 3) -> Explorer:
    """Open on k random cities, before the method has done anything."""
    controls = {
        "data": choice("data", ["cities", "four blobs", *datasets.SHAPES]),
        "method": choice("method", ["alternate", "pam", "fasterpam"], method),
        "k": slider("k", 1, 12, k),
        "seed": Counter("New start", seed),
        "threshold": slider("threshold (stops alternate only)", 0, 1000, 0, step=10.0),
        "step": Stepper(),
    }
    controls["threshold"].layout.min_width = "400px"
    controls["step"].layout.flex = "1 1 460px"  # beside the threshold, so that it fits a slide
    return Explorer(controls, draw, fit=fit, adjust=adjust, layout="AAAAABBB;AAAAACCC")


def adjust(controls: Controls, changed: set[str]) -> None:
    threshold = controls["threshold"]
    threshold.disabled = controls["method"].value != "alternate"
    if "data" in changed:
        threshold.value, threshold.max = 0, 1000 if controls["data"].value == "cities" else 5
        threshold.step = threshold.max / 100
        threshold.readout_format = ".0f" if threshold.step >= 1 else ".2f"


def fit(now: Now) -> Run:
    _, D, _ = load(now.data)
    start = np.random.default_rng(now.seed).permutation(len(D))[: now.k]
    model = KMedoids(now.k, method=now.method, init=start, metric="precomputed")
    whole = list(model.steps(D))
    if now.threshold == 0:
        return Run(whole, whole)
    return Run(list(model.set_params(threshold=now.threshold).steps(D)), whole)


def draw(panels: Panels, now: Now) -> str:
    X, so_far = load(now.data)[0], now.run.steps[: now.step + 1]
    before, step = so_far[max(now.step - 1, 0)], so_far[-1]
    (medoids.globe if now.data == "cities" else clusters.frame)(panels["A"], X)
    medoids.spokes(panels["A"], X, step.labels, X[step.medoids])
    medoids.jumps(panels["A"], X[before.medoids], X[step.medoids])
    if now.method == "alternate":
        runs.costs(panels["B"], so_far, now.run.whole, "total distance")
        runs.moves(panels["C"], so_far, now.run.whole, now.threshold)
    else:
        medoids.swaps(panels["B"], panels["C"], now.run.steps, now.step, "total distance")
    return describe(now)


def describe(now: Now) -> str:
    """What has just happened, and why the run stopped if it has."""
    before, step, names = now.run.steps[now.step - 1], now.run.steps[now.step], load(now.data)[2]
    length = ("{:,.0f} km" if now.data == "cities" else "{:,.2f}").format
    switched = f"Points that changed cluster: {np.count_nonzero(step.labels != before.labels)}."
    if now.step == 0:
        story = "Start: each point joins its nearest medoid."
    elif step.kind == "update":
        story = f"Iteration {step.iteration}, update: each cluster picks its medoid."
        story += f" The largest move is {length(step.moves.max())}."
    elif step.kind == "assign":
        story = f"Iteration {step.iteration}, assign. {switched}"
    elif step.kind == "swap":
        story = f"Swap {now.step}, in pass {step.iteration}: {names[step.swap.old]} out,"
        story += f" {names[step.swap.new]} in. {switched}"
    else:
        story = f"Swaps made: {now.step - 1}. Passes over the points: {step.iteration}."
    story += f"\nTotal distance {length(step.cost)}."
    if step.stop_reason:
        story += f" Stopped: {step.stop_reason}."
        if step.cost > (final := now.run.whole[-1].cost):
            story += f" Going on would have reached {length(final)}."
    return story
