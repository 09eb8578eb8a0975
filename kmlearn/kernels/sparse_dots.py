"""Dot products of sparse rows, given as the three arrays of CSR, with dense centres."""

from numpy import ndarray as Array

from kmlearn.kernels.runtime import kernel


@kernel
def with_few(starts: Array, columns: Array, values: Array, centers: Array, out: Array) -> None:
    """Set `out` to the products, for two centres at a time, so that neither sum has to wait."""
    for j in range(0, len(centers), 2):
        partner = min(j + 1, len(centers) - 1)
        one, other = centers[j], centers[partner]
        for i in range(len(starts) - 1):
            a = b = 0.0
            for entry in range(starts[i], starts[i + 1]):
                a += values[entry] * one[columns[entry]]
                b += values[entry] * other[columns[entry]]
            out[i, j], out[i, partner] = a, b


@kernel
def with_many(starts: Array, columns: Array, values: Array, by_column: Array, out: Array) -> None:
    """Add the products to `out`. `by_column` has a centre a column, so all are met at once."""
    k = by_column.shape[1]
    for i in range(len(starts) - 1):
        at, row = columns[starts[i] : starts[i + 1]], values[starts[i] : starts[i + 1]]
        for four in range(len(row) // 4):  # Four at a time, so that their cache misses overlap.
            p = 4 * four
            e, f, g, h = at[p], at[p + 1], at[p + 2], at[p + 3]
            a, b, c, d = row[p], row[p + 1], row[p + 2], row[p + 3]
            for j in range(k):
                two = a * by_column[e, j] + b * by_column[f, j]
                out[i, j] += two + (c * by_column[g, j] + d * by_column[h, j])
        for p in range(len(row) // 4 * 4, len(row)):
            e, a = at[p], row[p]
            for j in range(k):
                out[i, j] += a * by_column[e, j]
