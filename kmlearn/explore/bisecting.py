"""Lesson 5's explorers: bisecting k-means split by split, and k-means finishing its work."""

from functools import lru_cache

import numpy as np

from kmlearn import BisectingKMeans, KMeans, datasets
from kmlearn.bisecting import RULES, Split
from kmlearn.explore import kmeans
from kmlearn.explore.controls import Stepper, choice, slider
from kmlearn.explore.explorer import Explorer, Now
from kmlearn.plots import clusters, runs, trees
from kmlearn.plots.picture import Panels
from kmlearn.step import Step

MOST_CLUSTERS = 10
DATA = ["cities", "cloud and twins", "four blobs", *datasets.SHAPES]
BARS = {"best_gain": "coloured part", "largest_sse": "whole bar"}  # what each rule looks at


@lru_cache
def load(name: str) -> tuple[np.ndarray, tuple[str, str]]:
    """The points of a data set, and what to call its two axes."""
    if name == "cities":  # on a flat map (the sinusoidal projection), since means need a plane
        east, north = np.radians(datasets.cities()[["longitude", "latitude"]] - [110, 0]).T.values
        X = 6.371 * np.c_[east * np.cos(north), north - np.radians(30)]
        return X, ("east (1,000 km)", "north (1,000 km)")
    if name == "cloud and twins":
        noise = np.random.default_rng(0).normal(size=(180, 2))
        twins = 0.3 * noise[100:] + np.tile([[4, 1.5], [4, -1.5]], (40, 1))
        return np.vstack([1.3 * noise[:100] - [4, 0], twins]), ("x₁", "x₂")
    return kmeans.load(name)


@lru_cache
def grow(data: str, rule: str, threshold: float) -> list[Step]:
    """One run serves every k. It goes one split further, to learn the last step's candidates."""
    model = BisectingKMeans(MOST_CLUSTERS + 1, split=rule, threshold=threshold, random_state=0)
    return list(model.steps(load(data)[0]))


def explore_bisecting(data: str = "cities", k: int = 6, *, at_end: bool = False) -> Explorer:
    """Open before the first split, or after the last."""
    controls = {
        "data": choice("data", DATA, data),
        "rule": choice("rule", RULES),
        "k": slider("k", 1, MOST_CLUSTERS, k),
        "threshold": slider("threshold", 0, 2, 0, step=0.05),
        "step": Stepper(at_end),
    }
    controls["step"].slider.description = "split"

    def fit(now: Now) -> list[Step]:
        return grow(now.data, now.rule, now.threshold)[: now.k]

    return Explorer(controls, draw, fit=fit, layout="AAAABBB;AAAACCC")


def draw(panels: Panels, now: Now) -> str:
    (X, names), step = load(now.data), now.run[now.step]
    ahead = [later.split for later in grow(now.data, now.rule, now.threshold) if later.split]
    splits, candidates = ahead[: now.step], ahead[now.step].candidates
    clusters.frame(panels["A"], X, names)
    trees.regions(panels["A"], splits, candidates)
    clusters.points(panels["A"], X, step.labels)
    clusters.centers(panels["A"], step.centers)
    trees.tree(panels["B"], splits, now.k - 1)
    trees.gains(panels["C"], splits, candidates)
    story = describe(step.split) if step.split else "Start: one cluster holds every point."
    story += f"\nTotal SSE {step.cost:,.1f}."
    if now.step == now.k - 1:
        return f"{story} Stopped: there are k clusters."
    return f"{story} Next, {now.rule} splits the cluster with the tallest {BARS[now.rule]}."


def describe(split: Split) -> str:
    """Which cluster was split, and which the other rule would have taken."""
    chosen, new = split.candidates[split.cluster], len(split.candidates)
    story = f"Cluster {split.cluster} (SSE {chosen.cost:,.1f}, gain {chosen.gain:,.1f})"
    story += f" split into {split.cluster} and {new}."
    for rule, rank in RULES.items():
        if (rival := max(split.candidates, key=rank)) is not chosen:
            story += f" {rule} would take cluster {split.candidates.index(rival)}"
            story += f" (SSE {rival.cost:,.1f}, gain {rival.gain:,.1f})."
    return story


def explore_finishing(data: str = "cities", k: int = 6) -> Explorer:
    """Open on the result of bisecting, and step through k-means from its centres."""

    def fit(now: Now) -> list[Step]:
        bisected = grow(now.data, "best_gain", 0.0)[now.k - 1]
        return [bisected, *KMeans(now.k, init=bisected.centers).steps(load(now.data)[0])]

    def draw(panels: Panels, now: Now) -> str:
        (X, names), (bisected, *steps) = load(now.data), now.run
        ax, step = panels["A"], now.run[now.step]
        if now.step:
            runs.plane(ax, X, bisected.centers, steps[: now.step], names)
            story = kmeans.describe(steps[: now.step], bisected.centers, steps[-1].cost)
            return f"{story} That is {1 - step.cost / bisected.cost:z.1%} below bisecting's."
        clusters.frame(ax, X, names)
        trees.regions(ax, [step.split] if step.split else [], [])
        clusters.points(ax, X, step.labels)
        clusters.centers(ax, step.centers)
        strays = X[step.labels != steps[0].labels]
        clusters.dots(ax, strays, "strays", marker="o", ms=9, mfc="none", mec="black")
        story = f"Bisecting ends at SSE {step.cost:,.1f}."
        return f"{story} Points nearer to another cluster's centre (ringed): {len(strays)}."

    controls = {"data": choice("data", DATA, data), "k": slider("k", 1, MOST_CLUSTERS, k)}
    return Explorer(controls | {"step": Stepper()}, draw, fit=fit, size=(720, 400))
