"""PAM (Kaufman and Rousseeuw 1990) and FasterPAM (Schubert and Rousseeuw 2021).

Both swap a medoid for another row while that lowers the cost. PAM weighs every swap and makes
the best. FasterPAM weighs a small batch of rows, and swaps as soon as one of them helps.
"""

from collections.abc import Iterator
from copy import copy
from functools import partial
from random import Random

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from kmlearn.distance_table import DistanceTable
from kmlearn.kernels.swaps import rank_medoids, tally_swaps
from kmlearn.metrics import column_sums
from kmlearn.points import members_of, too_few
from kmlearn.progress import progress
from kmlearn.starts import draw
from kmlearn.step import Step, Swap

ALL_CANDIDATES = 20_000  # Past this many rows, only a sample of them is tried as medoids.
ROUNDING = 1e-11  # A swap must save more than this share of the cost.


class Medoids:
    """The medoids' `rows`, and every row's distance to the `first` and `second` nearest."""

    def __init__(self, table: DistanceTable, rows: Array) -> None:
        n = len(table.weights)
        self.table, self.rows, self.distances = table, rows.copy(), table.to(rows)
        self.labels = np.empty(n, np.int32)
        self.first, self.second = np.empty(n), np.full(n, np.inf)
        self.swap(0, rows[0], self.distances[:, 0].copy())

    def swap(self, cluster: int, row: int, distances: Array) -> None:
        """Make `row`, which is at these distances from the rows, the medoid of `cluster`."""
        self.rows[cluster] = row
        ranks = self.labels, self.first, self.second
        self.cost = rank_medoids(self.distances, cluster, distances, self.table.weights, *ranks)

    def try_swap(self, row: int) -> Swap | None:
        """Put `row` in place of the medoid that it best replaces, if that lowers the cost."""
        distances = self.table.to_one(row)
        changes = self.tally(slice(None), distances[:, None])
        cluster = int(changes.argmin())
        if changes[cluster, 0] >= -ROUNDING * self.cost:
            return None
        swap = Swap(cluster, int(self.rows[cluster]), row)
        self.swap(cluster, row, distances)
        return swap

    def changes(self, batch: Array) -> Array:
        """The change in cost for each medoid (a line) swapped for each candidate (a column)."""
        return self.table.add_up(self.tally, batch)

    def tally(self, b: slice, distances: Array) -> Array:
        """The part of `changes` that comes from the block of rows b."""
        out, weights = np.zeros((len(self.rows), distances.shape[1])), self.table.weights
        tally_swaps(distances, weights[b], self.labels[b], self.first[b], self.second[b], out)
        return out

    def copy(self) -> "Medoids":
        twin = copy(self)
        for name in ("rows", "distances", "labels", "first", "second"):
            setattr(twin, name, getattr(self, name).copy())
        return twin


def improve(medoids: Medoids, batches: list[Array], eager: bool) -> Iterator[Swap]:
    """Make the best swap among the batches' rows. If `eager`, go on with others that helped."""
    weighed = batches if eager else progress(batches, "PAM")
    changes = np.concatenate([medoids.changes(batch).min(axis=0) for batch in weighed])
    helpful = np.count_nonzero(changes < -ROUNDING * medoids.cost)
    if helpful:
        ranked = np.concatenate(batches)[changes.argsort(kind="stable")]
        for row in ranked[: helpful if eager else 1].tolist():
            if swap := medoids.try_swap(row):  # An earlier swap may have taken its gain.
                yield swap


def swaps(
    medoids: Medoids, eager: bool, max_iter: int, width: int, seed: int = 0
) -> Iterator[tuple[int, Swap | str]]:
    """Yield each swap with the number of its pass over the rows, and last the reason to stop."""
    quiet, sampled = 0, ""
    for iteration in range(1, max_iter + 1):
        rows = candidates(medoids)
        if len(rows) < np.count_nonzero(medoids.table.weights):
            sampled = f" (trying a sample of {len(rows):,} rows)"
        batches = batched(rows, width, mixed=eager)
        order = Random(seed).sample(batches, len(batches))
        groups = [[batch] for batch in order] if eager else [batches]
        for group in progress(groups, "Trying swaps"):
            quiet += 1
            for swap in improve(medoids, group, eager):
                quiet = 0
                yield iteration, swap
            if quiet >= len(groups):
                yield iteration, "no swap lowers the cost" + sampled
                return
    yield max_iter, "max_iter was reached" + sampled


