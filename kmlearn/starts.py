"""Starting strategies. Each yields its k centres one `Pick` at a time, under any metric."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from kmlearn.kernels.pairs import dense
from kmlearn.points import Points, too_few
from kmlearn.progress import progress


class Pick(NamedTuple):
    """A centre, the row that it is (if any), and the score that each row had for this pick."""

    center: Array
    row: int | None
    scores: Array | None


def pick_rows(
    points: Points, k: int, choose: Callable[[int, Array], tuple[int, Array]]
) -> Iterator[Pick]:
    """Pick k distinct rows by `choose(picks so far, costs) -> (row, scores)`.

    `costs` has each row's cost at its nearest pick: 1 for all before the first, and 0 for a row
    that may not be picked, because it has no weight or repeats an earlier pick.
    """
    costs = (points.weights > 0).astype(float)
    for count in range(k):
        if not np.count_nonzero(costs > 0):
            raise too_few(k, count)
        row, scores = choose(count, costs)
        center = points.rows([row])
        yield Pick(center[0], row, scores)
        if count < k - 1:
            new = points.own_costs(center)
            costs = np.minimum(costs, new) if count else costs * new
            costs[row] = 0


def draw(odds: Array, rng: Generator) -> tuple[int, Array]:
    """Draw a row, each with a chance in proportion to its odds."""
    edges = odds.cumsum()
    return int(edges.searchsorted((1 - rng.random()) * edges[-1])), odds


def random(points: Points, k: int, rng: Generator) -> Iterator[Pick]:
    """Distinct rows, drawn at random."""
    return pick_rows(points, k, lambda _, costs: draw(points.weights * (costs > 0), rng))


def plus_plus(points: Points, k: int, rng: Generator) -> Iterator[Pick]:
    """K-means++ (Arthur and Vassilvitskii 2007): the more a row costs, the likelier its pick."""
    return pick_rows(points, k, lambda _, costs: draw(points.weights * costs, rng))


def maxmin(points: Points, k: int, rng: Generator) -> Iterator[Pick]:
    """A random row, and then always the row farthest from its nearest pick."""

    def choose(count: int, costs: Array) -> tuple[int, Array]:
        return (int(costs.argmax()), costs) if count else draw(points.weights, rng)

    return pick_rows(points, k, choose)


def maxmin_until(points: Points, share: float, rng: Generator) -> Iterator[Pick]:
    """Max-min that chooses k: stop when no row is farther than `share` of the first gap."""
    if not 0 < share <= 1:
        raise ValueError(f"share must be above 0 and at most 1, not {share!r}. Try 0.5.")
    nearest, limit = np.where(points.weights > 0, np.inf, 0), None
    for pick in maxmin(points, len(points), rng):
        yield pick
        nearest = np.minimum(nearest, distances_to(points, pick.center))
        if limit is None:
            limit = share * nearest.max()
        elif nearest.max() <= limit:
            return
        if not nearest.any():
            return


def uniform(points: Points, k: int, rng: Generator) -> Iterator[Pick]:
    """Evenly spaced rows: the middle one of each k-th of the table, or the next that is free."""

    def choose(count: int, costs: Array) -> tuple[int, Array]:
        free = np.flatnonzero(costs)
        target = rows[(2 * count + 1) * len(rows) // (2 * k)]
        return int(free[free.searchsorted(target) % len(free)]), costs > 0

    rows = np.flatnonzero(points.weights)
    return pick_rows(points, k, choose)


def box(points: Points, k: int, rng: Generator) -> Iterator[Pick]:
    """Places, not rows, drawn uniformly from the range of each column."""
    X = points.take(np.flatnonzero(points.weights)).X
    low, high = dense(X.min(axis=0)).ravel(), dense(X.max(axis=0)).ravel()
    centers = rng.uniform(low, high, (k, len(low)))
    if points.metric.name == "jaccard":  # A set has a trait or has not.
        centers = centers.round()
    if points.metric.prepare:
        centers = points.metric.prepare(centers)
    return (Pick(center, None, None) for center in centers)


def distances_to(points: Points, center: Array) -> Array:
    return points.metric.distances(points.X, center[None])[:, 0]


@dataclass(frozen=True)
class Canopy:
    """Canopy clustering (McCallum, Nigam and Ungar 2000) as a start.

    Rows are visited in random order, or with `shuffle=False` in the table's. Each row not yet
    within `t2` of a canopy's centre starts a canopy, which holds all rows within `t1` of it. The
    centres of the k fullest are the start, filled up by max-min if there are too few.

    >>> from kmlearn.checks import as_points
    >>> points = as_points([[0], [1], [3], [10], [11]])
    >>> [(row, held.tolist()) for row, held in Canopy(4, 2, shuffle=False).canopies(points)]
    [(0, [0, 1, 2]), (2, [0, 1, 2]), (3, [3, 4])]
    """

    t1: float | None = None
    t2: float | None = None
    shuffle: bool = True

    def __post_init__(self) -> None:
        if (self.t1 is None) != (self.t2 is None):
            raise ValueError("Give Canopy both t1 and t2, or neither to have them chosen.")
        if self.t1 is not None and self.t2 is not None and not self.t1 >= self.t2 > 0:
            raise ValueError(
                f"Canopy needs T1 >= T2 > 0, but got T1={self.t1} and T2={self.t2}. "
                "T1 is the loose radius and T2 the tight one."
            )

    def canopies(self, points: Points, rng: Generator | None = None) -> Iterator[tuple[int, Array]]:
        """Yield the row at the centre of each canopy, and the rows that it holds."""
        free = points.weights > 0
        order = np.arange(len(points))
        if self.shuffle:
            order = np.random.default_rng(rng).permutation(order)
        for row in order.tolist():
            if free[row]:
                distances = distances_to(points, points.rows([row])[0])
                free &= distances >= self.t2
                yield row, np.flatnonzero(distances < self.t1)

    def suited_to(self, points: Points, k: int, rng: Generator) -> "Canopy":
        """With radii from the data, if none were given: T2 is how far k max-min picks reach."""
        if self.t1 is not None:
            return self
        picks = list(maxmin(points, k, rng))
        weighty = points.take(np.flatnonzero(points.weights))
        centers = np.array([pick.center for pick in picks])
        reach = weighty.own_costs(centers, weighty.nearest(centers)).max()
        t2 = float(np.sqrt(reach) if points.metric.costs else reach) or np.inf
        return Canopy(1.25 * t2, t2, self.shuffle)

    def __call__(self, points: Points, k: int, rng: Generator) -> Iterator[Pick]:
        fullness = np.zeros(len(points))
        for row, held in progress(self.suited_to(points, k, rng).canopies(points, rng), "Canopies"):
            fullness[row] = points.weights[held].sum()

        def choose(count: int, costs: Array) -> tuple[int, Array]:
            scores = fullness * (costs > 0)
            scores = scores if scores.any() else costs
            return int(scores.argmax()), scores

        return pick_rows(points, k, choose)


STARTS: dict[str, Callable[[Points, int, Generator], Iterator[Pick]]] = {
    "random": random,
    "uniform": uniform,
    "box": box,
    "maxmin": maxmin,
    "canopy": Canopy(),
    "k-means++": plus_plus,
}


def centers_of(picks: Iterator[Pick]) -> Array:
    return np.array([pick.center for pick in progress(picks, "Picking centres")])
