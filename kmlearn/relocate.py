"""The default start: move centres from where they are least useful to where the cost is greatest.

This is Fritzke's breathing k-means (2020), put in terms that any metric has. A breath adds m
centres, lets them settle, takes the m least useful away, and lets the rest settle again.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from kmlearn.kernels.bounds import Bounds
from kmlearn.lloyd import StopRule, lloyd
from kmlearn.points import Points, TooFewPoints
from kmlearn.progress import progress
from kmlearn.starts import centers_of, draw, plus_plus
from kmlearn.step import Step, last

P = dict(tol=1e-4, thr=0.02, inn=6, out=40, budget=3e5, most=12, div=8, noise=0, m0=5)


def relocate(points: Points, k: int, rng: Generator) -> Array:
    """The cheapest centres that breathing finds. Small data gets several tries."""
    tries = int(np.clip(P["budget"] / (len(points) ** 2 + 100 * k), 1, P["most"]))
    found = [last(progress(breaths(points, k, rng), "Relocating centres")) for _ in range(tries)]
    return min(found, key=lambda step: step.cost).centers


def breaths(points: Points, k: int, rng: Generator) -> Iterator[Step]:
    """Yield the best clustering so far after each breath. One that fails makes the next smaller."""
    best = settle(points, centers_of(plus_plus(points, k, rng)), None, 3)
    best = settle(points, best.centers, best.cost, P["out"])
    yield best
    m = min(k, max(P["m0"], k // P["div"])) if k > 1 else 0
    while m and best.cost:
        try:
            grown = settle(points, with_more(points, best, m, rng), best.cost, P["inn"])
        except TooFewPoints:
            m //= 2
            continue
        trial = settle(points, with_fewer(points, grown.centers, k), best.cost, P["out"])
        if trial.cost > best.cost * (1 - P["tol"]):
            m = m * 4 // 5
        best = min(best, trial, key=lambda step: step.cost)
        yield best


def settle(points: Points, centers: Array, cost: float | None, max_iter: int) -> Step:
    """Run k-means until little is changing. The last small moves are left to the final run."""
    if cost is None or not points.metric.costs:
        return last(
            lloyd(points, centers, StopRule(min_gain=1e-3 if cost else 0, max_iter=max_iter))
        )
    typical = np.sqrt(cost / points.weights.sum() / points.X.shape[1])
    return last(lloyd(points, centers, StopRule(P["thr"] * typical, max_iter=max_iter)))


def with_more(points: Points, step: Step, m: int, rng: Generator) -> Array:
    """Add a centre to each of the m costliest clusters, at a row drawn as in k-means++."""
    costs = points.weights * points.own_costs(step.centers, step.labels)
    totals = np.bincount(step.labels, costs)
    rows = []
    for j in np.argsort(-totals * (1 + P["noise"] * rng.random(len(totals))), kind="stable")[
        : min(m, np.count_nonzero(totals))
    ]:
        members = np.flatnonzero(step.labels == j)
        rows.append(members[draw(costs[members], rng)[0]])
    return np.vstack([step.centers, points.rows(rows)])


def with_fewer(points: Points, centers: Array, k: int) -> Array:
    """Drop the centres whose rows would lose least by going to their second nearest."""
    labels, loss = losses(points, centers)
    usefulness = np.bincount(labels, points.weights * loss, len(centers))
    kept, spared = np.ones(len(centers), bool), np.zeros(len(centers), bool)
    for _ in range(len(centers) - k):
        j = np.lexsort((usefulness, spared, ~kept))[0]
        kept[j] = False
        # Its nearest neighbour looked useless only while this one was there.
        gaps = points.metric.distances(centers, centers[j : j + 1])[:, 0]
        spared[np.where(kept, gaps, np.inf).argmin()] = True
    return centers[kept]


def losses(points: Points, centers: Array) -> tuple[Array, Array]:
    """Each row's nearest centre, and how much more it would cost at the second nearest."""
    if points.dense_euclidean:
        bounds = Bounds(points.X, len(centers))
        labels, margins = bounds.nearest(centers), bounds.margins
        return labels, margins * (margins + 2 * np.sqrt(points.own_costs(centers, labels)))

    def work(block: slice) -> tuple[Array, Array]:
        costs = points.costs(centers, block)
        two = np.partition(costs, 1, axis=1)
        return costs.argmin(axis=1), two[:, 1] - two[:, 0]

    labels, loss = zip(*points.by_block(work, len(centers)), strict=True)
    return np.concatenate(labels), np.concatenate(loss)
