"""Bisecting k-means (Steinbach, Karypis and Kumar 2000): split one cluster in two, k - 1 times."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from math import fsum
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from kmlearn import checks
from kmlearn.base import Clusterer, starting_centers
from kmlearn.kernels.pairs import dense
from kmlearn.kernels.runtime import in_threads
from kmlearn.lloyd import StopRule, lloyd
from kmlearn.points import Points, TooFewPoints, too_few
from kmlearn.starts import STARTS
from kmlearn.step import Step, last

RULES = {"best_gain": attrgetter("gain"), "largest_sse": attrgetter("cost")}


@dataclass(frozen=True)
class Splitter:
    """Splits rows of `points` by the best of `n_init` runs of 2-means."""

    points: Points
    init: Any
    n_init: int
    stop: StopRule

    def halves(self, cluster: "Cluster") -> "tuple[Cluster, Cluster] | None":
        points, rng = self.points.take(cluster.rows), np.random.default_rng(cluster.seed)
        try:
            starts = [starting_centers(self.init, points, 2, rng) for _ in range(self.n_init)]
            best = self.best_run(points, starts)
            if best.cost > cluster.cost:  # Jaccard's centres can miss. From here, none can.
                best = last(lloyd(points, np.array([cluster.center] * 2), self.stop))
        except TooFewPoints:
            return None
        costs = points.weights * points.own_costs(best.centers, best.labels)
        left, right = (
            Cluster(cluster.rows[inside], center, float(costs[inside].sum()), seed, self)
            for inside, center, seed in zip(
                (best.labels == 0, best.labels == 1),
                best.centers,
                rng.integers(2**63, size=2).tolist(),
                strict=True,
            )
        )
        return left, right

    def best_run(self, points: Points, starts: list[Array]) -> Step:
        def cheapest(some: slice) -> Step:
            runs = (last(lloyd(points, start, self.stop)) for start in starts[some])
            return min(runs, key=attrgetter("cost"))

        # Only kernels can run side by side, and on a small cluster the time goes to Python.
        shared = points.dense_euclidean and len(points) * (points.X.shape[1] + 8) > 200_000
        parts = [slice(i, i + 1) for i in range(len(starts))] if shared else [slice(None)]
        return min(in_threads(cheapest, parts), key=attrgetter("cost"))


@dataclass(frozen=True, eq=False)
class Cluster:
    """A leaf of the tree. Its split is tried once, and only if somebody asks."""

    rows: Array
    center: Array
    cost: float
    seed: int
    splitter: Splitter

    @cached_property
    def halves(self) -> "tuple[Cluster, Cluster] | None":
        """The two clusters that a split would make, or None if all its rows are one point."""
        return self.splitter.halves(self)

    @property
    def gain(self) -> float:
        """How far the cost would fall if this cluster were split."""
        return self.cost - sum(half.cost for half in self.halves) if self.halves else 0.0


class Split(NamedTuple):
    """Of the `candidates`, number `cluster` was split. Its second half took the next number.

    `tree` has every split so far: the cluster's number, and the centres of its halves.
    """

    cluster: int
    candidates: tuple[Cluster, ...]
    tree: tuple[tuple[int, Array], ...]


def bisect(splitter: Splitter, k: int, rule: str, rng: Generator) -> Iterator[Step]:
    """Start with one cluster, and keep splitting the one that the rule ranks first."""
    points = splitter.points
    whole = last(lloyd(points, points.rows([int(points.weights.argmax())]), StopRule()))
    seed = int(rng.integers(2**63))
    clusters = [Cluster(np.arange(len(points)), whole.centers[0], whole.cost, seed, splitter)]
    labels, split = whole.labels, Split(0, (), ())

    def step(split: Split | None) -> Step:
        centers = np.array([cluster.center for cluster in clusters])
        cost = partial(fsum, [cluster.cost for cluster in clusters])
        reason = "there are k clusters" if len(clusters) == k else None
        kind, moves = "split" if split else "start", np.zeros(len(clusters))
        return Step(kind, len(clusters) - 1, centers, labels, moves, cost, reason, split=split)

    yield step(None)
    while len(clusters) < k:
        ranked = sorted(clusters, key=RULES[rule], reverse=True)
        chosen = next((cluster for cluster in ranked if cluster.halves), None)
        if chosen is None or chosen.halves is None:
            raise too_few(k, len(clusters))
        j, (left, right) = clusters.index(chosen), chosen.halves
        split = Split(j, tuple(clusters), (*split.tree, (j, np.array([left.center, right.center]))))
        labels = labels.copy()
        labels[right.rows] = len(clusters)
        clusters[j] = left
        clusters.append(right)
        yield step(split)


class BisectingKMeans(Clusterer):
    """Start with one cluster and split one in two, by 2-means, until there are k.

    Parameters
    ----------
    n_clusters : int
        The number of clusters, k.
    split : "best_gain" or "largest_sse"
        Split the cluster where that lowers the cost most, or the one that costs most.
    init, metric, threshold, max_iter, n_init, random_state
        As for `KMeans`, for each split. `init` cannot be an array.

    Attributes
    ----------
    tree_ : for each split, the cluster's number and the centres of its two halves.
        `predict` follows it, so a row's centre need not be the nearest of all.
    n_iter_ : the number of splits. The other attributes are as for `KMeans`.

    Examples
    --------
    >>> model = BisectingKMeans(3, random_state=0).fit([[4], [4], [4], [20], [23]])
    >>> sorted(model.cluster_centers_.ravel().tolist())
    [4.0, 20.0, 23.0]
    """

    def __init__(
        self,
        n_clusters: int,
        *,
        split: str = "best_gain",
        init: Any = "k-means++",
        metric: Any = "euclidean",
        threshold: float = 0.0,
        max_iter: int = 300,
        n_init: int = 10,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.split = split
        self.init = init
        self.metric = metric
        self.threshold = threshold
        self.max_iter = max_iter
        self.n_init = n_init
        self.random_state = random_state

    def _run(self, points: Points, rng: Generator) -> Iterator[Step]:
        stop = StopRule(self.threshold, max_iter=self.max_iter)
        splitter = Splitter(points, self.init, self.n_init, stop)
        return bisect(splitter, int(self.n_clusters), self.split, rng)

    def _restarts(self) -> int:
        return 1  # Here `n_init` belongs to each split.

    def _check_parameters(self) -> None:
        super()._check_parameters()
        checks.one_of("split", self.split, RULES)
        if not callable(self.init):  # Fixed centres could not suit every split.
            checks.one_of("init", self.init, ["relocate", *STARTS], "or a function")

    def _keep(self, step: Step, points: Points) -> None:
        super()._keep(step, points)
        self.tree_ = step.split.tree if step.split else ()

    def _labels(self, points: Points) -> Array:
        members = [np.arange(len(points))]
        for cluster, centers in self.tree_:
            rows = members[cluster]
            right = points.take(rows).nearest(dense(centers)) == 1 if len(rows) else rows > 0
            members[cluster] = rows[~right]
            members.append(rows[right])
        labels = np.empty(len(points), np.int32)
        for cluster, rows in enumerate(members):
            labels[rows] = cluster
        return labels
