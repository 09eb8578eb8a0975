"""Distances between dense rows, and the search for each row's nearest centre.

A processor subtracts several numbers at once only if they lie side by side. So rows are copied a
tile at a time, with each column laid out as a run, and the inner loops go across the rows.
"""

import numpy as np
from numpy import ndarray as Array

from kmlearn.kernels.runtime import kernel, summing_kernel

TILE = 128
SQUARED, EUCLIDEAN, MANHATTAN = range(3)


@kernel
def to_tile(tile: Array, m: int, A: Array, i: int, kind: int, out: Array) -> None:
    """Sum the squared (or absolute) differences between A[i] and a tile's first m rows."""
    d = A.shape[1]
    for p in range(m):
        out[p] = 0.0
    if kind == MANHATTAN:
        for f in range(d):
            a = A[i, f]
            for p in range(m):
                out[p] += abs(tile[f, p] - a)
        return
    for f in range(d // 2):  # Two columns at a time halves the trips to `out`.
        a, b = A[i, 2 * f], A[i, 2 * f + 1]
        for p in range(m):
            u, v = tile[2 * f, p] - a, tile[2 * f + 1, p] - b
            out[p] = out[p] + u * u + v * v
    if d % 2:
        a = A[i, d - 1]
        for p in range(m):
            u = tile[d - 1, p] - a
            out[p] += u * u


@kernel
def all_pairs(A: Array, B: Array, kind: int, out: Array) -> None:
    """Set out[i, j] to the distance from A[i] to B[j]. Quickest when B has many rows."""
    tile, sums = np.empty((B.shape[1], TILE)), np.empty((1, TILE))[0]
    for start in range(0, len(B), TILE):
        m = min(TILE, len(B) - start)
        for p in range(m):
            for f in range(B.shape[1]):
                tile[f, p] = B[start + p, f]
        for i in range(len(A)):
            to_tile(tile, m, A, i, kind, sums)
            row = out[i, start:]
            for p in range(m):
                row[p] = np.sqrt(sums[p]) if kind == EUCLIDEAN else sums[p]


@summing_kernel
def squared_distance(A: Array, i: int, B: Array, j: int) -> float:
    total = 0.0
    for f in range(A.shape[1]):
        difference = A[i, f] - B[j, f]
        total += difference * difference
    return total


@kernel
def to_own_center(X: Array, centers: Array, labels: Array, out: Array) -> None:
    for i in range(len(X)):
        out[i] = squared_distance(X, i, centers, np.intp(labels[i]))


@kernel
def search(
    X: Array, rows: Array, centers: Array, labels: Array, first: Array, second: Array
) -> None:
    """For each of `rows`, find the nearest centre and the distances to the nearest two."""
    tile, scratch = np.empty((X.shape[1], TILE)), np.empty((4, TILE))
    squares, best, runner_up, label = scratch[0], scratch[1], scratch[2], scratch[3]
    for start in range(0, len(rows), TILE):
        m = min(TILE, len(rows) - start)
        for p in range(m):
            best[p], runner_up[p], label[p] = np.inf, np.inf, 0.0
            for f in range(X.shape[1]):
                tile[f, p] = X[rows[start + p], f]
        for j in range(len(centers)):
            to_tile(tile, m, centers, j, np.intp(SQUARED), squares)
            for p in range(m):  # No branches here, or it would go one row at a time.
                new, old = squares[p], best[p]
                label[p] = max(label[p], float(j) if new < old else 0.0)
                runner_up[p] = min(runner_up[p], max(old, new))
                best[p] = min(old, new)
        for p in range(m):
            best[p], runner_up[p] = np.sqrt(best[p]), np.sqrt(runner_up[p])
        for p in range(m):
            i = rows[start + p]
            labels[i], first[i], second[i] = label[p], best[p], runner_up[p]


ROUNDING = 1 + 1e-10  # Bounds are loosened by this much, so that a tie is always looked into.


@kernel
def doubtful(
    X: Array,
    centers: Array,
    moves: Array,
    gaps: Array,
    labels: Array,
    upper: Array,
    lower: Array,
    rows: Array,
) -> int:
    """List in `rows` those whose nearest centre may have changed, and count them (Hamerly 2010).

    `upper` bounds the distance to a row's own centre and `lower` that to any other. Neither
    distance can have changed by more than a centre moved. A row is also safe within half the
    gap from its centre to the next.
    """
    largest = 0.0
    for move in moves:
        largest = max(largest, move * ROUNDING)
    suspects = 0
    for i in range(len(X)):
        j = np.uint32(labels[i])  # Unsigned, which spares the check for a negative index.
        own = (upper[i] + moves[j]) * ROUNDING
        other = max(lower[i] - largest, gaps[j] - own)
        upper[i], lower[i] = own, other
        rows[np.uintp(suspects)] = i
        suspects += own >= other
    count = 0
    for i in rows[:suspects]:  # One true distance often settles the matter.
        upper[i] = np.sqrt(squared_distance(X, np.intp(i), centers, np.intp(labels[i]))) * ROUNDING
        rows[np.uintp(count)] = i
        count += upper[i] >= max(lower[i], gaps[labels[i]] - upper[i])
    return count
