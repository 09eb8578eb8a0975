"""Lesson 1's explorer: k-means, half a step at a time, from a start that you can drag."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kmlearn import KMeans, datasets
from kmlearn.explore.controls import Counter, Handles, Stepper, choice, slider
from kmlearn.explore.explorer import Controls, Explorer, Now
from kmlearn.plots import runs
from kmlearn.plots.picture import Panels
from kmlearn.step import Step

MOST_CLUSTERS = 12


@dataclass(frozen=True)
class Run:
    steps: list[Step]
    whole: list[Step]  # the same run with no threshold, to show what stopping early gave up

    def __len__(self) -> int:
        return len(self.steps)


@lru_cache
def load(name: str) -> tuple[np.ndarray, tuple[str, str]]:
    """The points of a data set, and what to call its two axes."""
    if name == "penguins":
        table = datasets.penguins()[["flipper_length_mm", "bill_length_mm"]].dropna()
        return table.to_numpy(float), ("flipper length (mm)", "bill length (mm)")
    return datasets.blobs() if name == "four blobs" else datasets.SHAPES[name](), ("x₁", "x₂")


def explore_kmeans(
    data: str = "penguins", k: int = 3, *, seed: int = 2, at_end: bool = True
) -> Explorer:
    """Open on the last step of a run from k random points, or on its first."""
    controls = {
        "data": choice("data", ["four blobs", "penguins", *datasets.SHAPES], data),
        "k": slider("k", 1, MOST_CLUSTERS, k),
        "threshold": slider("threshold", 0, 1, 0, step=0.01),
        "seed": Counter("New start", seed),
        "step": Stepper(at_end),
        "start": Handles("Start of centre"),
    }
    return Explorer(controls, draw, fit=fit, adjust=adjust, layout="AAAAABBB;AAAAACCC")


def adjust(controls: Controls, changed: set[str]) -> None:
    X, _ = load(controls["data"].value)
    k, start, threshold = controls["k"].value, controls["start"], controls["threshold"]
    if "data" in changed:
        radius = np.sqrt(X.var(axis=0).sum())
        threshold.value, threshold.max = 0, runs.round_up(radius / 4)
        threshold.step = 0.05 if threshold.max > 2 else 0.01
    if changed & {"data", "seed", "k"}:
        # A change of k alone leaves the other starts where they are, so each keeps its colour.
        kept = start.value[: 0 if changed & {"data", "seed"} else k]
        shuffled = np.random.default_rng(controls["seed"].value).permutation(np.unique(X, axis=0))
        start.value = np.vstack([kept, shuffled[len(kept) : k]])


def fit(now: Now) -> Run:
    X, _ = load(now.data)
    whole = list(KMeans(now.k, init=now.start).steps(X))
    if now.threshold == 0:
        return Run(whole, whole)
    return Run(list(KMeans(now.k, init=now.start, threshold=now.threshold).steps(X)), whole)


def draw(panels: Panels, now: Now) -> str:
    X, names = load(now.data)
    so_far = now.run.steps[: now.step + 1]
    runs.plane(panels["A"], X, now.start, so_far, names)
    runs.costs(panels["B"], so_far, now.run.whole)
    runs.moves(panels["C"], so_far, now.run.whole, now.threshold)
    return describe(so_far, now.start, now.run.whole[-1].cost)


def describe(so_far: list[Step], start: np.ndarray, final_cost: float) -> str:
    """What has just happened, and why the run stopped if it has."""
    step = so_far[-1]
    if step.iteration == 0:
        story = "Start: each point joins its nearest centre."
    elif step.kind == "update":
        story = f"Iteration {step.iteration}, update: each centre moves to the mean of its points."
        story += f" The largest move is {step.moves.max():.2f}."
    else:
        switched = np.count_nonzero(step.labels != so_far[-2].labels)
        who = {0: "no point", 1: "1 point"}.get(int(switched), f"{switched} points")
        story = f"Iteration {step.iteration}, assign: {who} changed cluster."
    story += f" SSE {step.cost:,.1f}."
    before = so_far[-2].centers if step.iteration else start
    if step.kind == "assign" and not np.allclose(step.centers, before):
        story += " A centre with no points jumped to the costliest point."
    if step.stop_reason:
        story += f"\nStopped: {step.stop_reason}."
        if step.cost > final_cost + 0.05:
            story += f" Going on would have brought the SSE down to {final_cost:,.1f}."
    return story
