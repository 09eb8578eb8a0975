"""K-medoids sees its data only as distances between numbered rows."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array

from kmlearn.kernels.pairs import Rows, dense, is_sparse
from kmlearn.kernels.runtime import blocks
from kmlearn.metrics import Metric, column_sums
from kmlearn.points import Points
from kmlearn.progress import progress

KEPT_ROWS = 2_000  # Up to here, a batch's distances are kept for the next pass.
KEPT_DEAR_ROWS = 5_000  # The same where a distance is dear: in many columns, or in Python.


def look_up(rows: Array, numbers: Array) -> Array:
    """The metric of a precomputed matrix, in which a centre is the number of a column."""
    return rows.take(numbers[:, 0].astype(int), axis=1)


PRECOMPUTED = Metric(look_up, name="precomputed")


class DistanceTable:
    """Distances from rows to candidate medoids: measured when needed, unless there are few."""

    def __init__(self, points: Points) -> None:
        self.points, self.weights, n = points, points.weights, len(points)
        self.matrix: Array | None = points.X if points.metric is PRECOMPUTED else None
        dear = points.X.shape[1] > 16 and self.matrix is None
        self.keeps = n <= (KEPT_DEAR_ROWS if dear else KEPT_ROWS)
        self.kept: dict[bytes, Array] = {}  # By batch.
        self.kept_places: dict[int, tuple[Array, int]] = {}  # Each candidate's table and column.
        # How many candidates to take at once. Sparse ones are made dense, so fewer of those.
        self.widest = min(128, 1 + 2**22 // points.X.shape[1])
        if points.metric.name == "custom" and n <= KEPT_DEAR_ROWS:
            matrix, width = np.empty((n, n)), min(16, self.widest)
            for i in progress(range(0, n, width), "Measuring distances"):
                matrix[:, i : i + width] = self.to(np.arange(i, min(i + width, n)))
            self.matrix = matrix

    def to(self, candidates: Array, rows: Array | None = None) -> Array:
        """A line for each of `rows` (by default all), and a column for each candidate."""
        if self.matrix is None:
            points = self.points if rows is None else self.points.take(rows)
            return dense(points.costs(self.points.rows(candidates)))
        if rows is None:
            return self.matrix.take(candidates, axis=1)
        return self.matrix[np.ix_(rows, candidates)]

    def to_one(self, candidate: int) -> Array:
        if candidate in self.kept_places:
            distances, column = self.kept_places[candidate]
            return distances[:, column].copy()
        return self.to(np.array([candidate]))[:, 0]

    def add_up(self, work: Callable[[slice, Array], Array], batch: Array) -> Array:
        """Sum `work(block, its distances to the batch)` over blocks of rows."""
        if self.keeps:
            if (key := batch.tobytes()) not in self.kept:
                self.kept[key] = distances = self.to(batch)
                self.kept_places |= {row: (distances, c) for c, row in enumerate(batch.tolist())}
            return work(slice(None), self.kept[key])
        if self.matrix is not None:
            return work(slice(None), self.to(batch))
        points, centers = self.points, self.points.rows(batch)
        parts = points.by_block(lambda b: work(b, dense(points.costs(centers, b))), len(batch))
        return sum(parts[1:], parts[0])

    def medoid(self, members: Array) -> int:
        """The member with the least total distance from the others."""
        totals = []
        for start in progress(range(0, len(members), self.widest), "Finding a medoid"):
            batch = members[start : start + self.widest]
            parts = (members[block] for block in blocks(len(members), 4 * len(batch)))
            totals.append(sum(column_sums(self.to(batch, p), self.weights[p]) for p in parts))
        return int(members[np.argmin(np.hstack(totals))])

    def numbered(self) -> Points:
        """The rows as a column of row numbers, with the medoid as their centre."""

        def distances(rows: Array, centers: Array) -> Array:
            return self.to(centers[:, 0].astype(int), rows[:, 0].astype(int))

        def center(rows: Array, weights: Array, old: Array) -> Array:
            return np.array([self.medoid(rows[:, 0].astype(int))])

        numbers = np.arange(len(self.weights), dtype=float)[:, None]
        return Points(numbers, self.weights, Metric(distances, center))


def as_distances(rows: Rows, square: bool) -> Array:
    """Check a precomputed matrix. Specks of rounding around zero are cleaned off."""
    if is_sparse(rows):
        raise ValueError("A sparse distance matrix leaves pairs out. Give every distance, dense.")
    if square and rows.shape[0] != rows.shape[1]:
        raise ValueError(
            f"metric='precomputed' takes a square matrix of distances, not shape {rows.shape}. "
            "For a table of points, name their metric instead."
        )
    speck, lowest, own = 1e-6 * rows.max(), rows.min(), rows.diagonal() if square else np.zeros(1)
    if lowest < -speck:
        i, j = np.unravel_index(rows.argmin(), rows.shape)
        raise ValueError(
            f"Negative values in data: the distance at row {i}, column {j} is {lowest:g}."
        )
    if own.max() > speck:
        raise ValueError(
            f"Row {own.argmax()} is at distance {own.max():g} from itself. If these are "
            "similarities, turn them into distances, for example with 1 - S."
        )
    if lowest < 0 or own.any():
        rows = np.maximum(rows, 0)
        rows[np.diag_indices(len(rows) if square else 0)] = 0
    return rows
