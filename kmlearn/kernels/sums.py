"""Each cluster's running total, changed only for the rows that change cluster.

Adding a huge number and later taking it away would wipe out the small ones. So beside each total
we keep what rounding has lost from it (Knuth's two-sum): the true total is `sums + lost`.
The last column holds the total weight, and a label of -1 means "in no cluster yet".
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
def transfer(
    X: Array, weights: Array, old: Array, new: Array, sums: Array, lost: Array, sizes: Array
) -> None:
    """Take each relabelled row out of its old cluster's total and put it in the new one's."""
    d = X.shape[1]
    for i in range(len(new)):
        if new[i] == old[i] or weights[i] == 0:
            continue
        for joins in range(old[i] < 0, 2):
            j, sign = np.uint32(new[i] if joins else old[i]), 2 * joins - 1
            weight = sign * weights[i]
            for f in range(d):
                sums[j, f], lost[j, f] = add(sums[j, f], lost[j, f], weight * X[i, f])
            sums[j, d], lost[j, d] = add(sums[j, d], lost[j, d], weight)
            sizes[j] += sign


@kernel
def transfer_sparse(
    X: tuple[Array, Array, Array],
    weights: Array,
    old: Array,
    new: Array,
    sums: Array,
    lost: Array,
    sizes: Array,
) -> None:
    starts, columns, values = X
    for i in range(len(new)):
        if new[i] == old[i] or weights[i] == 0:
            continue
        for joins in range(old[i] < 0, 2):
            j, sign = np.uint32(new[i] if joins else old[i]), 2 * joins - 1
            weight = sign * weights[i]
            for entry in range(starts[i], starts[i + 1]):
                f = columns[entry]
                sums[j, f], lost[j, f] = add(sums[j, f], lost[j, f], weight * values[entry])
            sums[j, -1], lost[j, -1] = add(sums[j, -1], lost[j, -1], weight)
            sizes[j] += sign
