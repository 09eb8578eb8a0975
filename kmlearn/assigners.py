"""The two halves of a k-means iteration, with whatever they can remember to save work."""

import numpy as np
from numpy import ndarray as Array

from kmlearn.kernels.bounds import Bounds, add_drift
from kmlearn.kernels.distances import ROUNDING, to_own_center
from kmlearn.kernels.pairs import dense, is_sparse, unsigned
from kmlearn.kernels.runtime import blocks, in_threads
from kmlearn.kernels.sparse_rows import add_up
from kmlearn.kernels.sums import add_rows, divide
from kmlearn.metrics import cosine, directions, euclidean, mean, mean_direction
from kmlearn.points import Points, members_of, too_few


class Assigner:
    """Assign and update under any metric."""

    def __init__(self, points: Points, k: int) -> None:
        self.points, self.k, self.each_center = points, k, np.arange(k, dtype=np.int32)
        self.bounds = Bounds(points.X, k) if points.dense_euclidean else None
        self.costs: Array | None = None  # Each row's cost, if the last assignment measured all.

    def nearest(self, centers: Array, moves: Array | None) -> Array:
        if self.bounds:
            return self.bounds.nearest(centers, moves)
        labels, self.costs, _ = self.points.cheapest(centers)
        return labels

    def assign(self, centers: Array, moves: Array | None = None) -> tuple[Array, Array]:
        """Label every row, first moving any centre that would get none to the costliest row.

        `moves` is how far each centre has gone since the last call.
        """
        labels = self.nearest(centers, moves)
        repairs = 0
        while np.count_nonzero(sizes := self.count(labels)) < self.k:
            costs = self.points.weights * self.points.own_costs(centers, labels)
            repairs += 1
            # A row that a centre has moved to is never the costliest again, if the metric is sound.
            if costs.max() == 0 or repairs > len(self.points):
                raise too_few(self.k, int(np.count_nonzero(sizes)))
            old, centers = centers, centers.copy()
            centers[sizes.argmin()] = self.points.rows([int(costs.argmax())])[0]
            labels = self.nearest(centers, self.moves(old, centers))
        return centers, labels

    def count(self, labels: Array) -> Array:
        return np.bincount(labels, self.points.weights, minlength=self.k)

    def update(self, centers: Array, labels: Array) -> Array:
        """The centre of each cluster."""
        center = self.points.metric.center
        assert center is not None
        clusters = zip(self.points.clusters(labels, self.k), centers, strict=True)
        return dense(np.array([center(c.X, c.weights, old) for c, old in clusters]))

    def moves(self, old: Array, new: Array) -> Array:
        """How far each centre went, by the metric's own distance."""
        distances, moves = self.points.metric.distances, np.zeros(self.k)
        if distances in (euclidean, cosine):  # At length 1, 1 - cos is half the squared distance.
            to_own_center(old, new, self.each_center, moves)
            return np.sqrt(moves) if distances is euclidean else moves / 2
        for j in range(0, self.k, 8):  # One small table is quicker than a call for each centre.
            moves[j : j + 8] = distances(old[j : j + 8], new[j : j + 8]).diagonal()
        return moves * (old != new).any(axis=1)


class MeanAssigner(Assigner):
    """Where centres are means, running totals spare the update a pass over the data."""

    def __init__(self, points: Points, k: int) -> None:
        super().__init__(points, k)
        self.labels: Array | None = None
        self.totals, self.sizes = np.zeros((2, k, points.X.shape[1] + 1)), np.zeros(k, np.int64)

    def count(self, labels: Array) -> Array:
        X, weights = self.points.X, self.points.weights
        if self.labels is None:
            rows = np.arange(len(labels))
        else:
            (rows,) = (labels != self.labels).nonzero()
            add_rows(X, rows, weights, -1, self.labels, self.totals, self.sizes)
        add_rows(X, rows, weights, 1, labels, self.totals, self.sizes)
        self.labels = labels
        return self.sizes

    def update(self, centers: Array, labels: Array) -> Array:
        means = np.empty(centers.shape)
        divide(self.totals, means)
        return means if self.points.metric.center is mean else directions(means, centers)


class SparseAssigner(Assigner):
    """Sums each changed cluster afresh: totals of every column would not fit in the cache."""

    def __init__(self, points: Points, k: int) -> None:
        super().__init__(points, k)
        self.summed: tuple[Array, Array] | None = None  # The last update's labels and centres.

    def update(self, centers: Array, labels: Array) -> Array:
        if self.summed is None:
            changed, means = self.each_center, np.empty(centers.shape)
        else:
            before, means = self.summed[0], self.summed[1].copy()
            (moved,) = (labels != before).nonzero()
            changed = np.union1d(before[moved], labels[moved])
        X, members = self.points.X, members_of(labels, self.k)
        entries = unsigned(X.indptr), unsigned(X.indices), X.data
        sizes = self.count(labels)

        def work(some: slice) -> None:
            for j in changed[some].tolist():
                add_up(*entries, members[j], self.points.weights, means[j])
                means[j] /= sizes[j]
                if self.points.metric.center is mean_direction:
                    directions(means[j : j + 1], centers[j : j + 1])

        in_threads(work, blocks(len(changed), 4 * (X.nnz / self.k + X.shape[1])))
        self.summed = labels, means
        return means


class DocumentAssigner(SparseAssigner):
    """Under cosine, sparse rows keep margins too (see kernels/bounds.py).

    1 - cos has no triangle inequality. But rows have length 1, so no row's cosine with a centre
    can change by more than the length of that centre's move in a straight line.
    """

    def __init__(self, points: Points, k: int) -> None:
        super().__init__(points, k)
        self.drift = np.zeros(k)
        self.labels, self.margins = np.zeros(len(points), np.int32), np.zeros(len(points))

    def nearest(self, centers: Array, moves: Array | None) -> Array:
        if moves is not None:
            add_drift(np.sqrt(2 * moves), self.drift)
        (doubtful,) = (self.margins <= self.drift[self.labels] + ROUNDING).nonzero()
        few = len(doubtful) < len(self.points) / 3  # Otherwise picking them out does not pay.
        rows, points = (doubtful, self.points.take(doubtful)) if few else (slice(None), self.points)
        labels, costs, margins = points.cheapest(centers)
        self.labels, self.costs = self.labels.copy(), None if few else costs
        self.labels[rows], self.margins[rows] = labels, margins + self.drift[labels]
        return self.labels


def assigner_for(points: Points, k: int) -> Assigner:
    if points.metric.center not in (mean, mean_direction):
        return Assigner(points, k)
    if not is_sparse(points.X):
        return MeanAssigner(points, k)
    return (DocumentAssigner if points.metric.distances is cosine else SparseAssigner)(points, k)