def pam(medoids: Medoids, eager: bool, max_iter: int) -> Iterator[Step]:
    """The swaps of PAM, or if `eager` of FasterPAM, as steps."""
    table, k = medoids.table, len(medoids.rows)

    def step(
        kind: str, iteration: int, swap: Swap | None = None, reason: str | None = None
    ) -> Step:
        moves, rows = np.zeros(k), medoids.rows.copy()
        if swap:
            moves[swap.cluster] = medoids.distances[swap.old, swap.cluster]
        centers, labels = table.points.rows(rows), medoids.labels.copy()
        cost = partial(float, medoids.cost)
        return Step(kind, iteration, centers, labels, moves, cost, reason, rows, swap)

    yield step("start", 0)
    width = min(table.widest, 1 + len(table.weights) // 12) if eager else table.widest
    for iteration, event in swaps(medoids, eager, max_iter, width):
        if isinstance(event, Swap):
            yield step("swap", iteration, swap=event)
        else:
            yield step("stop", iteration, reason=event)


def candidates(medoids: Medoids) -> Array:
    """Every row with weight, or past the limit a sample, half of it from beside the medoids."""
    rows, k = np.flatnonzero(medoids.table.weights), len(medoids.rows)
    if len(rows) <= ALL_CANDIDATES:
        return rows
    half = max(ALL_CANDIDATES**2 // len(rows) // 2, 10 * k)
    closest = rows[np.argsort(medoids.first[rows], kind="stable")]
    near = [closest[members[: half // k]] for members in members_of(medoids.labels[closest], k)]
    return np.unique(np.concatenate([*near, np.random.default_rng(0).choice(rows, half)]))


def batched(rows: Array, width: int, mixed: bool = False) -> list[Array]:
    """Batches of rows. Mixed, each has some from all over the table, even if that is sorted."""
    count = -(-len(rows) // width)
    if mixed:
        return [rows[i::count] for i in range(count)]
    return [rows[i * width : (i + 1) * width] for i in range(count)]


def build(table: DistanceTable, k: int) -> Array:
    """PAM's start, BUILD: k times, add the row that leaves the lowest cost."""
    rows, weights = np.flatnonzero(table.weights), table.weights
    nearest = np.full(len(weights), np.inf)

    def cost_with(block: slice, distances: Array) -> Array:
        return column_sums(np.minimum(distances, nearest[block, None]), weights[block])

    chosen: list[int] = []
    for _ in progress(range(k), "BUILD"):
        if not nearest[rows].any():
            raise too_few(k, len(chosen))
        costs = np.hstack([table.add_up(cost_with, b) for b in batched(rows, table.widest)])
        chosen.append(rows[np.where(nearest[rows] > 0, costs, np.inf).argmin()])
        nearest = np.minimum(nearest, table.to_one(chosen[-1]))
    return np.array(chosen)


def shaken(best: Medoids, rng: Generator) -> Medoids:
    """The default start: throw a few medoids elsewhere, swap again, and keep what is no worse."""
    table, n, k = best.table, len(best.first), len(best.rows)
    rounds = min(150, 15 * k, 200_000_000 // n**2)  # A round weighs about 2 n² distances.
    if k == 1 or not rounds or (table.points.metric.name == "custom" and table.matrix is None):
        return best
    trial = best
    for seed in progress(range(rounds + 1), "Relocating medoids"):
        # A new order each round, or the first swaps would often just undo the throw.
        for _ in swaps(trial, True, 300, min(64, table.widest), seed):
            pass
        best = trial if trial.cost <= best.cost else best
        trial = best.copy()
        for _ in range(rng.integers(2, 6 + k // 8)):
            if (odds := table.weights * (trial.first > 0)).any():
                cluster, row = int(rng.integers(k)), draw(odds, rng)[0]
                trial.swap(cluster, row, table.to_one(row))
    return best
