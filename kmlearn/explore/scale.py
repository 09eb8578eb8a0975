"""Lesson 9's explorer: which points the package's own `Bounds` looks at, and which it skips."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kmlearn import KMeans
from kmlearn.explore.controls import Stepper, choice, slider
from kmlearn.explore.explorer import Explorer, Now
from kmlearn.kernels.bounds import Bounds
from kmlearn.plots import scale
from kmlearn.plots.picture import Panels

MOST_ITERATIONS = 50


class Pass(NamedTuple):
    """One assignment: its centres, and for each point whether it was measured and changed."""

    centers: np.ndarray
    measured: np.ndarray
    changed: np.ndarray


@lru_cache(maxsize=4)
def sample(data: str, n: int, d: int) -> np.ndarray:
    """Eight round "clusters" at random places, or points spread evenly with "no structure"."""
    rng = np.random.default_rng(5)
    if data == "no structure":
        return rng.uniform(-10, 10, (n, d))
    places = rng.uniform(-10, 10, (d, 8)).T
    return places[np.arange(n) % 8] + rng.normal(0, 1.3, (n, d))


def passes(X: np.ndarray, start: np.ndarray) -> list[Pass]:
    """Replay a run's assignments, and watch what `Bounds` does in each."""
    X = np.ascontiguousarray(X, float)
    steps = KMeans(len(start), init=start, max_iter=MOST_ITERATIONS).steps(X)
    first, bounds = next(steps), Bounds(X, len(start))
    bounds.nearest(first.centers)
    run = [Pass(first.centers, np.ones(len(X), bool), np.zeros(len(X), bool))]
    for step in steps:
        if step.kind == "assign":
            margins, before = bounds.margins.copy(), bounds.labels.copy()
            after = bounds.nearest(step.centers, step.moves)
            run.append(Pass(step.centers, margins <= bounds.drift[before], after != before))
    return run


def explore_skipping(data: str = "no structure", n: int = 4000, k: int = 8, d: int = 2) -> Explorer:
    """Open on the first assignment of a run from k random points."""
    controls = {
        "data": choice("data", ["no structure", "clusters"], data),
        "n": slider("n", 1000, 20_000, n, step=1000),
        "k": slider("k", 2, 24, k),
        "d": slider("d", 2, 64, d, step=2),
        "step": Stepper(),
    }
    return Explorer(controls, draw, fit=fit, layout="AAAAABBBB", size=(900, 380))


def fit(now: Now) -> list[Pass]:
    X = sample(now.data, now.n, now.d)
    return passes(X, X[np.random.default_rng(0).permutation(1000)[: now.k]])


def draw(panels: Panels, now: Now) -> str:
    this, so_far = now.run[now.step], now.run[: now.step + 1]
    scale.skipping(panels["A"], sample(now.data, now.n, now.d), *this)
    shares = np.array([(each.measured.mean(), each.changed.mean()) for each in so_far])
    scale.shares(panels["B"], shares, len(now.run))
    if now.step == 0:
        story = f"Start: all {now.n:,} points are measured against all {now.k} centres."
    else:
        story = f"Iteration {now.step}: {this.measured.sum():,} of {now.n:,} points measured, "
        story += f"and {this.changed.sum():,} changed cluster. "
        story += f"Skipped so far: {1 - shares[:, 0].mean():.0%} of all distances."
    if now.step == MOST_ITERATIONS and this.changed.any():
        story += " The run is cut short here."
    if now.d > 2:
        story += f"\nThe picture shows 2 of the {now.d} columns, so it hides the borders."
    return story
