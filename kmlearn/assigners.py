"""The two halves of a k-means iteration, with whatever they can remember to save work."""

import numpy as np
from numpy import ndarray as Array

from kmlearn.kernels.nearest import Bounds
from kmlearn.kernels.pairs import dense, is_sparse, squares_to_own
from kmlearn.kernels.sums import transfer, transfer_sparse
from kmlearn.metrics import directions, mean, mean_direction
from kmlearn.points import Points, too_few


class Assigner:
    """Assign and update under any metric."""

    def __init__(self, points: Points, k: int) -> None:
        self.points, self.k = points, k
        self.nearest = Bounds(points.X).nearest if points.dense_euclidean else points.nearest

    def assign(self, centers: Array) -> tuple[Array, Array]:
        """Label every row, first moving any centre that would get none to the costliest row."""
        labels = self.nearest(centers)
        repairs = 0
        while np.count_nonzero(sizes := self.count(labels)) < self.k:
            costs = self.points.weights * self.points.own_costs(centers, labels)
            repairs += 1
            # A row that a centre has moved to is never the costliest again, if the metric is sound.
            if costs.max() == 0 or repairs > len(self.points):
                raise too_few(self.k, int(np.count_nonzero(sizes)))
            centers = centers.copy()
            centers[sizes.argmin()] = self.points.rows([int(costs.argmax())])[0]
            labels = self.nearest(centers)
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
        if self.points.metric.name == "euclidean":
            return np.sqrt(squares_to_own(old, new, np.arange(self.k, dtype=np.int32)))
        distances, moves = self.points.metric.distances, np.zeros(self.k)
        for j in np.flatnonzero((old != new).any(axis=1)):
            moves[j] = distances(old[j : j + 1], new[j : j + 1])[0, 0]
        return moves


class MeanAssigner(Assigner):
    """Where centres are means, running totals spare the update a pass over the data."""

    def __init__(self, points: Points, k: int) -> None:
        super().__init__(points, k)
        self.labels = np.full(len(points), -1, np.int32)
        self.sums, self.lost = np.zeros((2, k, points.X.shape[1] + 1))
        self.sizes = np.zeros(k, np.int64)
        X = points.X
        self.X = (X.indptr, X.indices, X.data) if is_sparse(X) else X
        self.transfer = transfer_sparse if is_sparse(X) else transfer

    def count(self, labels: Array) -> Array:
        weights = self.points.weights
        self.transfer(self.X, weights, self.labels, labels, self.sums, self.lost, self.sizes)
        self.labels = labels
        return self.sizes

    def update(self, centers: Array, labels: Array) -> Array:
        totals = self.sums + self.lost
        means = totals[:, :-1] / totals[:, -1:]
        return means if self.points.metric.center is mean else directions(means, centers)


def assigner_for(points: Points, k: int) -> Assigner:
    by_means = points.metric.center in (mean, mean_direction)
    return (MeanAssigner if by_means else Assigner)(points, k)
