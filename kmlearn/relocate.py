"""The default start: move centres from where they are least useful to where the cost is greatest.

This is Fritzke's breathing k-means (2020), put in terms that any metric has. A breath adds m
centres, lets them settle, takes the m least useful away, and lets the rest settle again.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from kmlearn.kernels.bounds import Bounds
from kmlearn.kernels.runtime import blocks
from kmlearn.kernels.single_moves import move_singly
from kmlearn.lloyd import StopRule, lloyd
from kmlearn.metrics import EUCLIDEAN
from kmlearn.points import Points, TooFewPoints
from kmlearn.progress import progress
from kmlearn.starts import centers_of, draw, plus_plus
from kmlearn.step import Step, last


def relocate(points: Points, k: int, rng: Generator) -> Array:
    """The cheapest centres that breathing finds. Small data is cheap, so it gets several tries."""
    tries = 1 if k == 1 else min(1 + 500_000 // len(points) ** 2, 6)
    found = [last(progress(breaths(points, k, rng), "Relocating centres")) for _ in range(tries)]
    centers = min(found, key=lambda step: step.cost).centers
    small_clusters = k > 1 and len(points) < 1000 * k
    if small_clusters and points.dense_euclidean and points.metric.costs is EUCLIDEAN.costs:
        return polished(points, centers)
    return centers


def breaths(points: Points, k: int, rng: Generator) -> Iterator[Step]:
    """Yield the best clustering so far after each breath. One that fails makes the next smaller."""
    best = last(lloyd(points, centers_of(plus_plus(points, k, rng)), StopRule(max_iter=3)))
    yield (best := settle(points, best.centers, best.cost))
    m = min(k, max(5, k // 8)) if k > 1 else 0
    while m and best.cost:
        try:
            grown = settle(points, with_more(points, best, m, rng), best.cost, max_iter=5)
        except TooFewPoints:
            m //= 2
            continue
        trial = settle(points, with_fewer(points, grown.centers, k, rng), best.cost)
        gain = 1 - trial.cost / best.cost
        if abs(gain) < 1e-5:  # It came back to where it was, so there is little left to find.
            m = max(m // 3, 4) if m > 5 else m - 1
        elif gain < 1e-4:
            m = m * 9 // 10
        yield (best := trial if gain > 0 else best)


def settle(points: Points, centers: Array, cost: float, max_iter: int = 40) -> Step:
    """Run k-means until little is changing. The last small moves are left to the final run."""
    if points.metric.costs is not EUCLIDEAN.costs:
        return last(lloyd(points, centers, StopRule(min_gain=1e-3, max_iter=max_iter)))
    spread = np.sqrt(cost / points.weights.sum() / points.X.shape[1])  # Of a cluster's column.
    return last(lloyd(points, centers, StopRule(spread / 50, max_iter=max_iter)))


def with_more(points: Points, step: Step, m: int, rng: Generator) -> Array:
    """Add a centre to each of m costly clusters, towards a row drawn as in k-means++."""
    costs = points.weights * points.own_costs(step.centers, step.labels)
    totals, center, added = np.bincount(step.labels, costs), points.metric.center, []
    ranks = totals * rng.uniform(0.3, 1, len(totals))  # So that a failed breath is not repeated.
    for j in np.argsort(-ranks, kind="stable")[: min(m, np.count_nonzero(totals))]:
        (members,) = (step.labels == j).nonzero()
        row = points.rows([members[draw(costs[members], rng)[0]]])[0]
        # Only half-way: in many columns, a centre right on a row attracts no other.
        if center and points.metric.name in ("euclidean", "manhattan", "cosine"):
            row = center(np.array([row, step.centers[j]]), np.ones(2), row)
        added.append(row)
    return np.array([*step.centers, *added])


def with_fewer(points: Points, centers: Array, k: int, rng: Generator) -> Array:
    """Keep k centres, dropping those whose rows would lose least by going elsewhere."""
    labels, loss = losses(points, centers)
    lost = np.bincount(labels, points.weights * loss, len(centers))
    # The centre that takes those rows will move towards them, and a light one moves far.
    among = Points(centers, np.ones(len(centers)), points.metric)
    sizes = np.bincount(labels, points.weights, len(centers))
    nearest = among.by_block(lambda b: among.costs(centers, b).argpartition(1)[:, 1], len(centers))
    takers = sizes[np.hstack(nearest)]
    usefulness = lost * (takers / (takers + sizes)) ** rng.random()
    kept, spared = np.ones(len(centers), bool), np.zeros(len(centers), bool)
    for to_drop in range(len(centers) - k, 0, -1):
        j = np.lexsort((usefulness, spared, ~kept))[0]
        kept[j] = False
        if to_drop > 1:  # Its neighbour may have looked useless only because this one was there.
            gaps = among.own_costs(centers[j : j + 1])
            spared[np.where(kept, gaps, np.inf).argmin()] = True
    return centers[kept]


def losses(points: Points, centers: Array) -> tuple[Array, Array]:
    """Each row's nearest centre, and how much more it would cost at the second nearest."""
    if points.dense_euclidean and points.metric.costs is EUCLIDEAN.costs:
        bounds = Bounds(points.X, len(centers))
        labels, margins = bounds.nearest(centers), bounds.margins
        return labels, margins * (margins + 2 * np.sqrt(points.own_costs(centers, labels)))
    labels, _, margins = points.cheapest(centers)
    return labels, margins


def polished(points: Points, centers: Array) -> Array:
    """The means after rows near a border have been moved one at a time."""
    step = last(lloyd(points, centers, StopRule()))
    centers, labels = step.centers.copy(), step.labels.copy()
    totals = np.bincount(labels, points.weights)
    rows = np.argsort(losses(points, centers)[1], kind="stable")[: 200 + len(points) // 10]
    rows = rows[points.weights[rows] > 0]
    for _ in range(20):
        parts = (rows[block] for block in blocks(len(rows), centers.size))
        if not sum(
            move_singly(points.X, points.weights, p, labels, centers, totals) for p in parts
        ):
            break
    return centers
