"""The nearest centre to dense rows, by Euclidean distance, with no n x k table."""

from collections.abc import Callable
from contextlib import nullcontext

import numpy as np
from numpy import ndarray as Array

from kmlearn.kernels import distances, products
from kmlearn.kernels.pairs import squares_to_own
from kmlearn.kernels.runtime import blocks, in_threads, one_blas_thread


class Bounds:
    """Finds each row's nearest centre, skipping rows that cannot have changed since last time.

    `upper` is at least the distance to a row's own centre, and `lower` at most that to any other.
    `searched` lists, block by block, the rows that the last call could not skip.
    """

    def __init__(self, X: Array) -> None:
        self.X = X
        self.centers: Array | None = None
        self.labels = np.empty(len(X), np.int32)
        self.upper, self.lower = np.empty(len(X)), np.empty(len(X))
        self.rows = np.empty(len(X), np.uintp)
        self.searched: list[tuple[slice, Array]] = []

    def nearest(self, centers: Array) -> Array:
        (n, d), k = self.X.shape, len(centers)
        old, share = self.centers, 1.0
        if old is not None:
            moves = np.sqrt(squares_to_own(old, centers, np.arange(k, dtype=np.int32)))
            gaps = Bounds(centers).measure(centers).lower
            share = max(sum(len(rows) for _, rows in self.searched) / n, 0.02)
            self.labels = self.labels.copy()
        search = _searcher(centers) if is_wide(n, d, k) else distances.search

        def work(block: slice) -> tuple[slice, Array]:
            X, state = self.X[block], (self.labels[block], self.upper[block], self.lower[block])
            if old is None:
                rows = np.arange(len(X), dtype=np.uintp)
            else:
                rows = self.rows[block]
                rows = rows[: distances.doubtful(X, centers, moves, gaps, *state, rows)]
            search(X, rows, centers, *state)
            return block, rows

        with one_blas_thread() if is_wide(n, d, k) else nullcontext():
            self.searched = in_threads(work, blocks(n, 15 + share * (k + 10) * (d + 2)))
        self.centers = centers.copy()
        return self.labels

    def measure(self, centers: Array) -> "Bounds":
        self.nearest(centers)
        return self


def is_wide(n: int, d: int, k: int) -> bool:
    """Whether a matrix product pays for its overhead."""
    return d >= 12 and d * k >= 200 and n * d * k >= 2**20


def _searcher(centers: Array) -> Callable[..., None]:
    """A search that screens the rows in single precision, and looks closely only at near-ties."""
    origin = centers.mean(axis=0)
    shifted = centers - origin
    norms = np.einsum("ij,ij->i", shifted, shifted)
    scale = 1 / np.sqrt(max(norms.max(), 1e-290))
    small, small_norms = (shifted * scale).astype(np.float32), norms * scale**2

    def search(X: Array, rows: Array, centers: Array, *state: Array) -> None:
        rows = rows.copy()
        close = products.screen(X, rows, origin, scale, small, small_norms, *state)
        distances.search(X, rows[:close], centers, *state)

    return search
