"""Each cluster's running total, changed only for the rows that change cluster.

Adding a huge number and later taking it away would wipe out the small ones. So beside each total
we keep what rounding has lost from it (Knuth's two-sum): the true total is `sums + lost`.
The last column holds the total weight.
"""

import numpy as np
from numpy import ndarray as Array

from kmlearn.kernels.runtime import kernel


@kernel
def add(total: float, lost: float, value: float) -> tuple[float, float]:
    new = total + value
    taken = new - total
    return new, lost + ((total - (new - taken)) + (value - taken))


@kernel
def add_rows(
    X: Array, rows: Array, weights: Array, sign: int, labels: Array, totals: Array, sizes: Array
) -> None:
    """Put `rows` into the clusters that `labels` names, or with sign -1 take them out."""
    sums, lost, d = totals[0], totals[1], X.shape[1]
    for row in rows:
        i = np.uintp(row)
        j, weight = np.uint32(labels[i]), sign * weights[i]
        for f in range(d):
            sums[j, f], lost[j, f] = add(sums[j, f], lost[j, f], weight * X[i, f])
        sums[j, d], lost[j, d] = add(sums[j, d], lost[j, d], weight)
        sizes[j] += sign * (weight != 0)


@kernel
def divide(totals: Array, means: Array) -> None:
    """Set `means` to each cluster's total over its weight."""
    sums, lost, (k, d) = totals[0], totals[1], means.shape
    for j in range(k):
        weight = sums[j, d] + lost[j, d]
        for f in range(d):
            means[j, f] = (sums[j, f] + lost[j, f]) / weight
